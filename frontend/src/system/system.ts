import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { may } from "../shared/api";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { subpages } from "../shared/parts";
import { View } from "../shared/view";
import "./apps";
import "./audit";
import "./channels";
import "./data";
import "./groups";
import "./nodes";

@customElement("wcdcos-system")
export class System extends View {
  @property({ attribute: false }) path: string[] = [];
  readonly #readsAudit = new Live(this, [], () => may(this.hass, "audit.read"));

  override render() {
    const { hass } = this;
    const titles = {
      apps: "Apps",
      data: "Data",
      channels: "Channels",
      ...(hass.user.is_admin && { nodes: "Nodes", groups: "Groups" }),
      ...((hass.user.is_admin || this.#readsAudit.value) && { audit: "Audit" }),
    };
    const [asked = "", ...rest] = this.path;
    const page = (Object.hasOwn(titles, asked) ? asked : "apps") as keyof typeof titles;
    const pages = {
      apps: html`<wcdcos-apps .hass=${hass} .chosen=${rest[0]}></wcdcos-apps>`,
      data: html`<wcdcos-data .hass=${hass} .path=${rest}></wcdcos-data>`,
      channels: html`<wcdcos-channels .hass=${hass} .chosen=${rest[0]}></wcdcos-channels>`,
      nodes: html`<wcdcos-nodes .hass=${hass}></wcdcos-nodes>`,
      groups: html`<wcdcos-groups .hass=${hass}></wcdcos-groups>`,
      audit: html`<wcdcos-audit .hass=${hass} .jobId=${rest[0]}></wcdcos-audit>`,
    };
    return html`<div class="page stack">${subpages("system", titles, page)}${pages[page]}</div>`;
  }

  static override styles = pageStyles;
}
