import { mdiAutorenew } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { day, money } from "../shared/format";
import { fire } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, problem } from "../shared/parts";
import { View } from "../shared/view";
import { all, CHANGES } from "./books";
import { EVERYTHING } from "./filter";

interface Charge {
  shop: string;
  account: string;
  amount: string;
  currency: string | null;
  every: string;
  varies: boolean;
  next_date: string;
  price_rise: { from: string; date: string } | null;
}

/** Subscriptions and regular bills. Fires `show` with the filter for one's transactions. */
@customElement("wcdcos-recurring")
export class Recurring extends View {
  readonly #charges = new Live(this, CHANGES, () =>
    all<Charge>(this.hass, "recurring", "next_date"),
  );

  override render() {
    const { value, error } = this.#charges;
    if (!value) return problem(error);
    const advice =
      "A charge shows here once it has come three times at a steady interval, or twice a year apart.";
    return html`<div class="card list">
      ${value.length ? value.map((it) => this.#charge(it)) : empty(mdiAutorenew, "No recurring charges", advice)}
    </div>`;
  }

  #charge({ shop, account, amount, currency, every, varies, next_date, price_rise }: Charge) {
    const filter = { ...EVERYTHING, account, bar: { title: shop, where: { shop } } };
    return html`<div class="item">
      <div class="grow">
        <button class="cover clip" @click=${() => fire(this, "show", filter)}>${shop}</button>
        <div class="muted small">Every ${every}, from ${account}</div>
        ${
          price_rise
            ? html`<span class="badge waiting">Up from ${money(this.hass, price_rise.from, currency)} on ${day(this.hass, price_rise.date)}</span>`
            : nothing
        }
      </div>
      <div class="end">
        <div>${varies ? "Last " : ""}${money(this.hass, amount, currency)}</div>
        <div class="muted small">Next expected ${day(this.hass, next_date)}</div>
      </div>
    </div>`;
  }

  static override styles = pageStyles;
}
