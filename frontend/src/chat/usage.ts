import { mdiGauge } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { call } from "../shared/api";
import { day, number } from "../shared/format";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, problem } from "../shared/parts";
import { View } from "../shared/view";
import { loadFunctions } from "./agents";

interface Used {
  day: string;
  function: string;
  calls: number;
  input_tokens: number;
  output_tokens: number;
  estimated: boolean;
}

declare module "../shared/api" {
  interface Syscalls {
    "usage.list": [{ days: number }, { today: string; usage: Used[] }];
  }
}

const DAYS = 30;

const sum = (rows: Used[], of: (row: Used) => number) => rows.reduce((all, it) => all + of(it), 0);

/** What each agent and function has asked of models, beside its daily caps. */
@customElement("wcdcos-chat-usage")
export class Usage extends View {
  readonly #functions = new Live(this, ["apps"], () => loadFunctions(this.hass));
  readonly #usage = new Live(this, ["jobs"], () => call(this.hass, "usage.list", { days: DAYS }));

  override render() {
    const { value, error } = this.#usage;
    if (!value) return problem(error);
    const names = [...new Set(value.usage.map((it) => it.function))].sort();
    if (!names.length) {
      const none = this.hass.user.is_admin
        ? empty(
            mdiGauge,
            `No model was asked in the last ${DAYS} days`,
            "Calls and tokens show here, for each agent.",
          )
        : empty(
            mdiGauge,
            "There is no usage that you may see",
            "It shows for the apps whose jobs an administrator lets you read.",
          );
      return html`<div class="card">${none}</div>`;
    }
    return html`
      ${problem(error)}
      <div class="tiles">${names.map((it) => this.#card(it, value.usage, value.today))}</div>
      ${value.usage.some((it) => it.estimated) ? html`<p class="muted small">≈ marks an estimate, where the provider gives no count.</p>` : nothing}
    `;
  }

  #card(name: string, usage: Used[], today: string) {
    const rows = usage.filter((it) => it.function === name);
    const now = rows.filter((it) => it.day === today);
    const known = this.#functions.value?.[name];
    const tokens = sum(now, (it) => it.input_tokens + it.output_tokens);
    return html`<section class="card padded stack" aria-label=${known?.title ?? name}>
      <h3>${known?.title ?? name}</h3>
      ${this.#meter(
        "Model calls today",
        "",
        sum(now, (it) => it.calls),
        known?.daily_calls,
      )}
      ${this.#meter("Tokens today", this.#mark(now), tokens, known?.daily_tokens)}
      <table>
        <thead><tr><th></th><th>Calls</th><th>Tokens in</th><th>Tokens out</th></tr></thead>
        <tbody>${this.#row(`${DAYS} days`, rows)}</tbody>
      </table>
      <details>
        <summary class="muted small">By day</summary>
        <table><tbody>${rows.map((it) => this.#row(day(this.hass, it.day), [it]))}</tbody></table>
      </details>
    </section>`;
  }

  #mark(rows: Used[]): string {
    return rows.some((it) => it.estimated) ? "≈ " : "";
  }

  #meter(label: string, mark: string, used: number, cap?: number | null) {
    return html`<div class="stack tight">
      <div class="row">
        <span class="grow">${label}</span>
        ${cap && used >= cap ? html`<span class="badge failed">At its cap</span>` : nothing}
        <span class="end">${mark}${number(this.hass, used)}${cap ? ` of ${number(this.hass, cap)}` : ""}</span>
      </div>
      ${cap ? html`<div class="bar"><div class=${used >= cap ? "failed" : "running"} style="width: ${Math.min(100, (100 * used) / cap)}%"></div></div>` : nothing}
    </div>`;
  }

  #row(label: string, rows: Used[]) {
    const total = (of: (row: Used) => number) => number(this.hass, sum(rows, of));
    return html`<tr>
      <th scope="row">${label}</th>
      <td>${total((it) => it.calls)}</td>
      <td>${this.#mark(rows)}${total((it) => it.input_tokens)}</td>
      <td>${this.#mark(rows)}${total((it) => it.output_tokens)}</td>
    </tr>`;
  }

  static override styles = [
    pageStyles,
    css`
      :host { display: flex; flex-direction: column; gap: 12px; padding-bottom: 16px; }
      .tiles { align-items: start; }
      table { width: 100%; table-layout: fixed; border-collapse: collapse; font-variant-numeric: tabular-nums; }
      th { font-size: 12px; font-weight: 400; color: var(--secondary-text-color); }
      td, thead th { padding: 2px 0; text-align: end; }
      tbody th { text-align: start; }
      summary { cursor: pointer; }
    `,
  ];
}
