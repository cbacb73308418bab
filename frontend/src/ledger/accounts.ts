import { mdiBankOutline } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { call } from "../shared/api";
import { count, day } from "../shared/format";
import { fire } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, problem } from "../shared/parts";
import { View } from "../shared/view";
import {
  askCurrency,
  askMerge,
  askMove,
  askName,
  askReading,
  confirmAccountRemoval,
  confirmRemoval,
} from "./account-dialogs";
import {
  type Account,
  all,
  CHANGES,
  fileName,
  type Rights,
  run,
  type StatementFile,
  TRANSACTIONS,
} from "./books";
import { EVERYTHING } from "./filter";
import { readingStyles } from "./readings";

/** The accounts, each with its statement files. Fires `show` with a filter. */
@customElement("wcdcos-accounts")
export class Accounts extends View {
  @property({ attribute: false }) accounts: Account[] = [];
  @property({ attribute: false }) rights: Rights = new Set();
  readonly #known = new Live(this, CHANGES, async () => {
    const [files, sums] = await Promise.all([
      all<StatementFile>(this.hass, "statement_files", "-last"),
      call(this.hass, "documents.sum", {
        ...TRANSACTIONS,
        field: "amount",
        by: ["account", "currency"],
      }),
    ]);
    return { files, sums };
  });

  get #names(): string[] {
    return this.accounts.filter(({ removed }) => !removed).map(({ name }) => name);
  }

  override render() {
    const { value, error } = this.#known;
    if (!value) return problem(error);
    const waiting = value.files.filter(({ accounts }) => !accounts.length);
    if (!this.accounts.length && !waiting.length)
      return html`<div class="card">${empty(mdiBankOutline, "No accounts yet", "An account is made by its first statement, or by a bank's connection.")}</div>`;
    return html`<div class="stack">
      ${this.accounts.map((account) => this.#account(account))}
      ${
        waiting.length
          ? html`<section class="card list" aria-label="Not imported"><header><h3>Not imported</h3></header>${waiting.map((it) => this.#file(it))}</section>`
          : nothing
      }
    </div>`;
  }

  #button(needs: string, title: string, click: () => unknown, look = "") {
    return this.rights.has(needs)
      ? html`<button class=${look} @click=${() => this.attempt(async () => click())}>${title}</button>`
      : nothing;
  }

  #account(account: Account) {
    const { id, name, feeds, removed } = account;
    const sums = this.#known.value?.sums.filter(({ key }) => key.account === name) ?? [];
    const files = this.#known.value?.files.filter(({ accounts }) => accounts.includes(id)) ?? [];
    const rows = sums.reduce((all, sum) => all + sum.count, 0);
    const others = this.#names.filter((it) => it !== name);
    const facts = [
      removed ? "Removed" : count(this.hass, rows, "transaction"),
      ...sums.map(({ key }) => key.currency ?? "no currency"),
      feeds.length && "connected to its bank",
    ];
    const buttons = removed
      ? this.#button("restore_account", "Restore", () =>
          run(this.hass, "restore_account", { account: name }),
        )
      : [
          html`<button @click=${() => fire(this, "show", { ...EVERYTHING, account: name })}>Show</button>`,
          this.#button("rename_account", "Rename", () => askName(this, account)),
          this.#button("set_currency", "Currency", () =>
            askCurrency(this, name, account.currency ?? sums[0]?.key.currency),
          ),
          others.length
            ? this.#button("merge_accounts", "Merge", () => askMerge(this, account, others))
            : nothing,
          this.#button(
            "remove_account",
            "Remove account",
            () => confirmAccountRemoval(this, account, rows),
            "danger",
          ),
        ];
    return html`<section class="card list" aria-label=${name}>
      <header class="row wrap">
        <div class="grow"><h3>${name}</h3><p class="muted small">${facts.filter(Boolean).join(" · ")}</p></div>
        ${buttons}
      </header>
      ${files.map((file) => this.#file(file))}
    </section>`;
  }

  #file(file: StatementFile) {
    const { id: path, rows, first, last, gone, problems, skipped = [] } = file;
    const facts = [
      rows && count(this.hass, rows, "row"),
      first && last && `${day(this.hass, first)} to ${day(this.hass, last)}`,
      gone && "the file has been deleted",
    ];
    const notes = (title: string, lines: string[]) =>
      lines.length
        ? html`<details class="small" ?open=${!rows}><summary>${title}</summary><ul>${lines.map((it) => html`<li>${it}</li>`)}</ul></details>`
        : nothing;
    const readable = rows && !gone && file.folder && this.rights.has("preview_file");
    return html`<div class="item wrap">
      <div class="grow">
        <p>${file.accounts.length ? fileName(path) : path.replace("statements/", "")}</p>
        <p class="muted small">${facts.filter(Boolean).join(" · ")}</p>
        ${notes(count(this.hass, problems.length, "problem"), problems)}${notes("Lines that moved no money", skipped)}
      </div>
      ${readable ? this.#button("settle_account", "Read again", () => askReading(this, file)) : nothing}
      ${gone ? nothing : this.#button("move_file", "Move", () => askMove(this, file, this.#names))}
      ${this.#button("remove_file", "Remove file", () => confirmRemoval(this, file), "danger")}
    </div>`;
  }

  static override styles = [
    pageStyles,
    readingStyles,
    css`
      .list > * > .grow { flex-basis: 220px; }
      .item > button:not(:hover) { background: none; }
    `,
  ];
}
