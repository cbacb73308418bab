import { mdiClose } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { messageOf } from "../shared/api";
import { ask } from "../shared/dialog";
import { upload } from "../shared/files";
import { count, day, money } from "../shared/format";
import { pageStyles } from "../shared/layout";
import { iconButton } from "../shared/parts";
import { View } from "../shared/view";
import { type Imported, removeFile } from "./account-dialogs";
import { type Receipt, run, scope } from "./books";
import {
  accountField,
  type Preview,
  QUESTIONS,
  readingStyles,
  repeated,
  sampleRows,
  ways,
} from "./readings";

const MAIL = /\.(eml|mbox|json|jpe?g|png|webp|heic)$/i;
/** These can be a statement, or else an invoice or a shop's order history. */
const EITHER = /\.(pdf|zip|csv|xml)$/i;
const LIKELY_RECEIPT =
  /order|invoice|receipt|rechnung|factu|^(?!.*(statement|auszug|relev|afschrift)).*\.pdf$/i;

/** A statement that is uploaded, and not yet imported. */
interface Staged {
  name: string;
  path: string;
  account: string;
  answers: Record<string, string>;
  preview: Preview;
}

interface ReceiptsPreview {
  receipts: number;
  new_receipts: number;
  scans: number;
  sample: Pick<Receipt, "date" | "merchant" | "total" | "currency">[];
  problems: string[];
}

/** The files of receipts that were uploaded together, and are not yet imported. */
interface StagedMail extends ReceiptsPreview {
  name: string;
  paths: string[];
}

interface Outcome {
  name: string;
  text: string;
  problems: string[];
  /** Gives what it did, in words. */
  undo?: () => Promise<string>;
}

/** Takes files, shows what they would add, imports them, and says what came of each. */
@customElement("wcdcos-uploads")
export class Uploads extends View {
  @property({ attribute: false }) accounts: string[] = [];
  @state() private staged: Staged[] = [];
  @state() private mail: StagedMail[] = [];
  @state() private outcomes: Outcome[] = [];
  @state() private doing = "";

  /** Ask what the files are. Then they are previewed. */
  add(files: File[]): void {
    const either = files.filter(({ name }) => EITHER.test(name));
    const sure = files.filter((file) => !either.includes(file));
    const kind = (file: File) => html`<div class="row"><span class="grow clip">${file.name}</span>
      <select name="kind ${files.indexOf(file)}" aria-label=${file.name}>
        <option value="statement">Bank statement</option>
        <option value="mail" ?selected=${LIKELY_RECEIPT.test(file.name)}>Receipt or orders</option>
      </select></div>`;
    const more = sure.length > 5 ? ` and ${sure.length - 5} more` : "";
    void ask(this, {
      title: "Add to the ledger",
      body: html`${
        files.every(({ name }) => MAIL.test(name))
          ? nothing
          : accountField(
              this.accounts,
              "For statements: choose one, or name a new one. You see a preview first.",
              false,
            )
      }
        ${
          sure.length
            ? html`<p>${sure
                .slice(0, 5)
                .map(({ name }) => name)
                .join(", ")}${more}</p>`
            : nothing
        }
        ${either.map(kind)}`,
      confirm: "Upload",
      submit: async (fields) => {
        const mail = files.filter(
          (it, at) => MAIL.test(it.name) || fields[`kind ${at}`] === "mail",
        );
        const statements = files.filter((file) => !mail.includes(file));
        const account = fields.account?.trim() ?? "";
        if (statements.length && !account)
          throw new Error("Name the account that the statement is of.");
        void this.#take(statements, account, mail);
      },
    });
  }

