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

export interface Manifest extends Needs {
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
  shipped?: boolean;
  workers?: number;
  secrets_set?: string[];
  settings?: Record<string, unknown>;
  problem?: { message: string; blocks: boolean } | null;
}

declare module "../shared/api" {
  interface Syscalls {
    "apps.list": [object, { apps: App[] }];
  }
}
