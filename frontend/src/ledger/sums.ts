// Spent and received, as the app's `totals` counts them.
import { call } from "../shared/api";
import type { Data, Sum } from "../shared/documents";
import type { Hass } from "../shared/hass";
import { TRANSACTIONS } from "./books";

/** Money that may be added up: one currency, or one account that names none. */
export interface Unit {
  currency: string | null;
  account: string | null;
  sums: Sum[];
}

/** The sums of each unit, the busiest first. Transfers are left out. */
export async function sumsByUnit(
  hass: Hass,
  query: { where: Data; search?: string },
  by: string[] = [],
): Promise<Unit[]> {
  const sums = await call(hass, "documents.sum", {
    ...TRANSACTIONS,
    ...query,
    field: "amount",
    by: [...by, "currency", "account", "refund", "transfer"],
  });
  const units = new Map<string, Unit>();
  for (const sum of sums.filter(({ key }) => !key.transfer)) {
    const currency = sum.key.currency ?? null;
    const account = currency ? null : (sum.key.account ?? null);
    const name = JSON.stringify([currency, account]);
    if (!units.has(name)) units.set(name, { currency, account, sums: [] });
    units.get(name)?.sums.push(sum);
  }
  const rows = (unit: Unit) => total(unit.sums, ({ count }) => count);
  return [...units.values()].sort((a, b) => rows(b) - rows(a));
}

export function spent({ key, negative, positive }: Sum): number {
  return -Number(negative) - (key.refund ? Number(positive) : 0);
}

export function received({ key, positive }: Sum): number {
  return key.refund ? 0 : Number(positive);
}

export function total(sums: Sum[], value: (sum: Sum) => number): number {
  // Rounded, so that a purchase and its refund leave 0 and not -0.00.
  return Math.round(sums.reduce((all, sum) => all + value(sum), 0) * 1e6) / 1e6 || 0;
}
