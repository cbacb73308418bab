/** The triggers and schedules in app.yaml that start a pipeline. */
import { TABLES } from "../tables";
import type { Edit } from "../yaml/edit";
import { listed, type Mapping, mapping, type Path, same } from "../yaml/values";

export type Section = "triggers" | "schedules";

/** Each entry that runs `name`, with its index in the section. */
export function startersOf(manifest: Mapping, section: Section, name: string): [number, Mapping][] {
  return [...listed(manifest[section]).map(mapping).entries()].filter(([, it]) => it.run === name);
}

function homeTriggers(manifest: Mapping, name: string): [number, Mapping][] {
  return startersOf(manifest, "triggers", name).filter(([, it]) => it.trigger ?? it.platform);
}

export const isWebhook = (trigger: Mapping) => (trigger.trigger ?? trigger.platform) === "webhook";

/** The keys that wcdcOS adds to a trigger like `kind`, or else those of Home Assistant. */
function part(entry: Mapping, ours: boolean, kind = entry): Mapping {
  const keys = [...TABLES.trigger, ...(isWebhook(kind) ? TABLES.webhook : [])];
  return Object.fromEntries(Object.entries(entry).filter(([key]) => keys.includes(key) === ours));
}

/** As Home Assistant's trigger editor takes them. */
export function triggersOf(manifest: Mapping, name: string): Mapping[] {
  return homeTriggers(manifest, name).map(([, it]) => part(it, false));
}

/** Store what the trigger editor gave back. A trigger keeps its own options when it is edited. */
export function setTriggers(edit: Edit, name: string, triggers: Mapping[]): void {
  const old = homeTriggers(mapping(edit.get([])), name);
  const unclaimed = old.map(([, it]) => it);
  const claim = (index: number) => (index < 0 ? undefined : unclaimed.splice(index, 1)[0]);
  const entries = triggers
    .map((it) => claim(unclaimed.findIndex((known) => same(part(known, false), it))))
    .map(
      (known, index) =>
        known ?? { ...triggers[index], run: name, ...part(claim(0) ?? {}, true, triggers[index]) },
    );
  const others = listed(edit.get(["triggers"])).flatMap((it, index) =>
    old.some(([own]) => own === index) ? entries.splice(0, 1) : [it],
  );
  const all = [...others, ...entries];
  edit.set(["triggers"], all.length ? all : undefined);
}

/** The place of each entry that runs `name`, the last first. */
function pathsOf(edit: Edit, name: string): Path[] {
  return (["triggers", "schedules"] as const)
    .flatMap((section) =>
      startersOf(mapping(edit.get([])), section, name).map(([index]) => [section, index]),
    )
    .reverse();
}

export function renameArgument(edit: Edit, name: string, from: string, to: string): void {
  for (const path of pathsOf(edit, name)) edit.rename([...path, "arguments", from], to);
}

export function removeArgument(edit: Edit, name: string, input: string): void {
  for (const path of pathsOf(edit, name)) edit.prune([...path, "arguments", input], path.length);
}

export function renameInManifest(edit: Edit, from: string, to: string): void {
  edit.rename(["exports", from], to);
  for (const path of pathsOf(edit, from)) edit.set([...path, "run"], to);
}

/** Take out of app.yaml all that names a definition, which would keep the app from loading. */
export function forget(edit: Edit, name: string): void {
  for (const path of [["exports", name], ...pathsOf(edit, name)]) edit.prune(path);
}
