import { mdiDatabaseOutline, mdiFolderOutline, mdiPlus } from "@mdi/js";
import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { call, may } from "../shared/api";
import { ask } from "../shared/dialog";
import { number } from "../shared/format";
import { href, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { choice, icon, problem } from "../shared/parts";
import { View } from "../shared/view";
import "./document-list";
import "./file-list";

/** The collections and files of one scope. The path is a scope, then `files` or `documents` and a name. */
@customElement("wcdcos-data")
export class DataBrowser extends View {
  @property({ attribute: false }) path: string[] = [];
  readonly #apps = new Live(this, ["apps"], () => call(this.hass, "apps.list", {}));
  readonly #collections = new Live(
    this,
    ["documents"],
    () => this.#load(),
    () => this.#scope,
  );

  get #scope(): string {
    return this.path[0] ?? "app:home";
  }

  async #load() {
    const scope = this.#scope;
    const readable = await may(this.hass, "documents.read", scope);
    return {
      scope,
      collections: readable
        ? (await call(this.hass, "documents.collections", { scope })).collections
        : [],
    };
  }

  override render() {
    const [scope, { value, error }] = [this.#scope, this.#collections];
    const loaded = value?.scope === scope ? value.collections : undefined;
    const [, kind, name] = this.path;
    const open = kind === "files" ? undefined : (name ?? loaded?.[0]?.name);
    const apps = this.#apps.value?.apps.map((app) => `app:${app.name}`) ?? [];
    const scopes = [...new Set(["app:home", ...apps, scope])].map((it): [string, string] => [
      it,
      it,
    ]);
    const entry = (
      path: string,
      title: string,
      address: string[],
      current: boolean,
      size?: number,
    ) =>
      html`<div class="item" style="min-height: 44px">
        <span class="muted">${icon(path)}</span>
        <a class="cover grow clip" href=${href("system", "data", scope, ...address)} aria-current=${current}>${title}</a>
        <span class="muted small">${size === undefined ? "" : number(this.hass, size)}</span>
      </div>`;
    return html`<div class="columns menu">
      <div class="stack">
        ${choice("Scope", [...scopes, ["", "Another scope…"]], scope, (it) => this.#openScope(it))}
        <div class="card list">
          ${entry(mdiFolderOutline, "Files", ["files"], !open)}
          ${loaded?.map((it) => entry(mdiDatabaseOutline, it.name, ["documents", it.name], it.name === open, it.documents))}
          <footer><button @click=${this.#newCollection}>${icon(mdiPlus)}New collection</button></footer>
        </div>
      </div>
      ${
        loaded
          ? keyed(
              `${scope}/${open}`,
              open
                ? html`<wcdcos-document-list .hass=${this.hass} .scope=${scope} .collection=${open}></wcdcos-document-list>`
                : html`<wcdcos-file-list .hass=${this.hass} .scope=${scope}></wcdcos-file-list>`,
            )
          : problem(error)
      }
    </div>`;
  }

  async #openScope(scope: string): Promise<void> {
    if (scope) return navigate(href("system", "data", scope));
    await ask(this, {
      title: "Open a scope",
      body: html`<label>Scope <input name="scope" required placeholder="app:garden, pipeline:p12 or process:j12" /></label>`,
      confirm: "Open",
      submit: async ({ scope = "" }) => navigate(href("system", "data", scope.trim())),
    });
    this.requestUpdate();
  }

  #newCollection(): void {
    void ask(this, {
      title: "New collection",
      body: html`<label>Name <input name="name" required /><span class="muted small">It exists once it has a document.</span></label>`,
      confirm: "Open",
      submit: async ({ name = "" }) =>
        navigate(href("system", "data", this.#scope, "documents", name.trim())),
    });
  }

  static override styles = pageStyles;
}
