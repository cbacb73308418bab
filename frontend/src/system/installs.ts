// What the kernel knows of where apps came from, and of what they ask for.
import { command } from "../shared/api";
import type { Hass } from "../shared/hass";

/** One thing that an app asks for: its kind, what it is about, and a value. */
export type Ask = [kind: string, name: string, value: string];

export interface Package {
  digest: string;
  /** An upload has none, and nor has a version that was made by hand. */
  source: string | null;
  commit?: string | null;
  folder?: string | null;
  version: string;
  description: string;
  requirements: string[];
  asks: Ask[];
}

export interface Offer extends Package {
  reason: "new" | "another_source" | "edited" | "asks_for_more";
  /** What it asks for beyond the installed version, if there is one. */
  more: Ask[] | null;
  inherits: {
    documents: Record<string, number>;
    files: number;
    secrets: string[];
    connections: string[];
    jobs: number;
  };
}

export interface Install {
  state: "placing" | "removing" | "removed" | "deleted" | null;
  package: Package | null;
  previous: Package | null;
  offer: Offer | null;
  widened: Ask[];
}

/** The response of the actions that install, accept and roll back. */
export interface Outcome extends Offer {
  app: string;
  status: "needs_acceptance" | "installed" | "unchanged";
  problem: string | null;
}

declare module "../shared/api" {
  interface Syscalls {
    "installs.discard": [{ app: string }, null];
  }
}

export async function listInstalls(hass: Hass): Promise<Record<string, Install>> {
  return hass.user.is_admin ? command(hass, "wcdcos/installs") : {};
}

export function versionOf({ version, commit }: Package): string {
  return [version, commit && `commit ${commit.slice(0, 7)}`].filter(Boolean).join(", ");
}
