import type { Rule } from "../jobs/rules";
import type { Needs } from "../shared/permissions";

export interface AppFunction {
  kind: string;
  title?: string;
  /** The places in its file that name other functions. */
  calls?: { function: string; file: string }[];
  description: string;
  parameters: { properties?: Record<string, unknown> };
  accepts?: Record<string, unknown>;
}

/** A trigger or schedule of app.yaml. */
export type Start = Rule & { run: string } & Record<string, unknown>;

export interface Manifest extends Needs {
  version: string;
  triggers: Start[];
  schedules: Start[];
  description: string;
  secrets: string[];
  requirements: string[];
  settings: Record<string, { name?: string; description?: string }>;
}

/** Only an administrator is given more than `name` and `exports`. */
export interface App {
  name: string;
  exports: Record<string, AppFunction & { allow: string[] }>;
  manifest?: Manifest | null;
  functions?: Record<string, AppFunction>;
  /** Whether each is on, by pipeline or agent. The app's own is under "". */
  switches?: Record<string, boolean>;
  shipped?: boolean;
  workers?: number;
  secrets_set?: string[];
  settings?: Record<string, unknown>;
  problem?: { message: string; blocks: boolean } | null;
}

declare module "../shared/api" {
  interface Syscalls {
    "apps.switch": [{ app: string; function: string; on: boolean }, null];
    "apps.list": [object, { apps: App[] }];
  }
}