  async #take(statements: File[], account: string, mail: File[]): Promise<void> {
    this.outcomes = [];
    for (const file of statements)
      await this.#work(file.name, "Reading", async () => {
        const path = await upload(this.hass, scope, "uploads", file);
        const preview = await run<Preview>(this.hass, "preview_file", { path, account });
        this.staged = [...this.staged, { name: file.name, path, account, answers: {}, preview }];
      });
    const paths: string[] = [];
    for (const file of mail)
      await this.#work(file.name, "Uploading", async () =>
        paths.push(await upload(this.hass, scope, "uploads", file)),
      );
    if (!paths.length) return;
    const name = mail.length > 1 ? count(this.hass, paths.length, "file") : (mail[0]?.name ?? "");
    await this.#work(name, "Reading", async () => {
      const found = await run<ReceiptsPreview>(this.hass, "preview_receipts", { paths });
      this.mail = [...this.mail, { name, paths, ...found }];
    });
  }

  #importMail(staged: StagedMail): Promise<void> {
    return this.#work(staged.name, "Importing", async () => {
      type Done = { paths: string[]; new_receipts: number; annotated: number; problems: string[] };
      const done = await run<Done>(this.hass, "import_receipts", { paths: staged.paths });
      const found = count(this.hass, done.new_receipts, "new receipt");
      this.mail = this.mail.filter((it) => it !== staged);
      this.#tell({
        name: staged.name,
        text: `${found}. ${count(this.hass, done.annotated, "transaction")} got a receipt.`,
        problems: done.problems,
        undo: async () =>
          `Removed, with ${count(this.hass, await this.#remove(done.paths), "receipt")}.`,
      });
    });
  }

  #discardMail(staged: StagedMail): Promise<void> {
    return this.#work(staged.name, "Discarding", async () => {
      await this.#remove(staged.paths);
      this.mail = this.mail.filter((it) => it !== staged);
    });
  }

  /** Gives the number of receipts that went with the files. */
  async #remove(paths: string[]): Promise<number> {
    let removed = 0;
    for (const path of paths) {
      const done = await run<{ removed_receipts?: number }>(this.hass, "remove_file", { path });
      removed += done.removed_receipts ?? 0;
    }
    return removed;
  }

  /** One file's failure is its outcome, and stops no other. */
  async #work(name: string, verb: string, work: () => Promise<unknown>): Promise<void> {
    this.doing = `${verb} ${name}…`;
    try {
      await work();
    } catch (error) {
      this.#tell({ name, text: "That did not work.", problems: [messageOf(error)] });
    }
    this.doing = "";
  }

  #tell(outcome: Outcome): void {
    this.outcomes = [...this.outcomes, outcome];
  }

  #revise(file: Staged, changes: Partial<Staged>): Promise<void> {
    return this.#work(file.name, "Reading", async () => {
      const { path, account, answers } = { ...file, ...changes };
      const preview = await run<Preview>(this.hass, "preview_file", { path, account, ...answers });
      this.staged = this.staged.map((it) => (it === file ? { ...file, ...changes, preview } : it));
    });
  }

  #import(file: Staged): Promise<void> {
    return this.#work(file.name, "Importing", async () => {
      const { name, path, account, answers, preview } = file;
      // Only the repeats that the user has seen are allowed.
      const data = { path, account, ...answers, allow_repeats: Boolean(preview.repeats?.length) };
      const done = await run<Imported>(this.hass, "import_file", data);
      const known = done.rows - done.new_transactions;
      const added = `${count(this.hass, done.new_transactions, "new transaction")} in ${preview.accounts?.join(", ")}.`;
      const text = done.question
        ? "Not imported yet."
        : `${added}${known > 0 ? ` It had ${count(this.hass, known, "row")} already.` : ""}`;
      this.staged = this.staged.filter((it) => it !== file);
      this.#tell({ name, text, problems: done.problems, undo: () => removeFile(this, done.path) });
    });
  }

  #discard(file: Staged): Promise<void> {
    return this.#work(file.name, "Discarding", async () => {
      await run(this.hass, "remove_file", { path: file.path });
      this.staged = this.staged.filter((it) => it !== file);
    });
  }

  #undo(outcome: Outcome, undo: () => Promise<string>): Promise<void> {
    return this.#work(outcome.name, "Removing", async () => {
      const undone = { name: outcome.name, text: await undo(), problems: [] };
      this.outcomes = this.outcomes.map((it) => (it === outcome ? undone : it));
    });
  }

  override render() {
    const { staged, outcomes, doing } = this;
    const clear = staged.filter(({ preview }) => preview.rows && !preview.repeats?.length);
    const importAll = async () => {
      for (const file of clear) await this.#import(file);
    };
    this.toggleAttribute(
      "empty",
      !staged.length && !this.mail.length && !outcomes.length && !doing,
    );
    return html`<div class="stack">
      ${outcomes.map((it) => this.#outcome(it))}
      ${doing ? html`<p class="alert running" role="status">${doing}</p>` : nothing}
      ${clear.length > 1 ? html`<div>${this.#button(`Import ${clear.length} files`, importAll, "primary")}</div>` : nothing}
      ${staged.map((it) => this.#preview(it))}
      ${this.mail.map((it) => this.#mailPreview(it))}
    </div>`;
  }

  #button(title: string, click: () => unknown, look = "") {
    return html`<button class=${look} ?disabled=${Boolean(this.doing)} @click=${click}>${title}</button>`;
  }

  #outcome(outcome: Outcome) {
    const { name, text, problems, undo } = outcome;
    return html`<div class="alert row ${problems.length ? "waiting" : "succeeded"}" role="status">
      <div class="grow"><p><b>${name}</b>: ${text}</p>${bullets(problems)}</div>
      ${undo && this.#button("Undo", () => this.#undo(outcome, undo))}
      ${iconButton(mdiClose, "Dismiss", () => {
        this.outcomes = this.outcomes.filter((it) => it !== outcome);
      })}
    </div>`;
  }

  #preview(file: Staged) {
    const { question, samples, rows, problems, repeats = [] } = file.preview;
    const answer = (choice: string, title: string) =>
      this.#button(title, () =>
        this.#revise(file, { answers: { ...file.answers, [question ?? ""]: choice } }),
      );
    return html`<section class="card padded stack" aria-label="Preview of ${file.name}">
      <h3>${file.name} <span class="muted">for ${file.preview.accounts?.join(", ") || file.account}, not imported yet</span></h3>
      ${question && samples ? html`<p>${QUESTIONS[question]}</p>${ways(this.hass, samples, answer)}` : nothing}
      ${rows === undefined ? nothing : this.#contents(file.preview)}
      ${problems.length && !samples ? html`<div class="alert ${rows ? "waiting" : "failed"}">${bullets(problems)}</div>` : nothing}
      ${repeats.map(
        (
          it,
        ) => html`<div class="alert waiting row wrap"><p class="grow">${repeated(this.hass, it)}</p>
          ${this.#button(`Put it in ${it.account}`, () => this.#revise(file, { account: it.account }), "primary")}</div>`,
      )}
      <div class="row wrap">
        ${rows ? this.#button(repeats.length ? "Import anyway" : "Import", () => this.#import(file), repeats.length ? "" : "primary") : nothing}
        ${question && !samples ? this.#button("Keep it until that is set", () => this.#import(file)) : nothing}
        ${Object.keys(file.answers).length ? this.#button("Answer again", () => this.#revise(file, { answers: {} })) : nothing}
        ${this.#button("Discard", () => this.#discard(file), "danger")}
      </div>
    </section>`;
  }

  #mailPreview(staged: StagedMail) {
    const { name, receipts, new_receipts, scans, sample, problems } = staged;
    const row = ({ date, merchant, total, currency }: ReceiptsPreview["sample"][0]) =>
      html`<span class="muted">${date && day(this.hass, date)}</span>
        <span class="clip">${merchant}</span>
        <span class="end">${total && money(this.hass, total, currency)}</span>`;
    return html`<section class="card padded stack" aria-label="Preview of ${name}">
      <h3>${name} <span class="muted">not imported yet</span></h3>
      <p><b>${count(this.hass, new_receipts, "new receipt")}</b> of ${receipts} found.
        ${scans ? `Your model is to read ${count(this.hass, scans, "picture")}.` : nothing}</p>
      ${sample.length ? html`<div class="samples small">${sample.map(row)}</div>` : nothing}
      ${problems.length ? html`<div class="alert waiting">${bullets(problems)}</div>` : nothing}
      <div class="row wrap">
        ${this.#button("Import", () => this.#importMail(staged), "primary")}
        ${this.#button("Discard", () => this.#discardMail(staged), "danger")}
      </div>
    </section>`;
  }

  #contents({ rows = 0, new_transactions = 0, first, last, currencies = [], ...preview }: Preview) {
    if (!first || !last) return html`<p>It holds no transactions.</p>`;
    const sum = (amount = "0") => money(this.hass, amount, currencies[0]);
    return html`<p><b>${count(this.hass, new_transactions, "new transaction")}</b> of ${count(this.hass, rows, "row")},
        ${day(this.hass, first)} to ${day(this.hass, last)}.
        ${currencies.length > 1 ? nothing : `All rows: ${sum(preview.money_out)} out, ${sum(preview.money_in)} in.`}</p>
      ${sampleRows(this.hass, preview.sample ?? [])}`;
  }

  static override styles = [
    pageStyles,
    readingStyles,
    css`
      /* Its dialog has to show even then. */
      :host([empty]) { position: absolute; }
      section > .samples { max-width: 560px; }
      .wrap > .grow { flex-basis: 240px; }
      h3 span { font-weight: 400; }
    `,
  ];
}

function bullets(lines: string[]) {
  return lines.length ? html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>` : nothing;
}
