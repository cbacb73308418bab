import { command } from "../shared/api";
import { type Hass, href } from "../shared/hass";
import type { Needs } from "../shared/permissions";
import type { Path } from "./yaml/values";

/** A pipeline's or agent's file. */
export interface Place {
  app: string;
  /** Such as `pipelines/monthly.yaml`. */
  file: string;
}

export interface Source {
  text: string;
  version: string;
}

/** By file. Null stands for a file that does not exist. */
export type Versions = Record<string, string | null>;

/** A definition, and the app.yaml that holds its permissions and what starts it. */
export interface Texts {
  definition: string;
  manifest: string;
}

export interface Fault {
  file: string;
  line: number | null;
  path: Path;
  cause: string;
}

export interface Verdict {
  errors: Fault[];
  /** What the definition needs and app.yaml does not grant yet. */
  missing: Needs | null;
}

declare module "../shared/hass" {
  interface Hass {
    loadBackendTranslation(category: string): Promise<unknown>;
    loadFragmentTranslation(fragment: string): Promise<unknown>;
  }
}

declare module "../shared/api" {
  interface Syscalls {
    "apps.sources": [object, { apps: Record<string, string[]> }];
    "apps.read": [{ app: string; files: string[] }, Record<string, Source | null>];
  }
}

export const MANIFEST = "app.yaml";

export function nameOf({ file }: Place): string {
  return file.replace(/^.*\/|\.ya?ml$/g, "");
}

export function functionOf(place: Place): string {
  return `${place.app}.${nameOf(place)}`;
}

export function check(hass: Hass, place: Place, texts: Texts): Promise<Verdict> {
  return command(hass, "wcdcos/builder/check", { ...place, ...texts });
}

/** Write or, with null, delete files, and load the app. `problem` says why it did not load. */
export function write(
  hass: Hass,
  app: string,
  texts: Record<string, string | null>,
  versions: Versions,
): Promise<{ versions: Versions; problem: string | null }> {
  return command(hass, "wcdcos/builder/write", { app, texts, versions });
}

export function addressOf({ app, file }: Place): string {
  return href("builder", app, ...file.split("/"));
}

/** What depends on a pipeline or agent. */
export interface Uses {
  callers: Place[];
  /** The automations, scripts and schedules of Home Assistant that start it, in words. */
  outside: string[];
  /** How many have not finished. */
  runs: number;
}

export function usesOf(hass: Hass, place: Place): Promise<Uses> {
  return command(hass, "wcdcos/builder/uses", { function: functionOf(place) });
}

/** Any text in Latin letters, digits and `_`. */
export function slug(hass: Hass, text: string): Promise<string> {
  return command(hass, "wcdcos/builder/slug", { text });
}
