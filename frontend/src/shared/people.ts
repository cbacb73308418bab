import { command } from "./api";
import type { Hass } from "./hass";

export interface Person {
  id: string;
  name: string;
  system_generated?: boolean;
}

/** Home Assistant's users. Only an administrator is told of others. */
export function loadPeople(hass: Hass): Promise<Person[]> {
  return hass.user.is_admin ? command(hass, "config/auth/list") : Promise.resolve([hass.user]);
}

const CALLERS: Record<string, string> = {
  automations: "An automation",
  voice: "Assist",
  system: "wcdcOS",
};

/** The kernel's name for a caller, in words. */
export function nameOf(caller: string, people: Person[] = []): string {
  const [kind, name] = caller.split(":");
  if (kind === "user") return people.find(({ id }) => id === name)?.name ?? "Another user";
  return kind === "app" ? `The app ${name}` : (CALLERS[caller] ?? caller);
}
