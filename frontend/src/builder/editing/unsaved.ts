import type { Hass } from "../../shared/hass";
import type { Place, Texts, Versions } from "../api";

/** Files as they were on the disk at one moment. */
export interface Stored {
  texts: Texts;
  versions: Versions;
}

/** Work that has not been saved. The browser keeps it, so that leaving the page loses nothing. */
export interface Unsaved {
  texts: Texts;
  base: Stored;
}

function prefix(hass: Hass): string {
  return `wcdcos-builder/${hass.user.id}/`;
}

export function keyOf(hass: Hass, { app, file }: Place): string {
  return `${prefix(hass)}${app}/${file}`;
}

export function recall(hass: Hass, place: Place): Unsaved | null {
  return JSON.parse(localStorage.getItem(keyOf(hass, place)) ?? "null");
}

export function keep(hass: Hass, place: Place, work: Unsaved | null): void {
  if (work) localStorage.setItem(keyOf(hass, place), JSON.stringify(work));
  else localStorage.removeItem(keyOf(hass, place));
}

export function unsavedPlaces(hass: Hass): Place[] {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix(hass)))
    .map((key) => {
      const [, , app = "", ...file] = key.split("/");
      return { app, file: file.join("/") };
    });
}
