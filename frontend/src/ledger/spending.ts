import { mdiChartBar } from "@mdi/js";
import { html } from "lit";
import { customElement, state } from "lit/decorators.js";
import { call } from "../shared/api";
import { type Data, find, type Sum } from "../shared/documents";
import { money, month } from "../shared/format";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { choice, empty, problem } from "../shared/parts";
import { View } from "../shared/view";
import "./bar-chart";
import type { Bars } from "./bar-chart";
import { CHANGES, TRANSACTIONS, type Transaction } from "./books";

const MOST_SHOPS = 12;

/** Currencies are never added up, and an account that names none may have any. */
function unitOf({ key }: Sum): string {
  return key.currency ?? `Account ${key.account}`;
}

function addUp(
  sums: Sum[],
  nameOf: (sum: Sum) => string,
  value: (sum: Sum) => number,
): Map<string, number> {
  const totals = new Map<string, number>();
  for (const sum of sums) totals.set(nameOf(sum), (totals.get(nameOf(sum)) ?? 0) + value(sum));
  return totals;
}

function twelveMonthsTo(last: string): string[] {
  const [year = 0, number = 0] = last.split("-").map(Number);
  return Array.from({ length: 12 }, (_, index) =>
    new Date(Date.UTC(year, number - 12 + index)).toISOString().slice(0, 7),
  );
}

const spent = (sum: Sum) => Math.abs(Number(sum.negative));
const largestFirst = (totals: Map<string, number>) => [...totals].sort((a, b) => b[1] - a[1]);

@customElement("wcdcos-spending")
export class Spending extends View {
  @state() private year = "";
  @state() private unit = "";
  readonly #sums = new Live(
    this,
    CHANGES,
    () => this.#load(),
    () => this.year,
  );

  async #load() {
    const dateOf = async (order_by: string) =>
      (await find<Transaction>(this.hass, { ...TRANSACTIONS, order_by, limit: 1 })).documents[0]
        ?.date;
    const [first, last] = await Promise.all([dateOf("date"), dateOf("-date")]);
    if (!first || !last) return null;
    const months = twelveMonthsTo(this.year ? `${this.year}-12` : last);
    const where: Data = { date: { gte: `${months[0]}-01`, lte: `${months[11]}-31` } };
    const sum = (by: string) =>
      call(this.hass, "documents.sum", {
        ...TRANSACTIONS,
        field: "amount",
        by: [by, "currency", "account"],
        where,
      });
    const [byMonth, byShop] = await Promise.all([sum("date[:7]"), sum("shop")]);
    const [from, to] = [Number.parseInt(first, 10), Number.parseInt(last, 10)];
    const years = Array.from({ length: to - from + 1 }, (_, index) => String(to - index));
    return {
      years,
      months: months.filter((it) => it >= first.slice(0, 7) && it <= last),
      byMonth,
      byShop,
    };
  }

  override render() {
    const { value, error } = this.#sums;
    if (value === undefined) return problem(error);
    if (!value)
      return html`<div class="card">${empty(mdiChartBar, "Nothing to chart yet", "Drop a bank statement on this page.")}</div>`;
    const units = largestFirst(addUp(value.byMonth, unitOf, (sum) => sum.count)).map(
      ([unit]) => unit,
    );
    const unit = units.includes(this.unit) ? this.unit : (units[0] ?? "");
    const byMonth = value.byMonth.filter((sum) => unitOf(sum) === unit);
    const format = (amount: number) => money(this.hass, amount, byMonth[0]?.key.currency);
    const monthly = (amount: (sum: Sum) => number) => {
      const totals = addUp(byMonth, (sum) => sum.key["date[:7]"] ?? "", amount);
      return value.months.map((name) => totals.get(name) ?? 0);
    };
    const [out, into] = [monthly(spent), monthly((sum) => Number(sum.positive))];
    const shops = largestFirst(
      addUp(
        value.byShop.filter((sum) => unitOf(sum) === unit),
        (sum) => sum.key.shop ?? "",
        spent,
      ),
    )
      .filter(([, amount]) => amount)
      .slice(0, MOST_SHOPS);
    const both = (names: string[]) => names.map((name): [string, string] => [name, name]);
    const all = (amounts: number[]) => format(amounts.reduce((sum, amount) => sum + amount, 0));
    return html`<div class="stack">
      <div class="row wrap">
        ${choice("Period", [["", "Latest 12 months"], ...both(value.years)], this.year, (it) => {
          this.year = it;
        })}
        ${
          units.length > 1
            ? choice("Currency", both(units), unit, (it) => {
                this.unit = it;
              })
            : ""
        }
        <p><span class="muted">Spent</span> ${all(out)} <span class="muted">· Received</span> ${all(into)}</p>
      </div>
      ${problem(error)}
      <div class="columns">
        ${this.#chart({
          title: "By month",
          labels: value.months.map((name) => month(this.hass, name)),
          series: [
            { name: "Spent", colour: "--primary-color", values: out },
            { name: "Received", colour: "--success-color", values: into },
          ],
          format,
        })}
        ${this.#chart({
          title: "By shop",
          labels: shops.map(([name]) => name),
          series: [
            { name: "Spent", colour: "--primary-color", values: shops.map(([, amount]) => amount) },
          ],
          sideways: true,
          format,
        })}
      </div>
    </div>`;
  }

  #chart(bars: Bars) {
    return html`<div class="card padded stack">
      <h3>${bars.title}</h3>
      <wcdcos-bar-chart .hass=${this.hass} .bars=${bars}></wcdcos-bar-chart>
    </div>`;
  }

  static override styles = pageStyles;
}
