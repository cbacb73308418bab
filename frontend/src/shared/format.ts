// Numbers, money and times as the user's profile in Home Assistant asks for them.
import type { Hass } from "./hass";

const NUMBER_LOCALES: Record<string, string> = {
  comma_decimal: "en-US",
  decimal_comma: "de",
  space_comma: "fr",
  quote_decimal: "de-CH",
};
const DATE_ORDERS: Record<string, string> = { DMY: "en-GB", MDY: "en-US", YMD: "sv-SE" };

// Making a formatter takes far longer than using one.
const formatters = new Map<string, unknown>();

function formatter<T, O>(
  kind: new (locale?: string, options?: O) => T,
  locale: string | undefined,
  options: O,
): T {
  const key = JSON.stringify([kind.name, locale, options]);
  if (!formatters.has(key)) formatters.set(key, new kind(locale, options));
  return formatters.get(key) as T;
}

export function number(
  { locale }: Hass,
  value: number,
  options: Intl.NumberFormatOptions = {},
): string {
  const format = locale.number_format;
  const language = format === "system" ? undefined : (NUMBER_LOCALES[format] ?? locale.language);
  const grouping = format === "none" ? { useGrouping: false } : {};
  return formatter(Intl.NumberFormat, language, { ...options, ...grouping }).format(value);
}

/** As in "1 job" and "1,200 jobs". */
export function count(hass: Hass, value: number, noun: string): string {
  return `${number(hass, value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function money(hass: Hass, amount: string | number, currency?: string | null): string {
  if (currency && /^[A-Z]{3}$/.test(currency)) {
    return number(hass, Number(amount), { style: "currency", currency });
  }
  return `${number(hass, Number(amount), { minimumFractionDigits: 2 })} ${currency ?? ""}`.trim();
}

const SIZES = [
  ["megabyte", 1e6],
  ["kilobyte", 1e3],
] as const;

export function size(hass: Hass, bytes: number): string {
  const [unit, scale] = SIZES.find(([, scale]) => bytes >= scale) ?? ["byte", 1];
  return number(hass, bytes / scale, { style: "unit", unit, maximumFractionDigits: 1 });
}

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
  ["second", 1000],
] as const;

export function duration(hass: Hass, milliseconds: number): string {
  const [unit, scale] = UNITS.find(([, scale]) => milliseconds >= scale) ?? ["millisecond", 1];
  const maximumFractionDigits = scale > 1 ? 1 : 0;
  return number(hass, Math.max(milliseconds, 0) / scale, {
    style: "unit",
    unit,
    maximumFractionDigits,
  });
}

function dateIn({ locale }: Hass, moment: Date, timeZone: string | undefined): string {
  const order = DATE_ORDERS[locale.date_format];
  const language = locale.date_format === "system" ? undefined : locale.language;
  const options: Intl.DateTimeFormatOptions = order
    ? { timeZone }
    : { timeZone, dateStyle: "medium" };
  return formatter(Intl.DateTimeFormat, order ?? language, options).format(moment);
}

/** A calendar day, such as a booking date. It is the same day in every time zone. */
export function day(hass: Hass, iso: string): string {
  const moment = new Date(iso);
  return Number.isNaN(moment.getTime()) ? iso : dateIn(hass, moment, "UTC");
}

export function month({ locale }: Hass, yearAndMonth: string): string {
  const options = { month: "short", year: "numeric", timeZone: "UTC" } as const;
  return formatter(Intl.DateTimeFormat, locale.language, options).format(new Date(yearAndMonth));
}

/** A moment, with its date unless that is today. */
export function time(hass: Hass, value: string | number | null | undefined): string {
  if (!value) return "";
  const { language, time_format, time_zone } = hass.locale;
  const timeZone = time_zone === "server" ? hass.config.time_zone : undefined;
  const hourCycle = ({ 12: "h12", 24: "h23" } as const)[time_format];
  const options = { timeStyle: "medium", timeZone, hourCycle } as const;
  const moment = new Date(value);
  const clock = formatter(
    Intl.DateTimeFormat,
    time_format === "system" ? undefined : language,
    options,
  ).format(moment);
  const date = dateIn(hass, moment, timeZone);
  return date === dateIn(hass, new Date(), timeZone) ? clock : `${date}, ${clock}`;
}
