import { css, html, LitElement } from "lit";
import { customElement, property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import type { Hass } from "../shared/hass";
import "./agent/agent-editor";
import "./library";
import "./pipeline/pipeline-editor";

/** The builder's tab: the list, or the editor of the file that the address names. */
@customElement("wcdcos-builder")
export class Builder extends LitElement {
  /** Every new one is handed on, since the editors need the latest actions and translations. */
  @property({ attribute: false }) hass!: Hass;
  /** Nothing, or an app, `pipelines` or `agents`, and a file's name. */
  @property({ attribute: false }) path: string[] = [];

  override render() {
    const [app, folder, name] = this.path;
    if (!name) return html`<wcdcos-builder-library .hass=${this.hass}></wcdcos-builder-library>`;
    const place = { app, file: `${folder}/${name}` };
    return keyed(
      String(this.path),
      folder === "agents"
        ? html`<wcdcos-builder-agent .hass=${this.hass} .place=${guard([], () => place)}></wcdcos-builder-agent>`
        : html`<wcdcos-builder-pipeline .hass=${this.hass} .place=${guard([], () => place)}></wcdcos-builder-pipeline>`,
    );
  }

  static override styles = css`:host { display: block; height: 100%; }`;
}
