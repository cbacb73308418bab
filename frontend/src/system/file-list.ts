import { mdiDeleteOutline, mdiDownload, mdiFolderOutline, mdiUpload } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import { download, pickFiles, upload } from "../shared/files";
import { count, size, time } from "../shared/format";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { Pager } from "../shared/pager";
import { empty, icon, iconButton, problem, searchBox } from "../shared/parts";
import { View } from "../shared/view";
import { editFile } from "./file-editor";

interface StoredFile {
  path: string;
  size: number;
  modified: number;
}

declare module "../shared/api" {
  interface Syscalls {
    "files.list": [
      { scope: string; cursor?: string },
      { files: StoredFile[]; cursor: string | null },
    ];
    "files.delete": [{ scope: string; path: string }, boolean];
  }
}

const PAGE = 50;

@customElement("wcdcos-file-list")
export class FileList extends View {
  @property() scope = "";
  @state() private search = "";
  readonly #pager = new Pager(this);
  readonly #files = new Live(this, ["files"], () => this.#load());

  async #load(): Promise<StoredFile[]> {
    const files = [];
    let cursor: string | undefined;
    do {
      const page = await call(this.hass, "files.list", { scope: this.scope, cursor });
      files.push(...page.files);
      cursor = page.cursor ?? undefined;
    } while (cursor);
    return files;
  }

  override render() {
    const files = this.#files.value?.filter(({ path }) =>
      path.toLowerCase().includes(this.search.toLowerCase()),
    );
    const start = Number(this.#pager.at({ search: this.search }).cursor ?? 0);
    return html`<div class="stack">
      <div class="row">
        ${searchBox("Search file names", (text) => {
          this.search = text;
        })}
        <button class="primary" @click=${() => pickFiles((chosen) => this.#upload(chosen))}>${icon(mdiUpload)}Upload</button>
      </div>
      ${problem(this.#files.error)}
      ${
        files &&
        html`<div class="card list">
          ${files.length ? nothing : empty(mdiFolderOutline, "No files", this.search ? "Try other words." : "Upload one, or let a job write one.")}
          ${files.slice(start, start + PAGE).map((file) => this.#row(file))}
          ${this.#pager.render(files[start + PAGE] && String(start + PAGE), files.length ? count(this.hass, files.length, "file") : "")}
        </div>`
      }
    </div>`;
  }

  #row({ path, size: bytes, modified }: StoredFile) {
    const { hass, scope } = this;
    return html`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${() => this.attempt(() => editFile(this, { scope, path }))}>${path}</button>
        <div class="muted small">${size(hass, bytes)} · ${time(hass, modified * 1000)}</div>
      </div>
      ${iconButton(mdiDownload, `Download ${path}`, () => this.attempt(() => download(hass, scope, path)))}
      ${iconButton(mdiDeleteOutline, `Delete ${path}`, () => this.#delete(path))}
    </div>`;
  }

  #upload(files: File[]): void {
    const left = new Set(files);
    void ask(this, {
      title: `Upload ${count(this.hass, files.length, "file")}`,
      body: html`<label>Folder <input name="folder" placeholder="None" /></label>`,
      confirm: "Upload",
      submit: async ({ folder = "" }) => {
        for (const file of left) {
          await upload(this.hass, this.scope, folder.trim(), file);
          left.delete(file);
        }
      },
    });
  }

  #delete(path: string): void {
    void ask(this, {
      title: `Delete ${path}?`,
      body: html`<p>This cannot be undone.</p>`,
      confirm: "Delete",
      danger: true,
      submit: () => call(this.hass, "files.delete", { scope: this.scope, path }),
    });
  }

  static override styles = pageStyles;
}
