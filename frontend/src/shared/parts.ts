import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { href } from "./hass";

/** An icon from `@mdi/js`. */
export function icon(path: string): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${path}></path></svg>`;
}

export function iconButton(path: string, label: string, click: () => unknown): TemplateResult {
  return html`<button class="round" type="button" title=${label} aria-label=${label} @click=${click}>
    ${icon(path)}
  </button>`;
}

/** What a view shows while it has nothing to show: what to do first. */
export function empty(path: string, title: string, advice: unknown): TemplateResult {
  return html`<div class="empty">${icon(path)}<h3>${title}</h3><p>${advice}</p></div>`;
}

export function json(value: unknown): TemplateResult {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
  return html`<pre tabindex="0">${text}</pre>`;
}

export function section(title: string, content: unknown): TemplateResult {
  return html`<section class="stack tight"><h4>${title}</h4>${content}</section>`;
}

/** A list of names and values, without those that have no value. */
export function facts(entries: Record<string, unknown>): TemplateResult {
  const given = Object.entries(entries).filter(([, value]) => value);
  return html`<dl>${given.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
}

export function searchBox(label: string, change: (text: string) => void): TemplateResult {
  const input = (event: Event) => change((event.target as HTMLInputElement).value.trim());
  return html`<input class="search" type="search" placeholder=${label} aria-label=${label} @input=${input} />`;
}

export function choice(
  label: string,
  options: [value: string, title: string][],
  chosen: string,
  change: (value: string) => void,
): TemplateResult {
  return html`<select aria-label=${label}
    @change=${(event: Event) => change((event.target as HTMLSelectElement).value)}>
    ${options.map(([value, title]) => html`<option value=${value} .selected=${live(value === chosen)}>${title}</option>`)}
  </select>`;
}

export function chip(title: unknown, pressed: boolean, click: () => void): TemplateResult {
  return html`<button class="chip" aria-pressed=${pressed} @click=${click}>${title}</button>`;
}

/** The pages of one tab. The address of each is the tab's, followed by its key. */
export function subpages(
  tab: string,
  titles: Record<string, unknown>,
  current: string,
): TemplateResult {
  return html`<nav class="subpages">
    ${Object.entries(titles).map(
      ([page, title]) =>
        html`<a href=${href(tab, page)} aria-current=${page === current ? "page" : "false"}>${title}</a>`,
    )}
  </nav>`;
}

export function problem(message: string | undefined): TemplateResult | typeof nothing {
  return message ? html`<div class="alert failed" role="alert">${message}</div>` : nothing;
}
