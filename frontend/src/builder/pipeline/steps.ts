/** What can be done to the steps of a pipeline's file. */
import type { XYPosition } from "@xyflow/system";
import { freeName } from "../names";
import type { Edit } from "../yaml/edit";
import { isTemplate, listed, type Mapping, mapping } from "../yaml/values";

export type Positions = Record<string, XYPosition>;

const CODE = /\{\{[\s\S]*?\}\}|\{%[\s\S]*?%\}/g;
/** A quoted text, which is passed over, or a field of one of the variables. */
const MENTION = /'[^']*'|"[^"]*"|(?<![\w.])(steps|errors|inputs)(?:\.(\w+)|\[['"](\w+)['"]\])/g;

export function stepsOf(data: Mapping): Record<string, Mapping> {
  return Object.fromEntries(
    Object.entries(mapping(data.steps)).map(([name, it]) => [name, mapping(it)]),
  );
}

function templatesIn(value: unknown): string[] {
  if (typeof value === "object" && value) return Object.values(value).flatMap(templatesIn);
  return isTemplate(value) ? [value] : [];
}

/** The steps whose results or errors a step's templates read. */
export function stepsRead({ description: _, ...step }: Mapping): string[] {
  return templatesIn(step)
    .flatMap((text) => text.match(CODE) ?? [])
    .flatMap((code) => [...code.matchAll(MENTION)])
    .flatMap(([, variable, field, key]) => (variable === "inputs" ? [] : (field ?? key ?? [])));
}

export function stepsBefore(step: Mapping): string[] {
  return [...new Set([...listed(step.after).map(String), ...stepsRead(step)])];
}

/** A step and all that wait for it, however indirectly. Reading one of them would make a cycle. */
export function stepAndFollowers(data: Mapping, name: string): Set<string> {
  const waits = Object.entries(stepsOf(data)).map(([it, step]) => [it, stepsBefore(step)] as const);
  const found = new Set([name]);
  for (const current of found) {
    for (const [other, before] of waits) if (before.includes(current)) found.add(other);
  }
  return found;
}

function renamedIn(text: string, variables: string[], names: Map<string, string>): string {
  return text.replace(CODE, (code) =>
    code.replace(MENTION, (all, variable, field, key) => {
      const name = variables.includes(variable) && names.get(field ?? key);
      return name ? `${variable}.${name}` : all;
    }),
  );
}

/** Replace names in each `after`. A name that becomes `undefined` is dropped. */
function replaceAfter(
  edit: Edit,
  change: (name: string, step: string) => string | undefined,
): void {
  for (const [name, step] of Object.entries(stepsOf(mapping(edit.get([]))))) {
    const before = listed(step.after);
    const after = before.flatMap((it) => change(String(it), name) ?? []);
    const value = Array.isArray(step.after) && after.length ? after : after[0];
    if (String(before) !== String(after)) edit.set(["steps", name, "after"], value);
  }
}

export function place(edit: Edit, positions: Positions): void {
  const layout = mapping(edit.get(["layout"]));
  for (const [name, { x, y }] of Object.entries(positions)) {
    const old = mapping(layout[name]);
    if (old.x !== x || old.y !== y) edit.set(["layout", name], { x, y }, true);
  }
}

export function connect(edit: Edit, from: string, to: string): void {
  const path = ["steps", to, "after"];
  if (listed(edit.get(path)).length) edit.append(path, from);
  else edit.set(path, from);
}

export function disconnect(edit: Edit, from: string, to: string): void {
  replaceAfter(edit, (name, step) => (step === to && name === from ? undefined : name));
}

/** Templates that read a removed step stay, and show as errors. */
export function removeSteps(edit: Edit, names: string[]): void {
  for (const name of names) {
    edit.set(["steps", name], undefined);
    edit.prune(["layout", name]);
  }
  replaceAfter(edit, (name) => (names.includes(name) ? undefined : name));
}

export function renameStep(edit: Edit, from: string, to: string): void {
  edit.rename(["steps", from], to);
  edit.set(["layout", to], undefined);
  edit.rename(["layout", from], to);
  replaceAfter(edit, (name) => (name === from ? to : name));
  edit.rewrite((text) => renamedIn(text, ["steps", "errors"], new Map([[from, to]])));
}

export function renameInput(edit: Edit, from: string, to: string): void {
  edit.rename(["inputs", from], to);
  edit.rewrite((text) => renamedIn(text, ["inputs"], new Map([[from, to]])));
}

/** Add steps under names that are free, still referring to each other. Gives each one's name. */
export function addSteps(edit: Edit, steps: Record<string, Mapping>): Map<string, string> {
  const taken = Object.keys(mapping(edit.get(["steps"])));
  const names = new Map<string, string>();
  for (const wish of Object.keys(steps))
    names.set(wish, freeName(wish, [...taken, ...names.values()]));
  for (const [wish, step] of Object.entries(steps)) {
    const copy = JSON.parse(JSON.stringify(step), (_, it) =>
      typeof it === "string" ? renamedIn(it, ["steps", "errors"], names) : it,
    );
    const after = listed(step.after)
      .map((it) => names.get(String(it)) ?? String(it))
      .filter((it) => [...taken, ...names.values()].includes(it));
    edit.set(["steps", names.get(wish) ?? wish], { ...copy, after: after[1] ? after : after[0] });
  }
  return names;
}
