import { mdiHelp } from "@mdi/js";
import { html } from "lit";
import type { Hass } from "../../shared/hass";
import { icon } from "../../shared/parts";
import type { Catalog } from "../catalog";
import { type Binding, choice, DURATION, type Field, SWITCH, TEXT, TEXTS } from "../forms/fields";
import { entry, form, unplacedFaults } from "../forms/parts";
import { KINDS, kindKey } from "../kinds";
import { inBrief, listed, type Mapping, mapping } from "../yaml/values";

/** One of Home Assistant's LLM APIs. */
export interface Api {
  id: string;
  name: string;
}

const ASKS_BY_DEFAULT: Record<string, string> = {
  action: "By default, only before actions that unlock, open, disarm or hand on control.",
  api: "By default, before each tool that is not read-only.",
};
const NAMING: Field[] = [
  { path: ["name"], label: "Name for the model", selector: TEXT },
  { path: ["description"], label: "Description for the model", selector: TEXT },
];
/** No key of the file: it stands for the absence of a list. */
const ALL = "all";

function confirmField(key: string): Field {
  return {
    path: ["confirm"],
    label: "Ask a person before each call",
    help: ASKS_BY_DEFAULT[key] ?? "By default, never.",
    // A switch that is off would not tell the default from "never".
    selector: choice({ true: "Always", false: "Never" }),
    isFlag: true,
    common: key !== "ask_user",
  };
}

/** A tool that may be listed by its bare name, as a mapping. */
export function spelledOut(tool: unknown): Mapping {
  return typeof tool === "string" ? { [tool]: true } : mapping(tool);
}

/** Without one of these keys a tool may use everything, so an emptied list stays in the file. */
const NARROWING = ["entities", "only"];

function keepingEmptyLists(binding: Binding, key: string): Binding {
  const change: Binding["change"] = (path, value) => {
    const name = path.length === 1 ? String(path[0]) : "";
    if (name !== ALL) binding.change(path, value ?? (NARROWING.includes(name) ? [] : undefined));
    else if (key === "api") binding.change(["only"], value ? undefined : []);
    else binding.change([key], value ? true : "");
  };
  const all = key === "api" ? !("only" in binding.data) : binding.data[key] === true;
  return { ...binding, data: { ...binding.data, [ALL]: all }, change };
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

/** The fields that say what a tool may reach. */
function reachFields(key: string, tool: Mapping, [subject, ...given]: Field[], apis: Api[]) {
  const all = (label: string): Field => ({ path: [ALL], label, selector: SWITCH, common: true });
  const selector = given.find((it) => it.path[1] === "entity_id")?.selector;
  const options = apis.map(({ id, name }) => ({ value: id, label: name }));
  if (!apis.some(({ id }) => id === tool.api)) {
    options.push({ value: String(tool.api), label: String(tool.api) });
  }
  const fields: Record<string, (Field | undefined | false)[]> = {
    action: [
      subject,
      {
        path: ["entities"],
        label: "Entities that it may act on",
        help: reachOf(tool),
        selector,
        common: Boolean(selector),
      },
    ],
    api: [
      subject && { ...subject, selector: { select: { mode: "dropdown", options } } },
      all("All of its tools"),
      !tool[ALL] && {
        path: ["only"],
        label: "Tool",
        help: "By name, such as HassTurnOn or HassList*. It may use no other.",
        selector: TEXTS,
        common: true,
      },
    ],
    files: [
      all("All of the app's files"),
      !tool[ALL] && subject,
      { path: ["write"], label: "It may write text files too", selector: SWITCH, common: true },
    ],
    ask_user: [
      {
        path: ["timeout"],
        label: "Time to answer",
        selector: DURATION,
        default: "a week",
        common: true,
      },
    ],
    schedule: [],
  };
  return (fields[key] ?? [subject]).filter((it): it is Field => Boolean(it));
}

export function toolForm(
  hass: Hass,
  catalog: Catalog,
  apis: Api[],
  outer: Binding,
  remove: () => void,
  isNew: boolean,
) {
  const key = kindKey(outer.data, "tool") ?? "";
  const binding = keepingEmptyLists(outer, key);
  const tool = binding.data;
  const fields = catalog.fields(outer.data, "tool");
  const given = fields.slice(1);
  const naming = key === "api" ? [] : NAMING;
  const own = [...reachFields(key, tool, fields, apis), confirmField(key), ...naming];
  const fixed = given.map((it) => ({ ...it, required: false, common: false }));
  const subject = apis.find(({ id }) => id === tool.api)?.name ?? tool[key];
  const title = listed(tool.name ?? (subject === true || subject === null ? key : subject))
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
