import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { call } from "../shared/api";
import { find } from "../shared/documents";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { View } from "../shared/view";
import { askCurrency, confirmRemoval } from "./account-dialogs";
import {
  CHANGES,
  fileName,
  type Rights,
  run,
  type StatementFile,
  scope,
  TRANSACTIONS,
} from "./books";
import { QUESTIONS, readingStyles, repeated, ways } from "./readings";

export const ASKING = {
  scope,
  collection: "statement_files",
  where: { question: { in: [...Object.keys(QUESTIONS), "repeats"] }, folder: { ne: null } },
};

/** What the ledger has to ask about files and accounts. */
@customElement("wcdcos-ledger-questions")
export class Questions extends View {
  @property({ attribute: false }) rights: Rights = new Set();
  @state() private busy = false;
  readonly #open = new Live(this, CHANGES, async () => {
    const [files, bare] = await Promise.all([
      find<StatementFile>(this.hass, ASKING),
      call(this.hass, "documents.sum", {
        ...TRANSACTIONS,
        field: "amount",
        by: ["account"],
        where: { currency: null },
      }),
    ]);
    return { files: files.documents, accounts: bare.map(({ key }) => key.account ?? "") };
  });

  override render() {
    const { files = [], accounts = [] } = this.#open.value ?? {};
    this.toggleAttribute("empty", !files.length && !accounts.length);
    return html`<div class="stack">${files.map((it) => this.#file(it))}${accounts.map((it) => this.#currency(it))}</div>`;
  }

  #button(name: string, title: string, data: object, look = "") {
    const click = async () => {
      this.busy = true;
      await this.attempt(() => run(this.hass, name, data));
      this.busy = false;
    };
    return this.rights.has(name)
      ? html`<button class=${look} ?disabled=${this.busy} @click=${click}>${title}</button>`
      : nothing;
  }

  #file(file: StatementFile) {
    const { id: path, repeats } = file;
    const question = file.question ?? "";
    const account = path.split("/")[1];
    const shown = file.samples && Object.keys(file.samples).length;
    const samples = shown ? file.samples : Object.fromEntries(file.choices.map((it) => [it, []]));
    const answer = (choice: string, title: string) =>
      this.#button("settle_account", title, { account, file: path, [question]: choice });
    return html`<div class="alert waiting stack" role="group" aria-label=${path}>
      <div class="row wrap">
        <p class="grow"><b>${fileName(path)}</b> for ${account} ${file.accounts.length ? "has to be read again" : "was not imported yet"}.
          ${repeats ? repeated(this.hass, repeats) : QUESTIONS[question]}</p>
        ${repeats && this.#button("move_file", `Move it to ${repeats.account}`, { path, account: repeats.account })}
        ${repeats && this.#button("import_file", "Import anyway", { path, allow_repeats: true })}
        ${
          this.rights.has("remove_file")
            ? html`<button class="danger" ?disabled=${this.busy} @click=${() => confirmRemoval(this, file)}>Discard</button>`
            : nothing
        }
      </div>
      ${!repeats && samples && this.rights.has("settle_account") ? ways(this.hass, samples, answer) : nothing}
    </div>`;
  }

  #currency(account: string) {
    const { currency } = this.hass.config;
    const may = this.rights.has("set_currency");
    return html`<div class="alert waiting row wrap" role="group" aria-label=${account}>
      <p class="grow"><b>${account}</b> names no currency, so it is added up apart. ${may ? "Which is it in?" : ""}</p>
      ${currency && this.#button("set_currency", currency, { account, currency }, "primary")}
      ${may ? html`<button ?disabled=${this.busy} @click=${() => askCurrency(this, account)}>Another…</button>` : nothing}
    </div>`;
  }

  static override styles = [
    pageStyles,
    readingStyles,
    css`
      :host([empty]) { display: none; }
      .grow { flex-basis: 240px; }
    `,
  ];
}
