import { mdiPackageVariant, mdiPlay, mdiRefresh } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { action, call } from "../shared/api";
import { href, INTEGRATION_PAGE } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, facts, icon, iconButton, json, problem, section } from "../shared/parts";
import { permissionsInWords } from "../shared/permissions";
import { View } from "../shared/view";
import { runExport } from "./running";
import type { App, Manifest } from "./types";

function condition({ problem, workers }: App) {
  if (workers === undefined) return nothing;
  if (problem)
    return html`<span class="badge failed">${problem.blocks ? "Cannot run" : "Has a problem"}</span>`;
  return workers
    ? html`<span class="badge running">Started</span>`
    : html`<span class="badge">Idle</span>`;
}

@customElement("wcdcos-apps")
export class Apps extends View {
  @property() chosen: string | undefined;
  readonly #listed = new Live(this, ["apps", "jobs"], () => call(this.hass, "apps.list", {}));

  override render() {
    const { value, error } = this.#listed;
    const shown = value?.apps.find(({ name }) => name === this.chosen) ?? value?.apps[0];
    if (!value) return problem(error);
    if (!shown) {
      return html`<div class="card">${empty(mdiPackageVariant, "No app is open to you", "An administrator can let you run an app's exports.")}</div>`;
    }
    return html`<div class="columns menu">
      <div class="card list">
        ${value.apps.map(
          (app) => html`<div class="item">
            <a class="cover grow clip" href=${href("system", "apps", app.name)} aria-current=${app === shown}>${app.name}</a>
            ${condition(app)}
          </div>`,
        )}
        ${
          this.hass.user.is_admin
            ? html`<footer><button @click=${() => this.attempt(() => action(this.hass, "reload", {}))}>${icon(mdiRefresh)}Reload apps</button></footer>`
            : nothing
        }
      </div>
      <div class="stack">${problem(error)}${this.#app(shown)}</div>
    </div>`;
  }

  #app(app: App) {
    const { manifest } = app;
    const exports = Object.entries(app.exports);
    return html`
      <div class="card padded stack">
        <div class="row"><h2>${app.name}</h2>${condition(app)}</div>
        ${problem(app.problem?.message)}
        ${app.name === "home" ? html`<p>Owns the documents and sequences of automations. A sequence runs with the rights of whoever submitted it.</p>` : nothing}
        ${manifest?.description ? html`<p>${manifest.description}</p>` : nothing}
        ${manifest && app.name !== "home" ? this.#manifest(app, manifest) : nothing}
        ${this.#interfaces(app)}
        ${manifest ? html`<a href=${href("system", "data", `app:${app.name}`)}>Its documents and files</a>` : nothing}
      </div>
      ${
        exports.length
          ? html`<div class="card list">
              <header><h3>Exports</h3></header>
              ${exports.map(
                ([name, { kind, title, description, allow }]) => html`<div class="item">
                  <div class="grow">
                    <p>${title ?? name} <span class="muted small">${kind}${title ? ` ${name}` : ""} · for ${allow.join(", ")}</span></p>
                    <p class="muted small">${description}</p>
                  </div>
                  ${iconButton(mdiPlay, `Run ${name}`, () => this.attempt(() => runExport(this, app.name, name)))}
                </div>`,
              )}
            </div>`
          : nothing
      }`;
  }

  #manifest(app: App, manifest: Manifest) {
    const sentences = permissionsInWords(manifest);
    const unset = html`<span class="muted">Not set</span>`;
    const settings = Object.entries(manifest.settings).map(([key, { name }]) => {
      const value = app.settings?.[key];
      return [
        name ?? key,
        value == null ? unset : typeof value === "string" ? value : JSON.stringify(value),
      ];
    });
    const secrets = manifest.secrets.map((name) => [
      `Secret ${name}`,
      app.secrets_set?.includes(name) ? "Set" : unset,
    ]);
    const given = [...settings, ...secrets];
    return html`
      ${section("It may", sentences.length ? html`<ul>${sentences.map((it) => html`<li>${it}</li>`)}</ul>` : html`<p>Do nothing but compute.</p>`)}
      ${given.length ? section("Settings", html`${facts(Object.fromEntries(given))}<a href=${INTEGRATION_PAGE}>Change the settings</a>`) : nothing}
      ${manifest.requirements.length ? section("Packages", html`<code>${manifest.requirements.join("  ·  ")}</code>`) : nothing}`;
  }

  #interfaces({ functions = {} }: App) {
    const listening = Object.entries(functions).filter(
      ([, { accepts }]) => Object.keys(accepts ?? {}).length,
    );
    const described = listening.map(
      ([name, { accepts }]) =>
        html`<details><summary>${name}: ${Object.keys(accepts ?? {}).join(", ")}</summary>${json(accepts)}</details>`,
    );
    return listening.length ? section("Messages that its jobs accept", described) : nothing;
  }

  static override styles = pageStyles;
}
