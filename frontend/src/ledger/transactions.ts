import { mdiCheckAll, mdiDownload, mdiMagnify, mdiTrayArrowUp } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { ask } from "../shared/dialog";
import { find } from "../shared/documents";
import { download } from "../shared/files";
import { count, day, money } from "../shared/format";
import { href, INTEGRATION_PAGE, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { Pager } from "../shared/pager";
import { choice, empty, icon, problem, searchBox } from "../shared/parts";
import { View } from "../shared/view";
import {
  CHANGES,
  run,
  STATUSES,
  scope,
  statusBadge,
  TRANSACTIONS,
  type Transaction,
} from "./books";
import "./transaction";

/** The ledger, or only its suggestions, with one transaction beside it. */
@customElement("wcdcos-transactions")
export class Transactions extends View {
  @property() page: "transactions" | "review" = "transactions";
  @property() chosen: string | undefined;
  @property({ attribute: false }) accounts: string[] = [];
  @state() private search = "";
  @state() private account = "";
  @state() private status = "";
  readonly #pager = new Pager(this);
  readonly #found = new Live(
    this,
    CHANGES,
    () => find<Transaction>(this.hass, this.#query),
    () => this.#query,
  );

  get #query() {
    const status = this.page === "review" ? "suggested" : this.status;
    const where = { status: status || undefined, account: this.account || undefined };
    return this.#pager.at({
      ...TRANSACTIONS,
      where,
      search: this.search,
      order_by: "-date",
      limit: 50,
      with_total: true,
    });
  }

  override render() {
    const found = this.#found.value;
    const rows = found?.documents ?? [];
    const shown = this.chosen ?? rows[0]?.id;
    const accounts = this.accounts.map((name): [string, string] => [name, name]);
    const statuses = Object.entries(STATUSES).map(([name, { title }]): [string, string] => [
      name,
      title,
    ]);
    return html`<div class="stack">
      <div class="row wrap ${this.chosen ? "beside" : ""}">
        ${searchBox("Search shops, items and notes", (text) => {
          this.search = text;
        })}
        ${choice("Account", [["", "All accounts"], ...accounts], this.account, (it) => {
          this.account = it;
        })}
        ${
          this.page === "review"
            ? nothing
            : html`${choice("Status", [["", "Any status"], ...statuses], this.status, (it) => {
                this.status = it;
              })}
              <button @click=${this.#export}>${icon(mdiDownload)}Export</button>`
        }
      </div>
      ${problem(this.#found.error)}
      ${
        found &&
        html`<div class=${shown ? "columns" : ""}>
          <div class="card list ${this.chosen ? "beside" : ""}">
            ${rows.length ? nothing : this.#empty()}
            ${repeat(
              rows,
              ({ id }) => id,
              (row) => this.#row(row, row.id === shown),
            )}
            ${this.#pager.render(found.cursor, found.total ? count(this.hass, found.total, "transaction") : "")}
          </div>
          ${
            shown &&
            html`<wcdcos-transaction class=${this.chosen ? "" : "beside"} .hass=${this.hass} .transactionId=${shown}
              .back=${this.chosen ? href("ledger", this.page) : ""} @reviewed=${() => this.#moveOn(rows, shown)}></wcdcos-transaction>`
          }
        </div>`
      }
    </div>`;
  }

  #row(row: Transaction, current: boolean) {
    return html`<div class="item">
      <div class="grow">
        <a class="cover clip" href=${href("ledger", this.page, row.id)} aria-current=${current}>${row.shop}</a>
        <div class="clip muted small">${row.items?.join(", ") || row.summary || (row.description === row.shop ? row.account : row.description)}</div>
      </div>
      <span class=${row.status === "suggested" ? "" : "roomy"}>${row.status === "unmatched" || this.page === "review" ? nothing : statusBadge(row)}</span>
      <div class="end" style="min-width: 84px">
        <div class=${Number(row.amount) > 0 ? "income" : ""}>${money(this.hass, row.amount, row.currency)}</div>
        <div class="muted small">${day(this.hass, row.date)}</div>
      </div>
    </div>`;
  }

  #empty() {
    if (this.search || this.account || this.status)
      return empty(mdiMagnify, "No such transactions", "Try other words or another filter.");
    if (this.page === "review")
      return empty(
        mdiCheckAll,
        "Nothing to review",
        "When a receipt only probably belongs to a transaction, it waits here for you.",
      );
    const advice = html`Drop a bank statement (CSV, Excel, OFX, QIF, CAMT or MT940) and your receipts (.eml, .mbox or PDF) on this page,
      or <a href=${INTEGRATION_PAGE}>connect a bank and a mailbox</a>.`;
    return empty(mdiTrayArrowUp, "No transactions yet", advice);
  }

  #moveOn(rows: Transaction[], from: string): void {
    if (this.page !== "review") return;
    const next = rows[rows.findIndex(({ id }) => id === from) + 1];
    navigate(next ? href("ledger", "review", next.id) : href("ledger", "review"), true);
  }

  #export(): void {
    const narrowed = [
      this.account && `of ${this.account}`,
      this.search && `with “${this.search}”`,
    ].filter(Boolean);
    void ask(this, {
      title: "Export as CSV",
      body: html`<p>All transactions ${narrowed.join(" ")} between these days, whatever their status. Leave them empty for all time.</p>
        <label>From <input type="date" name="start_date" /></label>
        <label>To <input type="date" name="end_date" /></label>`,
      confirm: "Download",
      submit: async (days) => {
        const given = Object.entries({ ...days, text: this.search, account: this.account }).filter(
          ([, it]) => it,
        );
        const { path } = await run<{ path: string }>(
          this.hass,
          "export_csv",
          Object.fromEntries(given),
        );
        await download(this.hass, scope, path);
      },
    });
  }

  static override styles = [
    pageStyles,
    css`
      .income { color: var(--success-color); }
      @container (min-width: 861px) {
        wcdcos-transaction { position: sticky; top: 8px; max-height: calc(100dvh - 80px); overflow: auto; }
      }
    `,
  ];
}
