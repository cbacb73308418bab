import { mdiDatabaseOutline, mdiDeleteOutline, mdiPlus } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import { find, type StoredDocument } from "../shared/documents";
import { count } from "../shared/format";
import { exactJson } from "../shared/json";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { Pager } from "../shared/pager";
import { empty, icon, iconButton, problem, searchBox } from "../shared/parts";
import { View } from "../shared/view";

@customElement("wcdcos-document-list")
export class DocumentList extends View {
  @property() scope = "";
  @property() collection = "";
  @state() private search = "";
  readonly #pager = new Pager(this);
  readonly #found = new Live(
    this,
    ["documents"],
    () => find(this.hass, this.#query),
    () => this.#query,
  );

  get #place() {
    return { scope: this.scope, collection: this.collection };
  }

  get #query() {
    return this.#pager.at({ ...this.#place, search: this.search, limit: 50, with_total: true });
  }

  override render() {
    const found = this.#found.value;
    const advice = this.search
      ? "Try other words."
      : "Add one here, or with the action wcdcos.put_document.";
    return html`<div class="stack">
      <div class="row">
        ${searchBox(`Search ${this.collection}`, (text) => {
          this.search = text;
        })}
        <button class="primary" @click=${() => this.#edit()}>${icon(mdiPlus)}Add</button>
      </div>
      ${problem(this.#found.error)}
      ${
        found &&
        html`<div class="card list">
          ${found.documents.length ? nothing : empty(mdiDatabaseOutline, "No documents", advice)}
          ${found.documents.map((document, index) => this.#row(document, found.versions[index] ?? 0))}
          ${this.#pager.render(found.cursor, found.total ? count(this.hass, found.total, "document") : "")}
        </div>`
      }
    </div>`;
  }

  #row(document: StoredDocument, version: number) {
    const { id, ...data } = document;
    return html`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${() => this.#edit(document, version)}>${id}</button>
        <div class="clip muted"><code>${JSON.stringify(data).slice(0, 300)}</code></div>
      </div>
      ${iconButton(mdiDeleteOutline, `Delete ${id}`, () => this.#delete(id, version))}
    </div>`;
  }

  /** Version 0 stands for a document that does not exist, so a new one replaces none. */
  #edit(document?: StoredDocument, if_version = 0): void {
    const { id: known, ...data } = document ?? { id: undefined };
    void ask(this, {
      title: known ?? "New document",
      body: html`${known ? nothing : html`<label>Id <input name="id" required /></label>`}
        <label>Data as JSON <textarea name="text" rows="16" spellcheck="false" .value=${JSON.stringify(data, null, 2)}></textarea></label>`,
      confirm: "Save",
      submit: async ({ id = known ?? "", text = "" }) => {
        const data = exactJson(text);
        if (Object.hasOwn(Object(data), "id") && Object(data).id !== id) {
          throw new Error(
            `The field "id" holds the document's own id, "${id}", so its value would be lost. Give the field another name.`,
          );
        }
        await call(this.hass, "documents.put", { ...this.#place, id, data, if_version });
      },
    });
  }

  #delete(id: string, if_version: number): void {
    void ask(this, {
      title: `Delete ${id}?`,
      body: html`<p>This cannot be undone.</p>`,
      confirm: "Delete",
      danger: true,
      submit: () => call(this.hass, "documents.delete", { ...this.#place, id, if_version }),
    });
  }

  static override styles = pageStyles;
}
