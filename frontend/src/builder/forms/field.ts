import { mdiCodeBraces, mdiDotsVertical, mdiKeyOutline } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { icon, problem } from "../../shared/parts";
import { styles } from "../../shared/styles";
import { View } from "../../shared/view";
import { inBrief, isTemplate, mapping, same, startsWith, valueAt } from "../yaml/values";
import { canShow, fromSelector, isText, kindOf, toSelector, typed } from "./conversion";
import { type Binding, type Field, type Reference, type Selector, TEXT } from "./fields";
import { chooseSecret, type SecretUse } from "./secrets";

const YAML: Selector = { object: {} };

type Mode = "template" | "yaml" | undefined;

/** One value: Home Assistant's selector for it, and a menu that puts earlier results into it. */
@customElement("wcdcos-builder-field")
export class FieldEditor extends View {
  @property({ attribute: false }) field!: Field;
  @property({ attribute: false }) binding!: Binding;
  @state() private isOpen = false;
  /** Once chosen it stays, or the input would be swapped in the middle of typing. */
  @state() private mode: Mode;
  #entered: unknown;
  #caret: [number, number] | undefined;

  get #value(): unknown {
    const stored = valueAt(this.binding.data, this.field.path);
    // Selectors with rows tell them apart by identity. Given a copy, they would fold them all up.
    return same(stored, this.#entered) ? this.#entered : stored;
  }

