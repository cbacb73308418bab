import { mdiSync, mdiUpload } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { action, call } from "../shared/api";
import { find } from "../shared/documents";
import { pickFiles } from "../shared/files";
import { number } from "../shared/format";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { icon, subpages } from "../shared/parts";
import { View } from "../shared/view";
import { CHANGES, scope, TRANSACTIONS } from "./books";
import "./sync-status";
import "./transactions";
import { uploadFiles } from "./uploading";

@customElement("wcdcos-ledger")
export class Ledger extends View {
  @property({ attribute: false }) path: string[] = [];
  @state() private dragging = false;
  readonly #toReview = new Live(this, CHANGES, () =>
    call(this.hass, "documents.count", { ...TRANSACTIONS, where: { status: "suggested" } }),
  );
  readonly #accounts = new Live(this, CHANGES, () =>
    find<{ name: string; folder: string | null }>(this.hass, {
      scope,
      collection: "accounts",
      order_by: "name",
      limit: 1000,
    }),
  );

  override render() {
    const [page = "transactions", chosen] = this.path;
    const waiting = this.#toReview.value;
    const titles = {
      transactions: "Transactions",
      review: html`Review ${waiting ? html`<span class="badge waiting">${number(this.hass, waiting)}</span>` : nothing}`,
      spending: "Spending",
    };
    const accounts = this.#accounts.value?.documents.map(({ name }) => name) ?? [];
    if (page === "spending") void import("./spending");
    return html`<div class="target ${this.dragging ? "dragging" : ""}" @dragover=${this.#drag} @dragleave=${this.#drag} @drop=${this.#drag}>
      <div class="page stack">
        ${subpages("ledger", titles, page)}
        <div class="row wrap tools">
          <wcdcos-sync-status .hass=${this.hass}></wcdcos-sync-status>
          <button @click=${() => this.attempt(() => action(this.hass, "run_accounting_sync", {}))}>${icon(mdiSync)}Sync</button>
          <button class="primary" @click=${() => pickFiles((files) => this.#upload(files))}>${icon(mdiUpload)}Upload</button>
        </div>
        ${
          page === "spending"
            ? html`<wcdcos-spending .hass=${this.hass}></wcdcos-spending>`
            : keyed(
                page,
                html`<wcdcos-transactions .hass=${this.hass} .page=${page} .chosen=${chosen} .accounts=${accounts}></wcdcos-transactions>`,
              )
        }
      </div>
    </div>`;
  }

  #drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.dragging = event.type === "dragover";
    if (event.type === "drop") this.#upload([...event.dataTransfer.files]);
  }

  #upload(files: File[]): void {
    const folders = this.#accounts.value?.documents.flatMap(({ folder }) => folder ?? []);
    if (files.length) uploadFiles(this, files, [...new Set(folders)]);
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
      .tools { justify-content: end; }
      wcdcos-sync-status { flex: 1 1 280px; }
    `,
  ];
}
