import { html, nothing } from "lit";
import { action } from "../shared/api";
import { ask } from "../shared/dialog";
import { upload } from "../shared/files";
import { section } from "../shared/parts";
import type { View } from "../shared/view";
import { scope } from "./books";

const MAIL = /\.(eml|mbox|pdf)$/i;

/** Ask which account statements are of, store them and any mail, and sync. */
export function uploadFiles(host: View, files: File[], folders: string[]): void {
  const statements = files.filter((file) => !MAIL.test(file.name));
  const mail = files.filter((file) => MAIL.test(file.name));
  const names = (title: string, some: File[]) => {
    const more = some.length > 5 ? ` and ${some.length - 5} more` : "";
    return some.length
      ? section(
          title,
          html`<p>${some
            .slice(0, 5)
            .map((file) => file.name)
            .join(", ")}${more}</p>`,
        )
      : nothing;
  };
  const left = new Set(files);
  void ask(host, {
    title: "Add to the ledger",
    body: html`${names("Statements", statements)}${names("Receipts", mail)}
      ${
        statements.length
          ? html`<label>Account
              <input name="account" list="accounts" required pattern="\\s*[^.\\s\\/\\\\][^\\/\\\\]*" title="A name without slashes" autocomplete="off" />
              <span class="muted small">Choose one, or name a new one. Use the same name for all its statements.</span>
            </label>
            <datalist id="accounts">${folders.map((folder) => html`<option value=${folder}></option>`)}</datalist>`
          : nothing
      }`,
    confirm: "Upload",
    async submit({ account = "" }) {
      // Another spelling would open a second account, and every transaction would be there twice.
      const typed = account.trim();
      const folder = folders.find((it) => it.toLowerCase() === typed.toLowerCase()) ?? typed;
      for (const file of left) {
        await upload(host.hass, scope, mail.includes(file) ? "mail" : `statements/${folder}`, file);
        left.delete(file);
      }
      await action(host.hass, "run_accounting_sync", {});
    },
  });
}
