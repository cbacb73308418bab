// When a schedule runs: cron lines as a time and days, and any rule in words.
import { duration } from "../shared/format";
import type { Hass } from "../shared/hass";

export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

export interface Daily {
  /** As in "06:30". */
  time: string;
  days: string[];
}

export interface Rule {
  cron?: string;
  interval?: number;
  sun?: string;
  offset?: number;
}

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Undefined for a line that says more than a time on some days of the week. */
export function dailyOf(cron: string): Daily | undefined {
  const [, minute, hour, week] = /^(\d\d?)\s+(\d\d?)\s+\*\s+\*\s+(\S+)$/.exec(cron.trim()) ?? [];
  if (!minute || !hour || !week) return undefined;
  const index = (day: string) =>
    /^[0-7]$/.test(day) ? (Number(day) + 6) % 7 : DAYS.indexOf(day.toLowerCase());
  const ranges = (week === "*" ? "mon-sun" : week).split(",").map((it) => it.split("-").map(index));
  if (ranges.some(([from = -1, to = from]) => from < 0 || to < from)) return undefined;
  return {
    time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`,
    days: DAYS.filter((_, day) => ranges.some(([from = 0, to = from]) => from <= day && day <= to)),
  };
}

export function cronOf({ time, days }: Daily): string {
  const [hour, minute] = time.split(":").map(Number);
  return `${minute} ${hour} * * ${days.length === DAYS.length ? "*" : days.join(",")}`;
}

/** Undefined for a cron line that is best shown as it is. */
export function ruleInWords(hass: Hass, { cron, interval, sun, offset }: Rule): string | undefined {
  if (cron) {
    const daily = dailyOf(cron);
    const days =
      daily?.days.length === DAYS.length ? "Every day" : daily?.days.map(capitalized).join(", ");
    return daily && `${days} at ${daily.time}`;
  }
  if (interval) return `Every ${duration(hass, interval * 1000)}`;
  if (!offset) return `At ${sun}`;
  return `${duration(hass, Math.abs(offset) * 1000)} ${offset < 0 ? "before" : "after"} ${sun}`;
}
