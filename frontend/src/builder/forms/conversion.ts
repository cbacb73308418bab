/** Values as files have them, and as Home Assistant's selectors want them. */
import { isMapping, isTemplate, listed, mapping } from "../yaml/values";
import type { Selector } from "./fields";

const MAPPINGS = ["duration", "location", "media", "object", "selector", "target"];
const LISTS = ["color_rgb", "condition", "object", "trigger"];

export function kindOf(selector: Selector): string {
  return Object.keys(selector)[0] ?? "text";
}

function isMultiple(selector: Selector): boolean {
  return Boolean(selector[kindOf(selector)]?.multiple);
}

export function isText(selector: Selector): boolean {
  return kindOf(selector) === "text" && !isMultiple(selector);
}

/** Whether a selector can show a value without losing part of it. */
export function canShow(selector: Selector, value: unknown): boolean {
  const kind = kindOf(selector);
  if (Array.isArray(value)) {
    return LISTS.includes(kind) || (isMultiple(selector) && !value.some(isMapping));
  }
  if (kind === "time" && value && !isTemplate(value)) return /^\d\d?:\d\d/.test(String(value));
  if (kind === "duration" && isMapping(value)) {
    return Object.values(value).every((it) => typeof it === "number");
  }
  return !isMapping(value) || MAPPINGS.includes(kind);
}

export function secondsIn(duration: unknown): number {
  if (isMapping(duration)) {
    const units = { days: 86_400, hours: 3600, minutes: 60, seconds: 1, milliseconds: 0.001 };
    return Object.entries(units).reduce(
      (sum, [unit, size]) => sum + Number(duration[unit] ?? 0) * size,
      0,
    );
  }
  const [first = 0, minutes, seconds = 0] = String(duration).split(":").map(Number);
  return minutes === undefined ? first : first * 3600 + minutes * 60 + seconds;
}

export function toSelector(selector: Selector, value: unknown): unknown {
  if (isMultiple(selector)) return listed(value === "" ? undefined : value);
  if (isText(selector)) return String(value ?? "");
  if (kindOf(selector) === "select" && value != null) return String(value);
  // This one fails without a value.
  if (kindOf(selector) === "selector") return value ?? { object: {} };
  if (value == null || value === "") return undefined;
  if (kindOf(selector) !== "duration") return value;
  const total = secondsIn(value);
  return {
    hours: Math.floor(total / 3600),
    minutes: Math.floor(total / 60) % 60,
    seconds: total % 60,
  };
}

/** Gives `undefined` for a field that was emptied. */
export function fromSelector(selector: Selector, value: unknown): unknown {
  if (kindOf(selector) === "duration") {
    const parts = Object.entries(mapping(value)).filter(([, amount]) => amount);
    return parts.length ? Object.fromEntries(parts) : undefined;
  }
  if ((isMultiple(selector) || selector.condition) && !listed(value).length) return undefined;
  return value === "" || value === null ? undefined : value;
}

/** In a field that takes any value, 5 is a number and true is true, as they are in the file. */
export function typed(text: unknown): unknown {
  if (text === "true" || text === "false") return text === "true";
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}
