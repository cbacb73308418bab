import type { Fault } from "../api";
import { type Mapping, mapping, type Path, same, valueAt } from "../yaml/values";

/** One of Home Assistant's selectors, such as `{number: {min: 1}}`. */
export type Selector = Record<string, Mapping>;

export type Test = "compare" | "home" | "template";

export interface Field {
  path: Path;
  label: string;
  help?: string;
  /** Without one, the field takes any value. */
  selector?: Selector;
  required?: boolean;
  /** Shown although it is neither required nor filled in. */
  common?: boolean;
  /** Not shown just because it is filled in, as something else shows its value. */
  isFolded?: boolean;
  /** It takes no template. */
  literal?: boolean;
  /** Its key stays when it is emptied. */
  essential?: boolean;
  /** A mapping whose keys the user chooses. Each value is a field with this one's selector. */
  keyed?: boolean;
  /** Its choices "true" and "false" stand for the values, not the words. */
  isFlag?: boolean;
  /** It gives a yes or a no: by a comparison or a template, or by Home Assistant's conditions. */
  test?: Test[];
  /** What goes when it is removed, if that is more than its own key. */
  clears?: Path;
  /** It may be `{secret: name}`, or it is only ever a secret's `name`. */
  secret?: "value" | "name";
  /** It names a field of the items of the step's list. */
  ofItems?: boolean;
  /** What applies while it is empty. */
  default?: unknown;
}

/** Something that a template can read. */
export interface Reference {
  group: string;
  label: string;
  expression: string;
  /** Its value in the last run. */
  sample?: unknown;
}

/** An app's secrets: the `names` that it lists, and those that are `set`. */
export interface Secrets {
  app: string;
  names: string[];
  set: string[];
}

/** What the fields of a form read from and write to. */
export interface Binding {
  data: Mapping;
  faults: Fault[];
  references?: Reference[];
  secrets?: Secrets;
  /** With `undefined`, remove the value. */
  change(path: Path, value: unknown): void;
}

export const TEXT: Selector = { text: {} };
export const LONG_TEXT: Selector = { text: { multiline: true } };
export const TEXTS: Selector = { text: { multiple: true } };
export const SWITCH: Selector = { boolean: {} };
export const DURATION: Selector = { duration: {} };

/** A selector as a file has it, where `label:` stands for `label: {}`. */
export function selectorIn(written: unknown): Selector | undefined {
  const [kind, options] = Object.entries(mapping(written))[0] ?? [];
  return kind ? { [kind]: mapping(options) } : undefined;
}

export function count(min: number): Selector {
  return { number: { min, mode: "box" } };
}

export function choice(options: Record<string, string>): Selector {
  const listed = Object.entries(options).map(([value, label]) => ({ value, label }));
  return { select: { mode: "dropdown", options: listed } };
}

export function under(start: Path, fields: Field[]): Field[] {
  return fields.map((field) => ({ ...field, path: [...start, ...field.path] }));
}

/** Add a field for each key at `path` that was written by hand and has none. */
export function withStrays(fields: Field[], data: unknown, path: Path): Field[] {
  const strays = Object.keys(mapping(valueAt(data, path)))
    .map((key) => ({ path: [...path, key], label: key }))
    .filter((stray) => !fields.some((field) => same(field.path, stray.path)));
  return [...fields, ...strays];
}

/** The fields of a pipeline's `inputs`. */
export function declaredFields(declared: unknown): Field[] {
  return Object.entries(mapping(declared)).map(([key, written]) => {
    const it = mapping(written) as Partial<Field> & { name?: string; description?: string };
    return {
      path: [key],
      label: it.name ?? key,
      help: it.description,
      selector: selectorIn(it.selector),
      required: it.default === undefined && it.required !== false,
      default: it.default,
      common: true,
    };
  });
}
