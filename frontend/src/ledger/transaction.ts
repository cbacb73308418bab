import { mdiClose, mdiEmailOutline } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { ask } from "../shared/dialog";
import { get } from "../shared/documents";
import { day, money } from "../shared/format";
import { fire, href, toast } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { facts, icon, json, problem, section } from "../shared/parts";
import { View } from "../shared/view";
import {
  CHANGES,
  capitalised,
  categoriesIn,
  type Receipt,
  type Rights,
  run,
  SET_ASIDE,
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
  @property({ attribute: false }) rights: Rights = new Set();
  @state() private busy = false;
  readonly #shown = new Live(
    this,
    CHANGES,
    () => this.#load(),
    () => this.transactionId,
  );

  async #load() {
    const one = (place: typeof TRANSACTIONS, id: string) =>
      get<Transaction>(this.hass, { ...place, id });
    const row =
      (await one(TRANSACTIONS, this.transactionId)) ?? (await one(SET_ASIDE, this.transactionId));
    const other = row?.transfer_with ? await one(TRANSACTIONS, row.transfer_with) : null;
    const receipts = (row?.receipt_ids ?? []).map(async (id) => {
      const [receipt, mail] = await Promise.all([
        get<Receipt>(this.hass, { scope, collection: "receipts", id }),
        get<{ text: string }>(this.hass, { scope, collection: "receipt_texts", id }),
      ]);
      return { receipt, text: mail?.text };
    });
    return { row, other, receipts: await Promise.all(receipts) };
  }

  override render() {
    if (!this.#shown.value) return problem(this.#shown.error);
    const { row, other, receipts } = this.#shown.value;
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
        Category: this.#isSpending(row) && capitalised(row.category ?? "other"),
        "Counts as": this.#countsAs(row, other),
        Bought: row.summary,
        Note: row.note,
        Status: html`${statusBadge(row)} ${row.confirmed ? "confirmed" : ""}`,
      })}
      ${row.reasons?.length ? section("Why this receipt", bullets(row.reasons)) : nothing}
      <div class="row wrap">${this.#buttons(row)}</div>
      ${receipts.map(({ receipt, text }) => receipt && this.#receipt(receipt, text))}
    </div>`;
  }

  #isSpending(row: Transaction): boolean {
    return !row.transfer && (Number(row.amount) < 0 || Boolean(row.refund));
  }

  #countsAs(row: Transaction, other: Transaction | null) {
    if (row.removed) return `Nothing: you ${row.removed} it`;
    if (row.refund) return "A refund, which lowers what you spent";
    if (!row.transfer) return "";
    const side =
      other &&
      html` ${Number(row.amount) < 0 ? "to" : "from"} <a href=${href("ledger", "transactions", other.id)}>${other.account}</a>`;
    return html`A transfer${side}, neither spent nor received`;
  }

  #buttons(row: Transaction) {
    const locked = this.busy || row.id !== this.transactionId;
    const button = (needs: string, title: string, click: () => unknown, look = "") =>
      this.rights.has(needs)
        ? html`<button class=${look} ?disabled=${locked} @click=${click}>${title}</button>`
        : nothing;
    const act = (name: string, title: string, data = {}, look = "") =>
      button(name, title, () => this.#act(row, name, data), look);
    if (row.removed) return act("edit_transaction", "Restore", { restore: true }, "primary");
    const corrected =
      row.note || row.confirmed || row.rejected?.length || Object.keys(row.edits).length;
    return [
      row.status === "suggested" && act("confirm_match", "Confirm", {}, "primary"),
      row.receipt_ids?.length && act("reject_match", "Wrong receipt", {}, "danger"),
      button("link_receipt", "Choose receipt", () => this.#link(row)),
      button("edit_transaction", "Edit", () => this.#edit(row)),
      this.#isSpending(row) &&
        button("set_category", "Category", () => this.attempt(() => this.#categorise(row))),
      act("mark_transfer", row.transfer ? "Not a transfer" : "Mark as transfer", {
        transfer: !row.transfer,
      }),
      Number(row.amount) > 0 &&
        !row.transfer &&
        act("mark_refund", row.refund ? "Not a refund" : "Mark as refund", { refund: !row.refund }),
      corrected && button("edit_transaction", "Reset", () => this.#reset(row)),
      button("edit_transaction", "Delete", () => this.#delete(row), "danger"),
    ].map((it) => it || nothing);
  }

  /** The next tap must meet the transaction as it is now. */
  async #run<T>(name: string, data: object): Promise<T> {
    const result = await run<T>(this.hass, name, data);
    await this.#shown.refresh();
    return result;
  }

  async #act(row: Transaction, name: string, data: object): Promise<void> {
    this.busy = true;
    const done = await this.attempt(() => this.#run(name, { transaction_id: row.id, ...data }));
    this.busy = false;
    if (done && name.endsWith("_match") && row.id === this.transactionId) fire(this, "reviewed");
  }

  async #categorise(row: Transaction): Promise<void> {
    const names = await categoriesIn(this.hass);
    void ask(this, {
      title: "Category",
      body: html`<label>Category <select name="category">
          <option value="">Let the ledger choose</option>
          ${names.map((name) => html`<option value=${name} ?selected=${name === row.category}>${capitalised(name)}</option>`)}
        </select></label>
        <label>Or a new one <input name="own" maxlength="40" autocomplete="off" /></label>
        <label style="flex-direction: row; gap: 8px">
          <input type="checkbox" name="all" ?checked=${!row.edits.category} /> For everything at ${row.shop}, also in future
        </label>`,
      confirm: "Save",
      submit: async ({ category, own, all }) => {
        const data = { transaction_id: row.id, category: own?.trim() || category };
        await this.#run("set_category", { ...data, only_this: !all });
      },
    });
  }

  #reset(row: Transaction): void {
    void ask(this, {
      title: "Reset this transaction?",
      body: html`<p>Your note, edits and choice of receipt are forgotten, and it shows what the bank said.</p>`,
      confirm: "Reset",
      danger: true,
      submit: () => this.#run("edit_transaction", { transaction_id: row.id, reset: true }),
    });
  }

  #delete(row: Transaction): void {
    void ask(this, {
      title: "Delete this transaction?",
      body: html`<p>It stops counting, and no import brings it back. To restore it, choose “Deleted” in the list's filter.</p>`,
      confirm: "Delete",
      danger: true,
      submit: () => this.#run("edit_transaction", { transaction_id: row.id, delete: true }),
    });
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
      body: html`<wcdcos-receipt-picker .hass=${this.hass} .near=${row.date} .transactionId=${row.id}
        @pick=${({ detail }: CustomEvent<string>) => {
          receipt = detail;
        }}></wcdcos-receipt-picker>`,
      confirm: "Link",
      submit: async () => {
        if (!receipt) throw new Error("Choose a receipt from the list.");
        const data = { transaction_id: row.id, receipt };
        const linked = await this.#run<{ taken_from: Transaction[] }>("link_receipt", data);
        const lost = linked.taken_from.map((it) => `${it.shop}, ${day(this.hass, it.date)}`);
        if (lost.length) toast(this, `The receipt was taken from ${lost.join(" and ")}.`);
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
          await this.#run("edit_transaction", {
            transaction_id: row.id,
            ...Object.fromEntries(changed),
          });
      },
    });
  }

  static override styles = pageStyles;
}
