// Showing the ways in which a statement file can be read.
import { css, html } from "lit";
import { count, day, money } from "../shared/format";
import type { Hass } from "../shared/hass";
import type { Repeats, SampleRow, Samples } from "./books";

export const QUESTIONS: Record<string, string> = {
  date_order: "How are its dates written?",
  sign: "How does it show purchases?",
  decimal_mark: "What marks its decimals?",
};
export const ANSWERS: Record<string, string> = {
  dmy: "Day first",
  mdy: "Month first",
  ymd: "Year first",
  purchases_negative: "As negative",
  purchases_positive: "As positive",
  ".": "A point: 12.50",
  ",": "A comma: 12,50",
};

/** What `preview_file` gives. A file that cannot be imported yet has no `rows`. */
export interface Preview {
  problems: string[];
  question?: string;
  samples?: Samples;
  accounts?: string[];
  rows?: number;
  new_transactions?: number;
  first?: string;
  last?: string;
  money_out?: string;
  money_in?: string;
  currencies?: string[];
  sample?: SampleRow[];
  repeats?: Repeats[];
  alternatives?: Record<string, Samples>;
  read_as?: Record<string, string>;
}

export function sampleRows(hass: Hass, rows: SampleRow[]) {
  return html`<div class="samples small">${rows.map(
    ({ date, description, amount, currency }) => html`<span class="muted">${day(hass, date)}</span>
      <span class="clip">${description}</span>
      <span class="end">${money(hass, Math.abs(Number(amount)), currency)} ${Number(amount) < 0 ? "out" : "in"}</span>`,
  )}</div>`;
}

/** A card for each answer, with what `control` gives for it above its rows. */
export function ways(
  hass: Hass,
  samples: Samples,
  control: (choice: string, title: string) => unknown,
) {
  return html`<div class="ways">${Object.entries(samples).map(
    ([choice, rows]) =>
      html`<div class="card stack tight">${control(choice, ANSWERS[choice] ?? choice)}${sampleRows(hass, rows)}</div>`,
  )}</div>`;
}

export function repeated(hass: Hass, { account, rows }: Repeats) {
  return html`<b>${account}</b> already has ${count(hass, rows, "row")} of this file, which would count twice.`;
}

export function accountField(names: string[], hint: string, required = true) {
  return html`<label>Account
      <input name="account" list="accounts" ?required=${required} maxlength="100" pattern="\\s*[^.\\s\\/\\\\][^\\/\\\\]*" title="A name without slashes" autocomplete="off" />
      <span class="muted small">${hint}</span>
    </label>
    <datalist id="accounts">${names.map((name) => html`<option value=${name}></option>`)}</datalist>`;
}

export const readingStyles = css`
  .ways { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 280px), 1fr)); gap: 8px; }
  .ways > .card { padding: 12px; gap: 8px; }
  .ways button { align-self: start; }
  .ways label { flex-direction: row; align-items: center; gap: 8px; font-weight: 500; }
  .ways input { min-height: 0; }
  .samples { display: grid; grid-template-columns: auto minmax(0, 1fr) auto; gap: 2px 12px; }
`;
