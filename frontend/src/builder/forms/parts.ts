import { mdiDeleteOutline } from "@mdi/js";
import { css, html, noChange } from "lit";
import type { Hass } from "../../shared/hass";
import { iconButton, problem } from "../../shared/parts";
import { slug } from "../api";
import { freeName } from "../names";
import { startsWith } from "../yaml/values";
import type { Binding, Field } from "./fields";
import "./form";

export function form(hass: Hass, fields: Field[], binding: Binding, more = "Add an option") {
  return html`<wcdcos-builder-form .hass=${hass} .fields=${fields} .binding=${binding} .more=${more}>
  </wcdcos-builder-form>`;
}

/** The faults that none of these fields shows by itself. */
export function unplacedFaults({ faults }: Binding, fields: Field[]) {
  return faults
    .filter((fault) => !fields.some((field) => startsWith(fault.path, field.path)))
    .map((fault) => problem(fault.cause));
}

export function nameInput(
  hass: Hass,
  label: string,
  name: string,
  names: string[],
  rename: (name: string) => void,
) {
  const changed = async (event: Event) => {
    const input = event.target as HTMLInputElement;
    const others = names.filter((it) => it !== name);
    input.value = input.value.trim() ? freeName(await slug(hass, input.value), others) : name;
    if (input.value !== name) rename(input.value);
  };
  return html`<input class="grow name" aria-label=${label} title=${label} spellcheck="false"
    .value=${name} @change=${changed}>`;
}

/** One entry of a list. With `unfold` it opens, and it then stays open until the user folds it. */
export function entry(title: unknown, remove: [string, () => void], body: unknown, unfold = false) {
  return html`<div class="card folded">
    <details .open=${unfold || noChange}>
      <summary class="clip">${title}</summary>
      <div class="stack">${body}</div>
    </details>
    ${iconButton(mdiDeleteOutline, ...remove)}
  </div>`;
}

export const formStyles = css`
  .form > h4 { margin-top: 8px; font-size: 14px; color: inherit; }
  .folded { position: relative; }
  .folded summary { padding: 12px 48px 12px 12px; cursor: pointer; }
  .folded details > .stack { padding: 0 12px 12px; }
  .folded > .round { position: absolute; top: 4px; right: 4px; }
  dialog label.tick { flex-direction: row; align-items: center; gap: 8px; }
  .add { align-self: start; }
`;
