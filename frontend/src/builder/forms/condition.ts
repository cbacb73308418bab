import { mdiClose } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { pageStyles } from "../../shared/layout";
import { chip, choice, iconButton, problem } from "../../shared/parts";
import { View } from "../../shared/view";
import { inBrief, isMapping, listed, same, startsWith, valueAt } from "../yaml/values";
import { type Comparison, comparison, comparisonIn, TESTS, takesValue } from "./comparisons";
import "./field";
import type { Binding, Field, Test } from "./fields";

const TITLES: Record<Test, string> = {
  compare: "Compare",
  home: "Home Assistant",
  template: "Template",
};
const BLANK: Comparison = { left: "", test: "is not empty" };
const CONDITIONS = { condition: {} };

/** A yes or a no: a comparison made by choosing, Home Assistant's conditions, or a template. */
@customElement("wcdcos-builder-condition")
export class ConditionEditor extends View {
  @property({ attribute: false }) field!: Field;
  @property({ attribute: false }) binding!: Binding;
  @state() private mode: Test | undefined;
  /** The file has no way to hold a comparison that is half made. */
  @state() private parts = BLANK;
  #entered: unknown = Symbol();
  /** What each mode held, so that a look at another loses nothing. */
  readonly #held: Partial<Record<Test, unknown>> = {};

  get #value(): unknown {
    return valueAt(this.binding.data, this.field.path) ?? "";
  }

  override willUpdate(changed: Map<string, unknown>): void {
    const value = this.#value;
    if (!changed.has("binding") || same(value, this.#entered)) return;
    this.#entered = value;
    const parts = comparisonIn(value);
    this.parts = parts ?? BLANK;
    if (value === "")
      this.mode ??= this.binding.references?.length ? "compare" : this.field.test?.[1];
    else this.mode = typeof value === "object" ? "home" : parts ? "compare" : "template";
  }

  override render() {
    const { field, binding, mode } = this;
    const remove = () => binding.change(field.clears ?? field.path, undefined);
    const isSet = valueAt(binding.data, field.path) !== undefined;
    const faults = binding.faults.filter((it) => startsWith(it.path, field.path));
    return html`<fieldset class="stack">
      <legend>${field.label}</legend>
      <div class="row modes">
        ${field.test?.map((it) => chip(TITLES[it], it === mode, () => this.#switch(it)))}
        <span class="grow"></span>
        ${field.essential || !isSet ? nothing : iconButton(mdiClose, `Remove ${field.label}`, remove)}
      </div>
      ${keyed(mode, mode === "compare" ? this.#comparison() : mode === "home" ? this.#home() : this.#template())}
      ${field.help ? html`<p class="muted small">${field.help}</p>` : nothing}
      ${faults.map((it) => problem(it.cause))}
    </fieldset>`;
  }

  #comparison() {
    const { left, test, right } = this.parts;
    const references = this.binding.references ?? [];
    const change = (parts: Partial<Comparison>) => {
      this.parts = { ...this.parts, ...parts };
      this.#store(comparison(this.parts));
    };
    const option = (value: string, title: string) =>
      html`<option value=${value} .selected=${live(value === left)}>${title}</option>`;
    const group = (name: string) => html`<optgroup label=${name}>
      ${references
        .filter((it) => it.group === name)
        .map((it) =>
          option(
            it.expression,
            `${name}: ${it.label}${it.sample === undefined || typeof it.sample === "object" ? "" : ` (${inBrief(it.sample).slice(0, 30)})`}`,
          ),
        )}
    </optgroup>`;
    const lacksNumber = left && right != null && !comparison(this.parts);
    return html`
      <select aria-label="Value to test" @change=${(event: Event) => change({ left: (event.target as HTMLSelectElement).value })}>
        ${references.some((it) => it.expression === left) ? nothing : option(left, left || "Choose a value…")}
        ${[...new Set(references.map((it) => it.group))].map(group)}
      </select>
      ${choice(
        "Test",
        TESTS.map((it) => [it, it]),
        test,
        (it) => change({ test: it }),
      )}
      ${takesValue(test) ? this.#input("Compared with", right, (it) => change({ right: it })) : nothing}
      ${problem(lacksNumber ? "This test takes a number, written like 20.5." : undefined)}
    `;
  }

  #home() {
    const changed = (event: CustomEvent<{ value: unknown[] }>) => {
      event.stopPropagation();
      this.#store(event.detail.value.length ? event.detail.value : "");
    };
    // Given a copy of its own value, the editor would fold up its rows.
    const value = this.#entered;
    const conditions = Array.isArray(value) || isMapping(value) ? listed(value) : [];
    return html`<ha-selector .hass=${this.hass} .selector=${CONDITIONS} .value=${conditions}
      @value-changed=${changed}></ha-selector>`;
  }

  #template() {
    return this.#input("Template", this.#value, (it) => this.#store(it ?? ""));
  }

  #input(label: string, value: unknown, change: (value: unknown) => void) {
    const { references } = this.binding;
    const binding: Binding = {
      data: { value },
      faults: [],
      references,
      change: (_, it) => change(it),
    };
    return html`<wcdcos-builder-field .hass=${this.hass} .field=${{ path: ["value"], label }} .binding=${binding}>
    </wcdcos-builder-field>`;
  }

  #switch(mode: Test): void {
    if (mode === this.mode) return;
    const [was, value] = [this.mode, this.#value];
    if (was) this.#held[was] = value;
    this.mode = mode;
    if (mode === "compare") this.parts = comparisonIn(value) ?? this.parts;
    const carried = was === "compare" && mode === "template" && value;
    const next = mode === "compare" ? comparison(this.parts) : carried || (this.#held[mode] ?? "");
    if (!same(next, value)) this.#store(next);
  }

  #store(value: unknown): void {
    this.#entered = value;
    this.binding.change(this.field.path, value);
  }

  static override styles = [
    pageStyles,
    css`
      :host { container-type: normal; }
      fieldset { margin: 0; padding: 8px 12px 12px; border: var(--line); border-radius: 8px; }
      legend { padding: 0 4px; }
      .modes { gap: 4px; }
      .chip { padding: 0 8px; font-size: 12px; }
      .modes .round { width: 28px; margin-right: -8px; }
      .alert { padding: 6px 10px; font-size: 12px; }
    `,
  ];
}
