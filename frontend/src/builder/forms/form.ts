import { mdiClose } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { iconButton } from "../../shared/parts";
import { styles } from "../../shared/styles";
import { View } from "../../shared/view";
import { isMapping, mapping, startsWith, valueAt } from "../yaml/values";
import "./condition";
import "./field";
import type { Binding, Field } from "./fields";

const idOf = (field: Field) => JSON.stringify(field.path);

/** The fields that matter, and a menu of the others. */
@customElement("wcdcos-builder-form")
export class Form extends View {
  @property({ attribute: false }) fields: Field[] = [];
  @property({ attribute: false }) binding!: Binding;
  /** The label of the menu. */
  @property() more = "";
  /** A field that has been shown stays, even while it is empty. */
  @state() private shown = new Set<string>();

  override willUpdate(): void {
    for (const field of this.fields) {
      const isSet = !field.isFolded && valueAt(this.binding.data, field.path) != null;
      const isFaulty = this.binding.faults.some((it) => startsWith(it.path, field.path));
      if (field.required || field.common || isSet || isFaulty) this.shown.add(idOf(field));
    }
  }

  override render() {
    const others = this.fields.filter((it) => !this.shown.has(idOf(it)));
    return html`
      ${repeat(
        this.fields.filter((it) => !others.includes(it)),
        idOf,
        (field) => (field.keyed ? this.#keyed(field) : this.#field(field)),
      )}
      ${
        others.length
          ? html`<select aria-label=${this.more} @change=${this.#show}>
              <option value="">${this.more}…</option>
              ${others.map((it) => html`<option value=${idOf(it)}>${it.label}</option>`)}
            </select>`
          : nothing
      }
    `;
  }

  #field(field: Field) {
    if (field.test)
      return html`<wcdcos-builder-condition .hass=${this.hass} .field=${field} .binding=${this.binding}>
      </wcdcos-builder-condition>`;
    return html`<wcdcos-builder-field class="grow" .hass=${this.hass} .field=${field} .binding=${this.binding}>
    </wcdcos-builder-field>`;
  }

  #keyed(field: Field) {
    const value = valueAt(this.binding.data, field.path) ?? {};
    const entry = (key: string) => {
      const { selector, literal, secret } = field;
      const path = [...field.path, key];
      return html`<div class="entry">
        ${this.#field({ path, label: key, selector, literal, secret, essential: true })}
        ${iconButton(mdiClose, `Remove ${key}`, () => this.binding.change(path, undefined))}
      </div>`;
    };
    const keys = Object.keys(mapping(value));
    const adder = html`<form class="row" @submit=${(event: SubmitEvent) => this.#addKey(event, field)}>
      <input class="grow" name="key" required placeholder="Name" aria-label="New name in ${field.label}">
      <button>Add</button>
    </form>`;
    return html`<fieldset class="stack">
      <legend>${field.label}${field.required ? "*" : ""}</legend>
      ${field.help ? html`<p class="muted small">${field.help}</p>` : nothing}
      ${repeat(keys, (key) => key, entry)}
      ${isMapping(value) ? adder : nothing}
      ${keys.length || (field.path.length === 1 && field.path[0] === "with") ? nothing : this.#field({ path: field.path, label: "Or as a whole", literal: field.literal })}
    </fieldset>`;
  }

  #addKey(event: SubmitEvent, field: Field): void {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const key = String(new FormData(form).get("key")).trim();
    const taken = Object.hasOwn(mapping(valueAt(this.binding.data, field.path)), key);
    if (key && !taken) this.binding.change([...field.path, key], "");
    form.reset();
  }

  #show(event: Event): void {
    const menu = event.target as HTMLSelectElement;
    this.shown = new Set([...this.shown, menu.value]);
    menu.value = "";
  }

  static override styles = [
    styles,
    css`
      :host { display: flex; flex-direction: column; gap: 12px; }
      select { color: var(--secondary-text-color); }
      fieldset { margin: 0; padding: 8px 12px 12px; border: var(--line); border-radius: 8px; }
      legend { padding: 0 4px; }
      .entry { display: flex; align-items: start; gap: 4px; }
      .entry .round { margin: 10px -8px 0 0; }
    `,
  ];
}
