/** What can be done to the steps of a pipeline's file. */
import type { XYPosition } from "@xyflow/system";
import { freeName } from "../names";
import type { Edit } from "../yaml/edit";
import { isTemplate, listed, type Mapping, mapping, same } from "../yaml/values";

/** The keys that name a way to a step: on an end or a yes, and on a no. */
const WAYS = ["after", "else"] as const;

export type Way = (typeof WAYS)[number];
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
export function stepsRead({ description: _, python: __, ...step }: Mapping): string[] {
  return templatesIn(step)
    .flatMap((text) => text.match(CODE) ?? [])
    .flatMap((code) => [...code.matchAll(MENTION)])
    .flatMap(([, variable, field, key]) => (variable === "inputs" ? [] : (field ?? key ?? [])));
}

export function stepsBefore(step: Mapping): string[] {
  return [
    ...new Set([...WAYS.flatMap((way) => listed(step[way]).map(String)), ...stepsRead(step)]),
  ];
}

export function hasTwoExits(step: Mapping | undefined): boolean {
  return step?.condition !== undefined || step?.confirm !== undefined;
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

/** Replace names in each `after` and `else`. A name that becomes `undefined` is dropped. */
function replaceWays(
  edit: Edit,
  change: (name: string, step: string, way: Way) => string | undefined,
): void {
  for (const [name, step] of Object.entries(stepsOf(mapping(edit.get([]))))) {
    for (const way of WAYS) {
      const before = listed(step[way]);
      const after = before.flatMap((it) => change(String(it), name, way) ?? []);
      const value = Array.isArray(step[way]) && after.length ? after : after[0];
      if (String(before) !== String(after)) edit.set(["steps", name, way], value);
    }
  }
}

export function place(edit: Edit, positions: Positions): void {
  const layout = mapping(edit.get(["layout"]));
  for (const [name, { x, y }] of Object.entries(positions)) {
    const old = mapping(layout[name]);
    if (old.x !== x || old.y !== y) edit.set(["layout", name], { x, y }, true);
  }
}

export function connect(edit: Edit, from: string, to: string, way: Way = "after"): void {
  const path = ["steps", to, way];
  if (listed(edit.get(path)).length) edit.append(path, from);
  else edit.set(path, from);
}

/** Any one way runs a step, so a way from above a condition would pass the condition by. */
export function connectToExit(edit: Edit, from: string, to: string, way: Way): void {
  const data = mapping(edit.get([]));
  const isAbove = (name: string) => name !== from && stepAndFollowers(data, name).has(from);
  replaceWays(edit, (name, step) =>
    step === to && isAbove(name) && !hasTwoExits(stepsOf(data)[name]) ? undefined : name,
  );
  connect(edit, from, to, way);
}

export function disconnect(edit: Edit, from: string, to: string, way: Way): void {
  replaceWays(edit, (...it) => (same(it, [from, to, way]) ? undefined : it[0]));
}

/** `only_new` remembers under the names of its pipeline and itself. Keep that past a renaming. */
export function keepMemories(edit: Edit, pipeline: string, only?: string): void {
  for (const [name, step] of Object.entries(stepsOf(mapping(edit.get([]))))) {
    if (step.only_new !== undefined && !memoryOf(step) && name === (only ?? name))
      edit.set(["steps", name, "with", "memory"], `${pipeline}.${name}`);
  }
}

const memoryOf = (step: Mapping) => step.only_new !== undefined && mapping(step.with).memory;

/** The names that a new step cannot have. Under a renamed one's, it would share its memory. */
export function takenNames(steps: Record<string, Mapping>, except?: string): string[] {
  return Object.entries(steps)
    .filter(([name]) => name !== except)
    .flatMap(([name, step]) => [name, String(memoryOf(step) || name).replace(/^.*\./, "")]);
}

/** Follow renamed functions in a pipeline's steps or an agent's tools. */
export function renameCalls(edit: Edit, names: Map<string, string>): void {
  const places = [
    ...Object.keys(mapping(edit.get(["steps"]))).map((name) => ["steps", name]),
    ...listed(edit.get(["tools"])).map((_, index) => ["tools", index]),
  ];
  for (const path of places.flatMap((it) => [
    [...it, "run"],
    [...it, "agent"],
  ])) {
    const name = names.get(String(edit.get(path)));
    if (name) edit.set(path, name);
  }
}

/**
 * What came after a removed step takes over the ways to it, and so stays in its branch.
 * Templates that read it stay, and show as errors.
 */
export function removeSteps(edit: Edit, names: string[]): void {
  for (const name of names) {
    const steps = stepsOf(mapping(edit.get([])));
    for (const [other, step] of Object.entries(steps)) {
      if (!WAYS.some((way) => listed(step[way]).includes(name))) continue;
      for (const way of WAYS) {
        const ways = listed(steps[name]?.[way]).filter((it) => !listed(step[way]).includes(it));
        for (const from of ways) connect(edit, String(from), other, way);
      }
    }
    edit.set(["steps", name], undefined);
    edit.prune(["layout", name]);
  }
  replaceWays(edit, (name) => (names.includes(name) ? undefined : name));
}

export function renameStep(edit: Edit, from: string, to: string): void {
  edit.rename(["steps", from], to);
  edit.set(["layout", to], undefined);
  edit.rename(["layout", from], to);
  replaceWays(edit, (name) => (name === from ? to : name));
  edit.rewrite((text) => renamedIn(text, ["steps", "errors"], new Map([[from, to]])));
}

export function renameInput(edit: Edit, from: string, to: string): void {
  edit.rename(["inputs", from], to);
  edit.rewrite((text) => renamedIn(text, ["inputs"], new Map([[from, to]])));
}

/** Add steps under names that are free, still referring to each other. Gives each one's name. */
export function addSteps(edit: Edit, steps: Record<string, Mapping>): Map<string, string> {
  const present = stepsOf(mapping(edit.get([])));
  const names = new Map<string, string>();
  for (const wish of Object.keys(steps))
    names.set(wish, freeName(wish, [...takenNames(present), ...names.values()]));
  for (const [wish, step] of Object.entries(steps)) {
    const copy = JSON.parse(JSON.stringify(step), (_, it) =>
      typeof it === "string" ? renamedIn(it, ["steps", "errors"], names) : it,
    );
    for (const way of WAYS) {
      const named = listed(step[way])
        .map((it) => names.get(String(it)) ?? String(it))
        .filter((it) => [...Object.keys(present), ...names.values()].includes(it));
      copy[way] = named[1] ? named : named[0];
    }
    // A copy that shared the original's memory would take items away from it.
    if (memoryOf(step) && Object.values(present).some((it) => memoryOf(it) === memoryOf(step)))
      copy.with.memory = undefined;
    edit.set(["steps", names.get(wish) ?? wish], copy);
  }
  return names;
}
