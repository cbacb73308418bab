import { mdiHelp } from "@mdi/js";
import { html } from "lit";
import type { Hass } from "../../shared/hass";
import { icon } from "../../shared/parts";
import type { Catalog } from "../catalog";
import { type Binding, choice, type Field, TEXT } from "../forms/fields";
import { entry, form, unplacedFaults } from "../forms/parts";
import { KINDS, kindKey } from "../kinds";
import { inBrief, listed } from "../yaml/values";

const OPTIONS: Field[] = [
  {
    path: ["confirm"],
    label: "Ask a person before each call",
    help: "By default, only before actions that unlock, open, disarm or hand on control.",
    // A switch that is off would not tell the default from "never".
    selector: choice({ true: "Always", false: "Never" }),
    isFlag: true,
    common: true,
  },
  { path: ["name"], label: "Name for the model", selector: TEXT },
  { path: ["description"], label: "Description for the model", selector: TEXT },
];

export function toolForm(
  hass: Hass,
  catalog: Catalog,
  binding: Binding,
  remove: () => void,
  isNew: boolean,
) {
  const tool = binding.data;
  const key = kindKey(tool, "tool") ?? "";
  const [subject, ...given] = catalog.fields(tool, "tool");
  const selector = given.find((it) => it.path[1] === "entity_id")?.selector;
  const entities: Field[] =
    key === "action"
      ? [
          {
            path: ["entities"],
            label: "Entities that it may act on",
            selector,
            common: Boolean(selector),
          },
        ]
      : [];
  const own = [...(subject ? [subject] : []), ...entities, ...OPTIONS];
  const fixed = given.map((it) => ({ ...it, required: false, common: false }));
  const title = listed(tool.name ?? tool[key])
    .map(inBrief)
    .join(", ");
  return entry(
    html`${icon(KINDS[key]?.icon ?? mdiHelp)} ${title} <span class="muted small">${KINDS[key]?.title}</span>`,
    [`Remove the tool ${title}`, remove],
    [
      unplacedFaults(binding, [...own, ...fixed]),
      form(hass, own, binding),
      form(hass, fixed, binding, "Fix an argument, so that the model cannot choose it"),
    ],
    isNew || binding.faults.length > 0,
  );
}