  get #references(): Reference[] | undefined {
    return this.field.literal ? undefined : this.binding.references;
  }

  get #selector(): Selector {
    if (this.mode) return this.mode === "yaml" ? YAML : TEXT;
    return this.field.selector ?? TEXT;
  }

  /** The secret that stands for its value, if one does. */
  get #secret(): Partial<SecretUse> | undefined {
    const value = this.#value;
    if (this.field.secret === "name") return { secret: value ? String(value) : undefined };
    return this.field.secret && mapping(value).secret ? mapping(value) : undefined;
  }

  override willUpdate(): void {
    if (this.#secret) return;
    const [selector, value] = [this.#selector, this.#value];
    // An input of one line would drop the line breaks.
    const losesLines =
      isText(selector) && !selector.text?.multiline && String(value).includes("\n");
    if (losesLines || !canShow(selector, value)) this.mode = "yaml";
    else if (!isText(selector) && !this.mode && [value].flat().some(isTemplate)) {
      this.mode = isTemplate(value) && !value.includes("\n") ? "template" : "yaml";
    }
  }

  override render() {
    const { field, binding } = this;
    const selector = this.#selector;
    const isSwitch = kindOf(selector) === "boolean";
    const byDefault =
      field.default === undefined || isSwitch ? "" : `By default: ${inBrief(field.default)}.`;
    const purpose = `${this.#references ? "Pick a value for" : "Options for"} ${field.label}`;
    const secret = this.#secret;
    return html`
      <div class="line ${kindOf(selector)}">
        ${
          secret
            ? this.#secretButton(secret)
            : keyed(
                this.mode,
                html`<ha-selector
            class="grow"
            .hass=${this.hass}
            .selector=${selector}
            .value=${toSelector(selector, isSwitch ? (this.#value ?? field.default) : this.#value)}
            .label=${field.label}
            .helper=${[field.help, byDefault].join(" ").trim()}
            .required=${field.required ?? false}
            @value-changed=${this.#changed}
            @focusout=${this.#noteCaret}
          ></ha-selector>`,
              )
        }
        <button
          class="round"
          type="button"
          title=${purpose}
          aria-label=${purpose}
          aria-expanded=${this.isOpen}
          @click=${() => {
            this.isOpen = !this.isOpen;
          }}
        >
          ${icon(this.#references ? mdiCodeBraces : mdiDotsVertical)}
        </button>
      </div>
      ${this.isOpen ? this.#menu() : nothing}
      ${binding.faults.filter((it) => startsWith(it.path, field.path)).map((it) => problem(it.cause))}
    `;
  }

  #secretButton({ secret, prefix }: Partial<SecretUse>) {
    return html`<button type="button" class="grow secret" @click=${this.#chooseSecret}>
      ${icon(mdiKeyOutline)}<span class="clip">${this.field.label}: ${secret ? `${prefix ?? ""}‹${secret}›` : "choose…"}</span>
    </button>`;
  }

  async #chooseSecret(): Promise<void> {
    const { secrets } = this.binding;
    const isName = this.field.secret === "name";
    const chosen = secrets && (await chooseSecret(this, secrets, this.#secret ?? {}, !isName));
    if (chosen) this.#switch(undefined, isName ? chosen.secret : chosen);
  }

  #menu() {
    const references = this.#secret ? undefined : this.#references;
    const option = (label: string, mode: Mode, value: unknown) =>
      html`<button type="button" @click=${() => this.#switch(mode, value)}>${label}</button>`;
    const asText = typeof this.#value === "object" ? undefined : this.#value;
    return html`<div class="card menu" @keydown=${this.#closeOnEscape}>
      ${references?.length === 0 ? html`<p class="muted small">Inputs and the results of other steps show here.</p>` : nothing}
      <div class="references">
        ${references?.map(
          (it, index) => html`
            ${it.group === references[index - 1]?.group ? nothing : html`<h4>${it.group}</h4>`}
            <button type="button" aria-label="${it.group}: ${it.label}" @click=${() => this.#pick(it)}>
              ${it.label}<span class="muted small clip">${inBrief(it.sample)}</span>
            </button>
          `,
        )}
      </div>
      <div class="row wrap">
        ${references && !isText(this.#selector) ? option("Write a template", "template", asText) : nothing}
        ${this.field.secret && !this.#secret ? html`<button type="button" @click=${this.#chooseSecret}>Use a secret</button>` : nothing}
        ${this.mode === "yaml" || this.#secret ? nothing : option("Edit as YAML", "yaml", this.#value)}
        ${option("Clear", undefined, undefined)}
      </div>
    </div>`;
  }

  #changed(event: CustomEvent<{ value: unknown; isValid?: boolean }>): void {
    event.stopPropagation();
    if (event.detail.isValid === false) return;
    const value = fromSelector(this.#selector, event.detail.value);
    const takesAny = isText(this.#selector) && !isText(this.field.selector ?? YAML);
    this.#store(takesAny || this.field.isFlag ? typed(value) : value);
  }

  #store(value: unknown): void {
    this.#entered = value;
    this.binding.change(this.field.path, value ?? (this.field.essential ? "" : undefined));
  }

  #noteCaret(event: FocusEvent): void {
    const { selectionStart: start, selectionEnd: end } =
      event.composedPath()[0] as HTMLInputElement;
    this.#caret = typeof start === "number" ? [start, end ?? start] : undefined;
  }

  #pick({ expression }: Reference): void {
    const text = isText(this.#selector) ? String(this.#value ?? "") : "";
    const [start, end] = this.#caret ?? [text.length, text.length];
    const before = text.slice(0, start);
    const isInside = before.lastIndexOf("{{") > before.lastIndexOf("}}");
    const inserted = isInside ? expression : `{{ ${expression} }}`;
    this.#caret = undefined;
    this.#switch(this.mode && "template", before + inserted + text.slice(end));
  }

  #switch(mode: Mode, value: unknown): void {
    this.#store(value);
    this.#close();
    // By the next frame the new value has come down from the editor, and it decides the mode too.
    requestAnimationFrame(() => {
      this.mode = mode;
    });
  }

  #closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    this.#close();
  }

  #close(): void {
    this.isOpen = false;
    this.renderRoot.querySelector<HTMLElement>("button.round")?.focus();
  }

  static override styles = [
    styles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
      .line { display: flex; align-items: start; gap: 2px; }
      .round { margin: 10px -8px 0 0; }
      .boolean .round { margin-top: -4px; }
      .entity .round, .duration .round { margin-top: 32px; }
      .round[aria-expanded="true"] { color: var(--primary-color); }
      .secret { flex: 1; justify-content: start; min-height: 56px; border-radius: 8px; }
      .menu { padding: 8px; }
      .menu p { padding: 4px 8px; }
      .references { display: grid; grid-template-columns: minmax(0, 1fr); max-height: 260px; overflow: auto; }
      .references button {
        justify-content: space-between; gap: 16px; min-height: 32px; padding: 0 8px; white-space: nowrap;
        border-radius: 6px; font-weight: 400; color: inherit; outline-offset: -2px;
      }
      .references button:not(:hover) { background: none; }
      h4 { margin: 6px 8px 2px; font-size: 12px; font-weight: 500; color: var(--primary-color); }
      .row { margin-top: 6px; }
      .row button { min-height: 28px; padding: 0 12px; font-size: 12px; }
      .alert { padding: 6px 10px; font-size: 12px; }
    `,
  ];
}
