import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { View } from "../../shared/view";
import { declaredFields } from "../forms/fields";
import { form } from "../forms/parts";
import type { Mapping, Path } from "../yaml/values";

/** Asks for the inputs of a run. */
@customElement("wcdcos-builder-inputs")
export class Inputs extends View {
  @property({ attribute: false }) declared: Mapping = {};
  @property({ attribute: false }) values: Mapping = {};

  override willUpdate(): void {
    // A switch that was never touched looks off, so it is off.
    for (const { path, selector, required } of declaredFields(this.declared)) {
      if (required && selector?.boolean !== undefined) this.values[String(path)] ??= false;
    }
  }

  override render() {
    const change = (path: Path, value: unknown) => {
      this.values = { ...this.values, [String(path)]: value };
    };
    return html`${form(this.hass, declaredFields(this.declared), { data: this.values, faults: [], change })}`;
  }
}
