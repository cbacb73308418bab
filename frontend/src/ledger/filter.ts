// Which transactions a page is about.
import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { call } from "../shared/api";
import { type Data, find } from "../shared/documents";
import { month } from "../shared/format";
import type { Hass } from "../shared/hass";
import { choice } from "../shared/parts";
import { SET_ASIDE, TRANSACTIONS, type Transaction } from "./books";

/** The first and last day. An empty one sets no bound. */
export interface Period {
  from: string;
  to: string;
  /** The user is choosing the days. */
  custom?: boolean;
}

export interface Filter {
  period: Period;
  search: string;
  account: string;
  /** A status, or one of `KINDS`. */
  kind: string;
  category: string;
  /** What a chart's bar stood for. */
  bar?: { title: string; where: Data };
}

export const ALL_TIME: Period = { from: "", to: "" };
export const EVERYTHING: Filter = {
  period: ALL_TIME,
  search: "",
  account: "",
  kind: "",
  category: "",
};

export const KINDS: Record<string, { title: string; where: Data }> = {
  transfers: { title: "Transfers", where: { transfer: true } },
  refunds: { title: "Refunds", where: { refund: true } },
  deleted: {
    title: "Deleted",
    where: { removed: { in: ["deleted", "merged"] }, withdrawn: { exists: false } },
  },
};

export const SPENDING = { transfer: { ne: true }, income: { ne: true } };

export function during({ from, to }: Period): Data {
  return from || to ? { date: { gte: from || undefined, lte: to || undefined } } : {};
}

/** The number in text such as "1.650,00 €", or nothing. */
function amountIn(text: string): string | undefined {
  const figure = /^[-+−\p{Sc}\s]*(\d[\d.,'\s]*?)(?:[.,](\d{1,2}))?[\p{Sc}\s]*$/u.exec(text);
  return figure ? `${figure[1]?.replace(/\D/g, "")}.${figure[2] ?? 0}` : undefined;
}

/** A figure is searched for as an amount if there is one, and else as a number in the words. */
export async function queryOf(
  hass: Hass,
  { period, search, account, kind, category, bar }: Filter,
) {
  const place = kind === "deleted" ? SET_ASIDE : TRANSACTIONS;
  const where: Data = {
    ...during(period),
    ...(account && { account }),
    ...(category && { category, ...SPENDING }),
    ...(kind && (KINDS[kind]?.where ?? { status: kind })),
    ...bar?.where,
  };
  const size = amountIn(search);
  if (size && (await call(hass, "documents.count", { ...place, where: { size } })))
    return { ...place, where: { ...where, size } };
  return { ...place, where, search };
}

/** The months from the newest transaction's back to the oldest's. */
export async function monthsInLedger(hass: Hass): Promise<string[]> {
  const edge = async (order_by: string) =>
    (await find<Transaction>(hass, { ...TRANSACTIONS, order_by, limit: 1 })).documents[0]?.date;
  const [first, last] = await Promise.all([edge("date"), edge("-date")]);
  const months: string[] = [];
  for (let it = last?.slice(0, 7); it && first && it >= first.slice(0, 7); it = shifted(it, -1))
    months.push(it);
  return months;
}

function shifted(name: string, by: number): string {
  const [year = 0, number = 0] = name.split("-").map(Number);
  return new Date(Date.UTC(year, number - 1 + by)).toISOString().slice(0, 7);
}

export function ofMonths(first: string, last = first): Period {
  const end = new Date(Date.parse(`${shifted(last, 1)}-01`) - 1);
  return { from: `${first}-01`, to: end.toISOString().slice(0, 10) };
}

export function latestYear([last]: string[]): Period {
  return last ? ofMonths(shifted(last, -11), last) : ALL_TIME;
}

export function periodPicker(
  hass: Hass,
  months: string[],
  period: Period,
  change: (period: Period) => void,
) {
  const years = [...new Set(months.map((it) => it.slice(0, 4)))];
  const named: [string, Period][] = [
    ["All time", ALL_TIME],
    ["Latest 12 months", latestYear(months)],
    ...years.map((it): [string, Period] => [it, ofMonths(`${it}-01`, `${it}-12`)]),
    ...months.map((it): [string, Period] => [month(hass, it), ofMonths(it)]),
  ];
  const same =
    named.find(([, it]) => it === period) ??
    named.findLast(([, it]) => it.from === period.from && it.to === period.to);
  const chosen = period.custom ? "" : (same?.[0] ?? "");
  const options = named.map(([title]): [string, string] => [title, title]);
  options.splice(2, 0, ["", "Choose days…"]);
  const edge = (label: string, name: "from" | "to") =>
    html`<input type="date" aria-label=${label} .value=${live(period[name])}
      @change=${({ target }: Event) => change({ ...period, custom: true, [name]: (target as HTMLInputElement).value })} />`;
  return html`${choice("Period", options, chosen, (title) => change(named.find(([it]) => it === title)?.[1] ?? { ...period, custom: true }))}
    ${chosen ? nothing : [edge("From", "from"), edge("To", "to")]}`;
}
