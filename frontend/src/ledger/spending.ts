import { mdiChartBar } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Data, Sum } from "../shared/documents";
import { money, month } from "../shared/format";
import { fire } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, problem } from "../shared/parts";
import { View } from "../shared/view";
import "./bar-chart";
import type { Bars } from "./bar-chart";
import { CHANGES, capitalised } from "./books";
import {
  during,
  EVERYTHING,
  latestYear,
  monthsInLedger,
  ofMonths,
  type Period,
  periodPicker,
  SPENDING,
} from "./filter";
import { received, spent, sumsByUnit, total, type Unit } from "./sums";

const MOST_BARS = 12;
const MONTH = "date[:7]";
const RECEIVED = { transfer: { ne: true }, income: true };

/** Fires `period`, and `show` with the filter for a bar's transactions. */
@customElement("wcdcos-spending")
export class Spending extends View {
  @property({ attribute: false }) period: Period | undefined;
  readonly #sums = new Live(
    this,
    CHANGES,
    () => this.#load(),
    () => this.period,
  );

  async #load() {
    const months = await monthsInLedger(this.hass);
    const period = this.period ?? latestYear(months);
    const units = await sumsByUnit(this.hass, { where: during(period) }, [
      MONTH,
      "category",
      "shop",
    ]);
    return { months, period, units };
  }

  override render() {
    const { value, error } = this.#sums;
    if (!value) return problem(error);
    const { months, period, units } = value;
    if (!months.length)
      return html`<div class="card">${empty(mdiChartBar, "Nothing to chart yet", "The ledger has no transactions.")}</div>`;
    const charted = months
      .filter((it) => it >= period.from.slice(0, 7) && (!period.to || it <= period.to))
      .reverse();
    return html`<div class="stack">
      <div class="row wrap">
        ${periodPicker(this.hass, months, this.period ?? period, (it) => fire(this, "period", it))}
        <p class="muted small">Transfers between your accounts are left out, and refunds are taken off.</p>
      </div>
      ${problem(error)}
      ${
        units.length > 1
          ? html`<p><span class="muted">Spent in all, each charted below:</span>
              ${units.map(({ currency, account, sums }) => money(this.hass, total(sums, spent), currency ?? `(${account})`)).join(" + ")}</p>`
          : nothing
      }
      ${units.length ? nothing : html`<div class="card">${empty(mdiChartBar, "Nothing in this period", "Choose another.")}</div>`}
      ${units.map((unit) => this.#unit(unit, period, charted))}
    </div>`;
  }

  /** Currencies are never added up, so each has its own charts. */
  #unit(unit: Unit, period: Period, months: string[]) {
    const { currency, account, sums } = unit;
    const format = (amount: number) => money(this.hass, amount, currency);
    const title = currency ?? `${account}, which names no currency`;
    const show = (name: string, where: Data, days = period) => {
      const bar = {
        title: `${name} (${currency ?? account})`,
        where: { currency, ...(account && { account }), ...where },
      };
      fire(this, "show", { ...EVERYTHING, period: days, bar });
    };
    const monthly = (value: typeof spent) =>
      months.map((name) =>
        total(
          sums.filter(({ key }) => key[MONTH] === name),
          value,
        ),
      );
    const byMonth: Bars = {
      title: "By month",
      labels: months.map((name) => month(this.hass, name)),
      series: [
        { name: "Spent", colour: "--primary-color", values: monthly(spent) },
        { name: "Received", colour: "--success-color", values: monthly(received) },
      ],
      format,
      open: (at, series) => {
        const { from, to } = ofMonths(months[at] ?? "");
        const days = {
          from: period.from && period.from > from ? period.from : from,
          to: period.to && period.to < to ? period.to : to,
        };
        show(series ? "Received" : "Spent", series ? RECEIVED : SPENDING, days);
      },
    };
    return html`<section class="stack" aria-label=${title}>
      <div class="row wrap heading">
        <h2 class="grow">${title}</h2>
        <h2><span class="muted small">Spent</span> ${format(total(sums, spent))}</h2>
        <h2><span class="muted small">Received</span> ${format(total(sums, received))}</h2>
      </div>
      ${
        months.length > 1
          ? html`<div class="card padded stack"><h3>By month</h3><wcdcos-bar-chart .hass=${this.hass} .bars=${byMonth}></wcdcos-bar-chart></div>`
          : nothing
      }
      <div class="halves">${(["category", "shop"] as const).map((field) => this.#ranking(field, sums, format, show))}</div>
    </section>`;
  }

  #ranking(
    field: "category" | "shop",
    sums: Sum[],
    format: (amount: number) => string,
    show: (title: string, where: Data) => void,
  ) {
    const amounts = new Map<string, number>();
    for (const sum of sums) {
      const name = sum.key[field] ?? "other";
      amounts.set(name, (amounts.get(name) ?? 0) + spent(sum));
    }
    const ranked = [...amounts]
      .filter(([, amount]) => Math.abs(amount) > 1e-6)
      .sort((a, b) => b[1] - a[1]);
    const named = ranked
      .filter(([name]) => field === "shop" || name !== "other")
      .slice(0, MOST_BARS);
    const bars = named.map(([name, amount]) => ({
      title: field === "category" ? capitalised(name) : name,
      amount,
      test: name as unknown,
    }));
    if (ranked.length > named.length) {
      const rest = total(sums, spent) - named.reduce((all, [, amount]) => all + amount, 0);
      const title = field === "shop" ? "Other shops" : "Other";
      bars.push({ title, amount: rest, test: { not_in: named.map(([name]) => name) } });
    }
    const widest = Math.max(...bars.map(({ amount }) => amount));
    return html`<div class="card list" role="group" aria-label="By ${field}">
      <header><h3>By ${field}</h3></header>
      ${bars.length ? nothing : html`<p class="padded muted">Nothing was spent.</p>`}
      ${bars.map(
        ({ title, amount, test }) => html`<div class="item">
          <button class="cover clip" title=${title} @click=${() => show(title, { [field]: test, ...SPENDING })}>${title}</button>
          <div class="grow"><div class="length" style="width: ${amount > 0 ? (100 * amount) / widest : 0}%"></div></div>
          <span class="end">${format(amount)}</span>
        </div>`,
      )}
    </div>`;
  }

  static override styles = [
    pageStyles,
    css`
      .heading { gap: 0 24px; margin-top: 8px; }
      .heading .grow { flex-basis: 340px; }
      .halves { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); gap: 12px; align-items: start; }
      .list > .item { min-height: 36px; padding-block: 0; border: 0; }
      .item .cover { flex: 0 0 38%; font-weight: 400; }
      .item .end { min-width: 80px; }
      .length { height: 14px; border-radius: 4px; background: var(--primary-color); }
    `,
  ];
}
