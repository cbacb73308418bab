// Changing accounts and their files.
import { html, nothing } from "lit";
import { ask } from "../shared/dialog";
import { count } from "../shared/format";
import { toast } from "../shared/hass";
import type { View } from "../shared/view";
import { type Account, fileName, run, type StatementFile } from "./books";
import { accountField, type Preview, QUESTIONS, ways } from "./readings";

export interface Imported {
  path: string;
  accounts: string[];
  rows: number;
  new_transactions: number;
  question: string | null;
  problems: string[];
}

export function askCurrency(host: View, account: string, now?: string | null): void {
  const chosen = now ?? host.hass.config.currency;
  const names = new Intl.DisplayNames(host.hass.locale.language, { type: "currency" });
  void ask(host, {
    title: `Currency of ${account}`,
    body: html`<label>Currency
      <select name="currency">
        ${Intl.supportedValuesOf("currency").map((it) => html`<option value=${it} ?selected=${it === chosen}>${it}: ${names.of(it)}</option>`)}
      </select>
      <span class="muted small">For the transactions whose statement names none. No amount is converted.</span>
    </label>`,
    confirm: "Save",
    submit: ({ currency }) => run(host.hass, "set_currency", { account, currency }),
  });
}

export function askName(host: View, { name: account }: Account): void {
  void ask(host, {
    title: `Rename ${account}`,
    body: html`<label>Name <input name="name" required maxlength="100" .value=${account} /></label>`,
    confirm: "Rename",
    submit: ({ name }) => run(host.hass, "rename_account", { account, name }),
  });
}

export function askMerge(host: View, { name: account }: Account, others: string[]): void {
  void ask(host, {
    title: `Merge ${account}`,
    body: html`<label>Into <select name="into">${others.map((it) => html`<option value=${it}>${it}</option>`)}</select></label>
      <p>The two become one account. A transaction that both have counts once, with your notes from both.
        To part them again, move one's files to a new account.</p>`,
    confirm: "Merge",
    async submit({ into }) {
      const { repeats } = await run<{ repeats: number }>(host.hass, "merge_accounts", {
        account,
        into,
      });
      toast(
        host,
        `Merged into ${into}. The two had ${count(host.hass, repeats, "transaction")} in common.`,
      );
    },
  });
}

export function confirmAccountRemoval(
  host: View,
  { name: account, feeds }: Account,
  rows: number,
): void {
  void ask(host, {
    title: `Remove ${account}?`,
    body: html`<p>This deletes its ${count(host.hass, rows, "transaction")} and its statement files.
      ${feeds.length ? "Its bank's connection no longer adds to it." : nothing}
      Your notes come back if you import the same rows again.</p>`,
    confirm: "Remove",
    danger: true,
    submit: () => run(host.hass, "remove_account", { account }),
  });
}

export async function removeFile(host: View, path: string): Promise<string> {
  const done = await run<{ removed_transactions: number }>(host.hass, "remove_file", { path });
  if (!done.removed_transactions) return "Removed. No transaction went with it.";
  return `Removed, with ${count(host.hass, done.removed_transactions, "transaction")}.`;
}

export function confirmRemoval(host: View, { id: path, accounts }: StatementFile): void {
  const rows = html`This deletes the file, and the transactions that no other file or connection lists.
    Your notes come back if you import the same rows again.`;
  void ask(host, {
    title: `Remove ${fileName(path)}?`,
    body: html`<p>${accounts.length ? rows : "This deletes the file. Nothing was imported from it."}</p>`,
    confirm: "Remove",
    danger: true,
    submit: async () => toast(host, await removeFile(host, path)),
  });
}

export function askMove(host: View, { id: path }: StatementFile, names: string[]): void {
  void ask(host, {
    title: `Move ${fileName(path)}`,
    body: accountField(
      names,
      "Choose one, or name a new one. The file's transactions and your notes move along.",
    ),
    confirm: "Move",
    async submit({ account }) {
      const { problems, question, accounts } = await run<Imported>(host.hass, "move_file", {
        path,
        account,
      });
      toast(
        host,
        question ? (problems[0] ?? "") : `It is now in ${accounts.join(", ") || account}.`,
      );
    },
  });
}

/** Answer a file's questions again. */
export async function askReading(host: View, { id: path, folder }: StatementFile): Promise<void> {
  const preview = await run<Preview>(host.hass, "preview_file", { path });
  const questions = Object.entries(preview.alternatives ?? {});
  const now = (question: string) => preview.read_as?.[question];
  const radio = (question: string) => (choice: string, title: string) =>
    html`<label><input type="radio" name=${question} value=${choice} ?checked=${choice === now(question)} />${title}</label>`;
  const asked = html`${questions.map(([question, samples]) => html`<p>${QUESTIONS[question]}</p>${ways(host.hass, samples, radio(question))}`)}
    <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="alike" checked /> Also for the account's other files that had this question</label>`;
  void ask(host, {
    title: `How ${fileName(path)} is read`,
    body: questions.length
      ? asked
      : html`<p>${preview.problems[0] ?? "This file can only be read in one way."}</p>`,
    confirm: questions.length ? "Read again" : undefined,
    async submit({ alike, ...answers }) {
      const changed = Object.entries(answers).filter(([question, it]) => it !== now(question));
      const data = { account: folder, file: path, only_this_file: !alike };
      if (changed.length)
        await run(host.hass, "settle_account", { ...data, ...Object.fromEntries(changed) });
    },
  });
}
