import {
  mdiClose,
  mdiDeleteOutline,
  mdiExport,
  mdiEyeOutline,
  mdiPackageDown,
  mdiPackageVariant,
  mdiPlay,
  mdiRefresh,
  mdiUndoVariant,
  mdiUpdate,
} from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { action, call } from "../shared/api";
import { href, INTEGRATION_PAGE } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, facts, icon, iconButton, json, problem, section } from "../shared/parts";
import { permissionsInWords } from "../shared/permissions";
import { View } from "../shared/view";
import "./app-switch";
import { askList } from "./asks";
import * as installing from "./installing";
import { type Install, listInstalls } from "./installs";
import { runExport } from "./running";
import type { App, Manifest } from "./types";

function condition({ problem, workers, switches, manifest }: App, install?: Install) {
  const badge = (tone: string, text: string) => html`<span class="badge ${tone}">${text}</span>`;
  if (install?.state === "removing") return badge("waiting", "Being removed");
  if (install?.offer) return badge("waiting", manifest ? "Update waits" : "Not accepted");
  if (install?.state === "deleted") return badge("waiting", "Folder gone");
  if (workers === undefined) return nothing;
  if (problem) return badge("failed", problem.blocks ? "Cannot run" : "Has a problem");
  if (switches?.[""] === false) return badge("", "Off");
  return workers ? badge("running", "Started") : badge("", "Idle");
}

@customElement("wcdcos-apps")
export class Apps extends View {
  @property() chosen: string | undefined;
  readonly #listed = new Live(this, ["apps", "jobs"], () => call(this.hass, "apps.list", {}));
  readonly #installs = new Live(this, ["apps"], () => listInstalls(this.hass));

  override render() {
    const { value, error } = this.#listed;
    if (!value) return problem(error);
    const installs = new Map(Object.entries(this.#installs.value ?? {}));
    const absent = [...installs]
      .filter(([, it]) => it.offer || it.state === "deleted")
      .filter(([name]) => !value.apps.some((app) => app.name === name));
    const apps: App[] = [...value.apps, ...absent.map(([name]) => ({ name, exports: {} }))];
    const shown = apps.find(({ name }) => name === this.chosen) ?? apps[0];
    if (!shown) {
      return html`<div class="card">${empty(mdiPackageVariant, "No app is open to you", "An administrator can let you run an app's exports.")}</div>`;
    }
    return html`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${apps.map(
            (app) => html`<div class="item">
              <a class="cover grow clip" href=${href("system", "apps", app.name)} aria-current=${app === shown}>${app.name}</a>
              ${condition(app, installs.get(app.name))}
            </div>`,
          )}
        </div>
        ${
          this.hass.user.is_admin
            ? html`<div class="row wrap">
                ${this.#button(mdiPackageDown, "Install an app", () => installing.install(this))}
                ${this.#button(mdiRefresh, "Reload apps", () => action(this.hass, "reload", {}))}
              </div>`
            : nothing
        }
      </div>
      <div class="stack">${problem(error)}${this.#app(shown, installs.get(shown.name))}</div>
    </div>`;
  }

  #button(path: string, label: string, start: () => Promise<unknown>) {
    return html`<button @click=${() => this.once(() => this.attempt(start))}>${icon(path)}${label}</button>`;
  }

  #notices({ name, manifest }: App, { offer, widened, state }: Install) {
    const waits = manifest
      ? "Another version waits for your acceptance. Until then, this one goes on."
      : "It has been fetched. Nothing of it runs until you accept it.";
    return html`${
      offer
        ? html`<div class="alert waiting row wrap"><p style="flex: 1 1 240px">${waits}</p>
            ${this.#button(mdiEyeOutline, "Review", () => installing.review(this, name, offer))}
            ${this.#button(mdiClose, "Discard", () => call(this.hass, "installs.discard", { app: name }))}
          </div>`
        : nothing
    }
    ${state === "deleted" ? html`<p>Its folder was deleted. Put it back, or remove what is left.</p>` : nothing}
    ${widened.length ? section("An edit has let it", html`${askList(widened, false)}<a href="/config/repairs">Confirm that in Repairs</a>`) : nothing}`;
  }

  #upkeep({ name, shipped }: App, install?: Install) {
    if (shipped || install?.state === "removing") return nothing;
    const { package: installed, previous } = install ?? {};
    // Only an administrator is told whether it is shipped, and only of an app that has a folder.
    const hasFolder = shipped === false;
    if (!hasFolder && install?.state !== "deleted") return nothing;
    return html`<div class="row wrap">
      ${hasFolder && installed?.source ? this.#button(mdiUpdate, "Update", () => installing.update(this, name, installed)) : nothing}
      ${hasFolder && previous ? this.#button(mdiUndoVariant, "Roll back", () => installing.rollBack(this, name, previous)) : nothing}
      ${hasFolder ? this.#button(mdiExport, "Export", () => installing.exportApp(this.hass, name)) : nothing}
      ${this.#button(mdiDeleteOutline, "Remove", () => installing.remove(this, name, hasFolder))}
    </div>`;
  }

  #app(app: App, install?: Install) {
    const { manifest } = app;
    const exports = Object.entries(app.exports);
    return html`
      <div class="card padded stack">
        <div class="row"><h2>${app.name}</h2><span class="muted">${manifest?.version}</span>${condition(app, install)}</div>
        ${install ? this.#notices(app, install) : nothing}
        ${problem(app.problem?.message)}
        ${app.name === "home" ? html`<p>Owns the documents and sequences of automations. A sequence runs with the rights of whoever submitted it.</p>` : nothing}
        ${manifest?.description ? html`<p>${manifest.description}</p>` : nothing}
        ${manifest && app.name !== "home" ? this.#manifest(app, manifest) : nothing}
        ${this.#interfaces(app)}
        ${manifest ? html`<a href=${href("system", "data", `app:${app.name}`)}>Its documents and files</a>` : nothing}
        ${manifest && install?.package?.source ? html`<p class="muted small">From ${install.package.source}</p>` : nothing}
        ${this.#upkeep(app, install)}
      </div>
      ${app.switches?.[""] === undefined ? nothing : html`<wcdcos-app-switch class="card padded" .hass=${this.hass} .app=${app.name}></wcdcos-app-switch>`}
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
