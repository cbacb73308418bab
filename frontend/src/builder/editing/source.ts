import { css, html } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { pageStyles } from "../../shared/layout";
import { chip, problem } from "../../shared/parts";
import { View } from "../../shared/view";
import { type Fault, MANIFEST, type Texts } from "../api";
import type { Draft } from "./draft";

/** A draft's two files as text. */
@customElement("wcdcos-builder-source")
export class SourceEditor extends View {
  @property({ attribute: false, hasChanged: () => true }) draft!: Draft;
  @property({ attribute: false }) faults: Fault[] = [];
  @state() private shown: keyof Texts = "definition";

  override render() {
    const { draft, shown: part } = this;
    const tab = (it: keyof Texts, file: string) =>
      chip(file, it === part, () => {
        this.shown = it;
      });
    const changed = (event: CustomEvent<{ value: string }>) =>
      draft.setText(part, event.detail.value, part);
    // Home Assistant loads its code editor only along with a selector that uses it.
    return html`
      <ha-selector hidden .hass=${this.hass} .selector=${LOADER}></ha-selector>
      <div class="row wrap">${tab("definition", draft.place.file)}${tab("manifest", MANIFEST)}</div>
      ${this.faults.map((it) => problem(`${it.file}${it.line ? `, line ${it.line}` : ""}: ${it.cause}`))}
      ${keyed(
        part,
        html`<ha-code-editor mode="yaml" dir="ltr" .hass=${this.hass} .value=${draft.texts[part]}
          @value-changed=${changed}></ha-code-editor>`,
      )}
    `;
  }

  static override styles = [
    pageStyles,
    css`
      :host { display: flex; flex-direction: column; gap: 12px; padding: 16px; overflow: auto; }
      [hidden] { display: none; }
    `,
  ];
}

const LOADER = { object: {} };
