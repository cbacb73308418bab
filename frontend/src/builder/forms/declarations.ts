import { html } from "lit";
import type { Hass } from "../../shared/hass";
import { freeName } from "../names";
import { mapping, startsWith, valueAt } from "../yaml/values";
import { type Binding, type Field, SWITCH, selectorIn, TEXT, under } from "./fields";
import { entry, form, nameInput } from "./parts";

/** Edits a pipeline's `inputs` or an agent's `output`, which are written alike. */
export function declarations(
  hass: Hass,
  binding: Binding,
  key: "inputs" | "output",
  rename: (from: string, to: string) => void,
) {
  const names = Object.keys(mapping(binding.data[key]));
  const noun = key === "inputs" ? "input" : "field";
  const declaration = (name: string) => {
    const selector = selectorIn(valueAt(binding.data, [key, name, "selector"]));
    const fields: Field[] = [
      { path: ["selector"], label: "Kind of value", selector: { selector: {} }, common: true },
      { path: ["name"], label: "Label", selector: TEXT },
      { path: ["description"], label: "Description", selector: TEXT },
      { path: ["default"], label: "Default", selector },
      { path: ["required"], label: "Required", selector: SWITCH, default: true },
    ];
    const body = [
      nameInput(hass, `Name of the ${noun}`, name, names, (to) => rename(name, to)),
      form(hass, under([key, name], fields), { ...binding, references: undefined }),
    ];
    const remove = () => binding.change([key, name], undefined);
    const needsWork =
      name.startsWith(noun) || binding.faults.some((it) => startsWith(it.path, [key, name]));
    return entry(name, [`Remove the ${noun} ${name}`, remove], body, needsWork);
  };
  const add = () => binding.change([key, freeName(noun, names)], { selector: TEXT });
  return html`
    ${names.map(declaration)}
    <button class="add" @click=${add}>Add ${key === "inputs" ? "an input" : "a field"}</button>
  `;
}
