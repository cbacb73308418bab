import { mdiClose, mdiEmailOutline } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { ask } from "../shared/dialog";
import { get } from "../shared/documents";
import { day, money } from "../shared/format";
import { fire } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { facts, icon, json, problem, section } from "../shared/parts";
import { View } from "../shared/view";
import {
  CHANGES,
  type Receipt,
  run,
  scope,
  statusBadge,
  TRANSACTIONS,
  type Transaction,
} from "./books";
import "./receipt-picker";

/** A transaction, with its receipts and the reasons for the match. */
@customElement("wcdcos-transaction")
export class TransactionDetails extends View {
  @property() transactionId = "";
  @property() back = "";
  @state() private busy = false;
  readonly #shown = new Live(
    this,
    CHANGES,
    () => this.#load(),
    () => this.transactionId,
  );

  async #load() {
    const row = await get<Transaction>(this.hass, { ...TRANSACTIONS, id: this.transactionId });
    const receipts = (row?.receipt_ids ?? []).map(async (id) => {
      const [receipt, mail] = await Promise.all([
        get<Receipt>(this.hass, { scope, collection: "receipts", id }),
        get<{ text: string }>(this.hass, { scope, collection: "receipt_texts", id }),
      ]);
      return { receipt, text: mail?.text };
    });
    return { row, receipts: await Promise.all(receipts) };
  }

  override render() {
    if (!this.#shown.value) return problem(this.#shown.error);
    const { row, receipts } = this.#shown.value;
    const close =
      this.back &&
      html`<a class="button round" href=${this.back} aria-label="Back to the list">${icon(mdiClose)}</a>`;
    if (!row)
      return html`<div class="card padded row"><p class="grow">This transaction is no longer in the ledger.</p>${close}</div>`;
    const bullets = (lines: string[]) =>
      html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
    return html`<div class="card padded stack">
      <div class="row">
        <h3 class="grow">${row.shop}</h3>
        <h2 class="end">${money(this.hass, row.amount, row.currency)}</h2>
        ${close}
      </div>
      ${facts({
        Date: `${day(this.hass, row.date)}${row.hold ? ", not yet booked" : ""}`,
        Account: row.account,
        "Bank's text": row.description,
        Bought: row.summary,
        Note: row.note,
        Status: html`${statusBadge(row)} ${row.confirmed ? "confirmed" : ""}`,
      })}
      ${row.reasons?.length ? section("Why this receipt", bullets(row.reasons)) : nothing}
      <div class="row wrap">${this.#buttons(row)}</div>
      ${receipts.map(({ receipt, text }) => receipt && this.#receipt(receipt, text))}
    </div>`;
  }

  #buttons(row: Transaction) {
    const review = (name: string) => async () => {
      this.busy = true;
      const done = await this.attempt(() => run(this.hass, name, { transaction_id: row.id }));
      this.busy = false;
      if (done && row.id === this.transactionId) fire(this, "reviewed");
    };
    const locked = this.busy || row.id !== this.transactionId;
    return html`
      ${row.status === "suggested" ? html`<button class="primary" ?disabled=${locked} @click=${review("confirm_match")}>Confirm</button>` : nothing}
      ${row.receipt_ids?.length ? html`<button class="danger" ?disabled=${locked} @click=${review("reject_match")}>Wrong receipt</button>` : nothing}
      <button @click=${() => this.#link(row)}>Choose receipt</button>
      <button @click=${() => this.#edit(row)}>Edit</button>`;
  }

  /** Only the mail's text is ever shown, so it can neither run nor load anything. */
  #receipt(receipt: Receipt, text: string | undefined) {
    const line = (name: unknown, amount: string | null) =>
      html`<div class="row"><p class="grow">${name}</p><span class="end">${amount && money(this.hass, amount, receipt.currency)}</span></div>`;
    return html`<article class="card padded stack" aria-label="Receipt">
      <div class="row">
        <span class="muted">${icon(mdiEmailOutline)}</span>
        <div class="grow">
          <p><b>${receipt.subject}</b></p>
          <p class="muted small">${receipt.sender}${receipt.date && ` · ${day(this.hass, receipt.date)}`}</p>
        </div>
      </div>
      <div>
        ${receipt.items.map(({ name, quantity, amount }) => line(quantity > 1 ? `${quantity} × ${name}` : name, amount))}
        ${receipt.total && html`<b>${line("Total", receipt.total)}</b>`}
      </div>
      ${text && json(text)}
    </article>`;
  }

  #link(row: Transaction): void {
    let receipt: string | undefined;
    void ask(this, {
      title: "Choose a receipt",
      body: html`<wcdcos-receipt-picker .hass=${this.hass} .near=${row.date}
        @pick=${({ detail }: CustomEvent<string>) => {
          receipt = detail;
        }}></wcdcos-receipt-picker>`,
      confirm: "Link",
      submit: async () => {
        if (!receipt) throw new Error("Choose a receipt from the list.");
        await run(this.hass, "link_receipt", { transaction_id: row.id, receipt });
      },
    });
  }

  #edit(row: Transaction): void {
    const before: Record<string, string> = {
      merchant: row.shop,
      summary: row.summary ?? "",
      note: row.note ?? "",
    };
    const field = (name: string, label: string) =>
      html`<label>${label} <input name=${name} .value=${before[name] ?? ""} /></label>`;
    void ask(this, {
      title: "Edit transaction",
      body: html`${field("merchant", "Shop")}${field("summary", "What was bought")}${field("note", "Note")}`,
      confirm: "Save",
      submit: async (fields) => {
        // An input drops line breaks, which is no change of the user's.
        const changed = Object.entries(fields).filter(
          ([name, value]) => value !== before[name]?.replace(/[\r\n]/g, ""),
        );
        if (changed.length)
          await run(this.hass, "edit_transaction", {
            transaction_id: row.id,
            ...Object.fromEntries(changed),
          });
      },
    });
  }

  static override styles = pageStyles;
}
