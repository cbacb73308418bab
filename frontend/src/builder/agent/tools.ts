import { mdiHelp } from "@mdi/js";
import { html } from "lit";
import type { Hass } from "../../shared/hass";
import { icon } from "../../shared/parts";
import type { Catalog } from "../catalog";
import { type Binding, choice, type Field, TEXT } from "../forms/fields";
import { entry, form, unplacedFaults } from "../forms/parts";
import { KINDS, kindKey } from "../kinds";
import { inBrief, listed, type Mapping } from "../yaml/values";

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

/** Without one of these keys a tool may use everything, so an emptied list stays in the file. */
const NARROWING = ["entities", "only"];

function keepingEmptyLists(binding: Binding): Binding {
  const change: Binding["change"] = (path, value) => {
    const narrows = path.length === 1 && NARROWING.includes(String(path[0]));
    binding.change(path, value ?? (narrows ? [] : undefined));
  };
  return { ...binding, change };
}

/** A new tool, which acts on no entity until some are chosen. */
export function newTool(catalog: Catalog, written: Mapping): Mapping {
  const hasTarget = catalog.fields(written, "tool").some((it) => it.path[1] === "entity_id");
  return written.action && hasTarget ? { ...written, entities: [] } : written;
}

function reachOf(tool: Mapping): string | undefined {
  if (!("entities" in tool)) return "Any that the app may act on, until you choose some.";
  return listed(tool.entities).length ? undefined : "None, until you choose some.";
}

export function toolForm(
  hass: Hass,
  catalog: Catalog,
  outer: Binding,
  remove: () => void,
  isNew: boolean,
) {
  const binding = keepingEmptyLists(outer);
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
            help: reachOf(tool),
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
