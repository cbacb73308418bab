import { html } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { find } from "../shared/documents";
import { day, money } from "../shared/format";
import { fire } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { problem, searchBox } from "../shared/parts";
import { View } from "../shared/view";
import { type Receipt, scope, TRANSACTIONS, type Transaction } from "./books";

const DAYS_AFTER = 3;

/** Receipts from up to a day, or those that a search finds. Fires `pick` with an id. */
@customElement("wcdcos-receipt-picker")
export class ReceiptPicker extends View {
  @property() near = "";
  @property() transactionId = "";
  @state() private search = "";
  @state() private picked = "";
  readonly #holders = new Live(
    this,
    [],
    async () => {
      const where = { receipt_ids: { contains: this.picked }, id: { ne: this.transactionId } };
      if (!this.picked) return [];
      return (await find<Transaction>(this.hass, { ...TRANSACTIONS, where, limit: 5 })).documents;
    },
    () => this.picked,
  );
  readonly #found = new Live(
    this,
    [],
    () => this.#load(),
    () => this.search,
  );

  #load() {
    const latest = new Date(Date.parse(this.near) + DAYS_AFTER * 86_400_000)
      .toISOString()
      .slice(0, 10);
    const which = this.search ? { search: this.search } : { where: { date: { lte: latest } } };
    return find<Receipt>(this.hass, {
      scope,
      collection: "receipts",
      ...which,
      order_by: "-date",
      limit: 30,
    });
  }

  override render() {
    const receipts = this.#found.value?.documents ?? [];
    return html`<div class="stack">
      <div class="row">${searchBox("Search receipts", (text) => {
        this.search = text;
      })}</div>
      ${problem(this.#found.error)}
      <div class="card list" style="height: 320px; overflow: auto">
        ${repeat(
          receipts,
          ({ id }) => id,
          (receipt) => html`<label class="item">
            <input type="radio" name="receipt" @change=${() => this.#pick(receipt.id)} />
            <div class="grow"><div class="clip">${receipt.merchant}</div><div class="clip muted small">${receipt.subject}</div></div>
            <div class="end">
              ${receipt.total && money(this.hass, receipt.total, receipt.currency)}
              <div class="muted small">${receipt.date && day(this.hass, receipt.date)}</div>
            </div>
          </label>`,
        )}
        ${receipts.length ? "" : html`<p class="padded muted">No receipt was found. Upload it first, or try other words.</p>`}
      </div>
      ${this.#holders.value?.map(
        (it) => html`<p class="alert waiting" role="status">
          This receipt is on <b>${it.shop}</b>, ${money(this.hass, it.amount, it.currency)}, ${day(this.hass, it.date)}.
          ${it.confirmed ? "You confirmed it there, so it stays there too." : "Linking takes it from there, unless it covers both."}
        </p>`,
      )}
    </div>`;
  }

  #pick(id: string): void {
    this.picked = id;
    fire(this, "pick", id);
  }

  static override styles = pageStyles;
}
