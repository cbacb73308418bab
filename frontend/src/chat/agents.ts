import { call } from "../shared/api";
import type { Hass } from "../shared/hass";
import type {} from "../system/types";

export interface Traits {
  kind: string;
  title?: string;
  memory?: boolean;
  daily_calls?: number;
  daily_tokens?: number | null;
}

/** The functions that the user may run, by `app.name`. */
export async function loadFunctions(hass: Hass): Promise<Record<string, Traits>> {
  const { apps } = await call(hass, "apps.list", {});
  return Object.fromEntries(
    apps.flatMap((app) =>
      Object.entries(app.functions ?? app.exports).map(([name, it]) => [`${app.name}.${name}`, it]),
    ),
  );
}
