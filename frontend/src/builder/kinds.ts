/** The kinds of steps and tools: the loaders' tables, with the builder's words and icons. */
import { mdiPuzzleOutline } from "@mdi/js";
import { choice, count, DURATION, type Field, SWITCH, TEXT, TEXTS } from "./forms/fields";
import { LOOKS, type Look, TOOL_LOOKS } from "./looks";
import { type Format, TABLES, type Value } from "./tables";
import type { Mapping } from "./yaml/values";

export type Role = "step" | "tool";

export interface Kind extends Omit<Look, "subject" | "arguments" | "blank"> {
  about: string;
  name: string;
  group: string;
  subject: Omit<Field, "path">;
  /** What goes under `with`. */
  arguments: Field[];
  /** A new one, as it is written. */
  blank: Mapping;
}

/** The palette has an offer for each thing that these can call. */
export const CALLS = ["run", "agent", "action"];

const BY_SHAPE: Record<string, Partial<Field>> = {
  string: { selector: TEXT },
  texts: { selector: TEXTS },
  boolean: { selector: SWITCH },
  integer: { selector: count(1) },
  duration: { selector: DURATION },
  entity: { selector: { entity: {} } },
  entities: { selector: { entity: { multiple: true } } },
  object: { keyed: true },
};

const inWords = (key: string) => key.replace(/^./, (it) => it.toUpperCase()).replaceAll("_", " ");

function fieldFor(key: string, value: Value, look?: Partial<Field>): Field {
  const options = value.shape === "string" && value.enum?.map((it) => [it, inWords(String(it))]);
  return {
    path: [key],
    label: inWords(key),
    help: value.description,
    required: value.required,
    ...(options ? { selector: choice(Object.fromEntries(options)) } : BY_SHAPE[value.shape]),
    ...look,
  };
}

function kind(key: string, format: Format, look?: Look): Kind {
  return {
    title: inWords(key),
    icon: mdiPuzzleOutline,
    name: key,
    group: "Other steps",
    ...look,
    about: format.about,
    subject: fieldFor(key, format.subject, look?.subject),
    arguments: Object.entries(format.arguments).map(([name, value]) =>
      fieldFor(name, value, look?.arguments?.[name]),
    ),
    blank: { [key]: format.subject.shape === "boolean" || "", ...look?.blank },
  };
}

/** In the order of their looks. A kind that has none comes last, and still gets a form. */
function kindsOf(role: Role, looks: Record<string, Look>): Record<string, Kind> {
  return Object.fromEntries(
    Object.keys({ ...looks, ...TABLES[role] }).flatMap((key) => {
      const format = TABLES[role][key];
      return format ? [[key, kind(key, format, looks[key])]] : [];
    }),
  );
}

export const BY_ROLE = {
  step: kindsOf("step", LOOKS),
  tool: kindsOf("tool", { ...LOOKS, ...TOOL_LOOKS }),
};

/** The key that says what a step or tool does. */
export function kindKey(written: Mapping, role: Role): string | undefined {
  return Object.keys(written).find((key) => Object.hasOwn(BY_ROLE[role], key));
}

/** An agent's tools. */
export const KINDS = BY_ROLE.tool;
