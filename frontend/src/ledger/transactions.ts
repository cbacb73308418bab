import { mdiCheckAll, mdiClose, mdiDownload, mdiMagnify, mdiTrayArrowUp } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { find } from "../shared/documents";
import { count, day, money } from "../shared/format";
import { fire, href, INTEGRATION_PAGE, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { Pager } from "../shared/pager";
import { choice, empty, icon, problem } from "../shared/parts";
import { View } from "../shared/view";
import {
  CHANGES,
  capitalised,
  categoriesIn,
  type Rights,
  STATUSES,
  statusBadge,
  type Transaction,
} from "./books";
import { EVERYTHING, type Filter, KINDS, monthsInLedger, periodPicker, queryOf } from "./filter";
import { downloadCsv } from "./spreadsheet";
import { received, spent, sumsByUnit, total } from "./sums";
import "./transaction";

const SEARCH = "Search shops, items, notes and amounts";

/** The ledger, or only its suggestions, with one transaction beside it. Fires `filter`. */
@customElement("wcdcos-transactions")
export class Transactions extends View {
  @property() page: "transactions" | "review" = "transactions";
  @property() chosen: string | undefined;
  @property({ attribute: false }) accounts: string[] = [];
  @property({ attribute: false }) rights: Rights = new Set();
  @property({ attribute: false }) filter = EVERYTHING;
  readonly #pager = new Pager(this);
  readonly #choices = new Live(this, CHANGES, () =>
    Promise.all([monthsInLedger(this.hass), categoriesIn(this.hass)]),
  );
  readonly #found = new Live(
    this,
    CHANGES,
    () => this.#load(),
    () => this.#pager.at(this.#wanted),
  );
  // These read every transaction, so the list does not wait for them.
  readonly #sums = new Live(
    this,
    CHANGES,
    () => this.#addUp(),
    () => this.#wanted,
  );

  get #wanted(): Filter {
    return this.page === "review" ? { ...EVERYTHING, kind: "suggested" } : this.filter;
  }

  async #load() {
    const { cursor, ...wanted } = this.#pager.at(this.#wanted);
    const query = await queryOf(this.hass, wanted);
    return find<Transaction>(this.hass, {
      ...query,
      cursor,
      order_by: "-date",
      limit: 50,
      with_total: true,
    });
  }

  async #addUp() {
    const wanted = this.#wanted;
    const isAdded = this.page !== "review" && wanted.kind !== "deleted";
    const units = isAdded ? await sumsByUnit(this.hass, await queryOf(this.hass, wanted)) : [];
    return { of: JSON.stringify(wanted), units };
  }

  override render() {
    const found = this.#found.value;
    const rows = found?.documents ?? [];
    const shown = this.chosen ?? rows[0]?.id;
    return html`<div class="stack">
      ${this.page === "review" ? nothing : this.#filters()}
      ${problem(this.#found.error ?? this.#sums.error)}
      ${
        found &&
        html`<div class=${shown ? "columns" : ""}>
          <div class="card list ${this.chosen ? "beside" : ""}">
            ${rows.length ? this.#sum(found.total ?? 0) : this.#empty()}
            ${repeat(
              rows,
              ({ id }) => id,
              (row) => this.#row(row, row.id === shown),
            )}
            ${this.#pager.render(found.cursor)}
          </div>
          ${
            shown &&
            html`<wcdcos-transaction class=${this.chosen ? "" : "beside"} .hass=${this.hass} .transactionId=${shown} .rights=${this.rights}
              .back=${this.chosen ? href("ledger", this.page) : ""} @reviewed=${() => this.#moveOn(rows, shown)}></wcdcos-transaction>`
          }
        </div>`
      }
    </div>`;
  }

  #filters() {
    const { filter } = this;
    const [months = [], categories = []] = this.#choices.value ?? [];
    const set = (changes: Partial<Filter>) => fire(this, "filter", { ...filter, ...changes });
    const select = (
      label: string,
      name: "account" | "kind" | "category",
      any: string,
      options: [string, string][],
    ) => choice(label, [["", any], ...options], filter[name], (it) => set({ [name]: it }));
    const kinds = Object.entries({ ...STATUSES, ...KINDS });
    return html`<div class="row wrap ${this.chosen ? "beside" : ""}">
      <input class="search" type="search" placeholder=${SEARCH} aria-label=${SEARCH} .defaultValue=${filter.search}
        @input=${({ target }: Event) => set({ search: (target as HTMLInputElement).value.trim() })} />
      ${periodPicker(this.hass, months, filter.period, (period) => set({ period }))}
      ${select(
        "Account",
        "account",
        "All accounts",
        this.accounts.map((it) => [it, it]),
      )}
      ${select(
        "Category",
        "category",
        "All categories",
        categories.map((it) => [it, capitalised(it)]),
      )}
      ${select(
        "Status",
        "kind",
        "Any status",
        kinds.map(([name, { title }]) => [name, title]),
      )}
      ${
        filter.bar &&
        html`<button class="chip" aria-pressed="true" title="Show the others too" @click=${() => set({ bar: undefined })}>
          <span class="clip">${filter.bar.title}</span>${icon(mdiClose)}</button>`
      }
      <button @click=${() => this.attempt(() => downloadCsv(this.hass, filter))}>${icon(mdiDownload)}Export</button>
    </div>`;
  }

  #sum(rows: number) {
    const added = this.#sums.value;
    const units = added?.of === JSON.stringify(this.#wanted) ? added.units : [];
    const figure = (title: string, value: typeof spent) => {
      const parts = units.flatMap(({ currency, account, sums }) => {
        const amount = total(sums, value);
        return amount ? money(this.hass, amount, currency ?? `(${account})`) : [];
      });
      return parts.length
        ? html`<span><span class="muted">${title}</span> ${parts.join(" + ")}</span>`
        : nothing;
    };
    return html`<header class="row wrap sum">
      <span class="grow muted">${count(this.hass, rows, "transaction")}</span>
      ${figure("Spent", spent)}${figure("Received", received)}
    </header>`;
  }

  #row(row: Transaction, current: boolean) {
    const bought = row.edits.summary ? row.summary : row.items?.join(", ") || row.summary;
    const kind = row.transfer ? "Transfer" : row.refund && "Refund";
    return html`<div class="item">
      <div class="grow">
        <a class="cover clip" href=${href("ledger", this.page, row.id)} aria-current=${current}>${row.shop}</a>
        <div class="clip muted small">${bought || (row.description === row.shop ? row.account : row.description)}</div>
      </div>
      ${kind ? html`<span class="badge">${kind}</span>` : nothing}
      <span class=${row.status === "suggested" ? "" : "roomy"}>${row.status === "unmatched" || this.page === "review" ? nothing : statusBadge(row)}</span>
      <div class="end" style="min-width: 84px">
        <div class=${row.transfer ? "muted" : Number(row.amount) > 0 ? "income" : ""}>${money(this.hass, row.amount, row.currency)}</div>
        <div class="muted small">${day(this.hass, row.date)}</div>
      </div>
    </div>`;
  }

  #empty() {
    if (this.page === "review")
      return empty(
        mdiCheckAll,
        "Nothing to review",
        "When a receipt only probably belongs to a transaction, it waits here for you.",
      );
    if (this.#choices.value?.[0].length || this.filter.kind)
      return empty(mdiMagnify, "No such transactions", "Try other words or another filter.");
    const advice = html`Drop a bank statement (CSV, Excel, PDF, OFX, QIF, CAMT or MT940) and your receipts (.eml, .mbox or PDF) on this page,
      or <a href=${INTEGRATION_PAGE}>connect a bank and a mailbox</a>.`;
    return empty(
      mdiTrayArrowUp,
      "No transactions yet",
      this.rights.has("upload") ? advice : "An administrator can add them.",
    );
  }

  #moveOn(rows: Transaction[], from: string): void {
    if (this.page !== "review") return;
    const next = rows[rows.findIndex(({ id }) => id === from) + 1];
    navigate(next ? href("ledger", "review", next.id) : href("ledger", "review"), true);
  }

  static override styles = [
    pageStyles,
    css`
      .income { color: var(--success-color); }
      .sum { gap: 2px 16px; }
      .sum .grow { flex-basis: 110px; }
      .chip, select { max-width: 100%; }
      @container (min-width: 861px) {
        wcdcos-transaction { position: sticky; top: 8px; max-height: calc(100dvh - 80px); overflow: auto; }
      }
    `,
  ];
}
