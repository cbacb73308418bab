import { html, nothing, type TemplateResult } from "lit";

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

export function problem(message: string | undefined): TemplateResult | typeof nothing {
  return message ? html`<div class="alert failed" role="alert">${message}</div>` : nothing;
}
