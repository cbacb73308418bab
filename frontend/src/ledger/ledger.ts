import { mdiSync, mdiUpload } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { action, call } from "../shared/api";
import { pickFiles } from "../shared/files";
import { number } from "../shared/format";
import { href, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { icon, subpages } from "../shared/parts";
import { View } from "../shared/view";
import "./accounts";
import { type Account, all, CHANGES, type Rights, rightsOf, run, TRANSACTIONS } from "./books";
import { EVERYTHING, type Filter, type Period } from "./filter";
import "./questions";
import "./recurring";
import "./sync-status";
import "./transactions";
import "./uploading";
import type { Uploads } from "./uploading";

const NO_RIGHTS: Rights = new Set();

@customElement("wcdcos-ledger")
export class Ledger extends View {
  @property({ attribute: false }) path: string[] = [];
  @state() private dragging = false;
  @state() private filter = EVERYTHING;
  @state() private period: Period | undefined;
  readonly #toReview = new Live(this, CHANGES, () =>
    call(this.hass, "documents.count", { ...TRANSACTIONS, where: { status: "suggested" } }),
  );
  readonly #accounts = new Live(this, CHANGES, () => all<Account>(this.hass, "accounts", "name"));
  readonly #rights = new Live(this, [], async () => {
    const rights = await rightsOf(this.hass);
    if (rights.has("totals")) void this.attempt(() => this.#labelOlder());
    return rights;
  });

  /** What an earlier release stored gets its labels with the app's first question. */
  async #labelOlder(): Promise<void> {
    const where = { transfer: { exists: false } };
    if (await call(this.hass, "documents.count", { ...TRANSACTIONS, where }))
      await run(this.hass, "totals", {});
  }

  override render() {
    const [page = "transactions"] = this.path;
    const waiting = this.#toReview.value;
    const titles = {
      transactions: "Transactions",
      review: html`Review ${waiting ? html`<span class="badge waiting">${number(this.hass, waiting)}</span>` : nothing}`,
      spending: "Spending",
      recurring: "Recurring",
      accounts: "Accounts",
    };
    const rights = this.#rights.value ?? NO_RIGHTS;
    const names = this.#accounts.value?.flatMap(({ name, removed }) => (removed ? [] : name)) ?? [];
    return html`<div class="target ${this.dragging ? "dragging" : ""}" @dragover=${this.#drag} @dragleave=${this.#drag} @drop=${this.#drag}>
      <div class="page stack" @show=${this.#show}
        @filter=${({ detail }: CustomEvent<Filter>) => {
          this.filter = detail;
        }}
        @period=${({ detail }: CustomEvent<Period>) => {
          this.period = detail;
        }}>
        ${subpages("ledger", titles, page)}
        <div class="row wrap tools">
          <wcdcos-sync-status .hass=${this.hass} .rights=${rights}></wcdcos-sync-status>
          ${
            rights.has("sync")
              ? html`<button @click=${() => this.attempt(() => action(this.hass, "run_accounting_sync", {}))}>${icon(mdiSync)}Sync</button>`
              : nothing
          }
          ${
            rights.has("upload")
              ? html`<button class="primary" @click=${() => pickFiles((files) => this.#upload(files))}>${icon(mdiUpload)}Upload</button>`
              : nothing
          }
        </div>
        <wcdcos-uploads .hass=${this.hass} .accounts=${names}></wcdcos-uploads>
        <wcdcos-ledger-questions .hass=${this.hass} .rights=${rights}></wcdcos-ledger-questions>
        ${this.#page(page, rights, names)}
      </div>
    </div>`;
  }

  #page(page: string, rights: Rights, names: string[]) {
    if (page === "spending") {
      void import("./spending");
      return html`<wcdcos-spending .hass=${this.hass} .period=${this.period}></wcdcos-spending>`;
    }
    if (page === "recurring") return html`<wcdcos-recurring .hass=${this.hass}></wcdcos-recurring>`;
    if (page === "accounts")
      return html`<wcdcos-accounts .hass=${this.hass} .accounts=${this.#accounts.value ?? []} .rights=${rights}></wcdcos-accounts>`;
    // The account that was chosen may have been renamed or removed since.
    const gone =
      this.filter.account && this.#accounts.value && !names.includes(this.filter.account);
    return keyed(
      page,
      html`<wcdcos-transactions .hass=${this.hass} .page=${page} .chosen=${this.path[1]} .accounts=${names} .rights=${rights}
        .filter=${gone ? { ...this.filter, account: "" } : this.filter}></wcdcos-transactions>`,
    );
  }

  #show({ detail }: CustomEvent<Filter>): void {
    this.filter = detail;
    navigate(href("ledger", "transactions"));
  }

  #drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files") || !this.#rights.value?.has("upload")) return;
    event.preventDefault();
    this.dragging = event.type === "dragover";
    if (event.type === "drop") this.#upload([...event.dataTransfer.files]);
  }

  #upload(files: File[]): void {
    if (files.length) this.renderRoot.querySelector<Uploads>("wcdcos-uploads")?.add(files);
  }

  static override styles = [
    pageStyles,
    css`
      :host { height: 100%; }
      .target { min-height: 100%; }
      .dragging {
        outline: 2px dashed var(--primary-color); outline-offset: -6px;
        background: color-mix(in srgb, var(--primary-color) 8%, transparent);
      }
      @container (max-width: 560px) { .subpages a { flex: auto; padding-inline: 4px; font-size: 13px; text-align: center; } }
      .tools { justify-content: end; }
      wcdcos-sync-status { flex: 1 1 280px; }
    `,
  ];
}
