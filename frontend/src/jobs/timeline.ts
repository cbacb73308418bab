import { css, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { duration, number, time } from "../shared/format";
import { pageStyles } from "../shared/layout";
import { View } from "../shared/view";
import { overall, total } from "./states";
import type { GraphNode, Span, State } from "./types";

/** How a process can end: the state whose colour it takes, and in words. */
export const OUTCOMES: Record<string, [State, string]> = {
  succeeded: ["succeeded", "succeeded"],
  failed: ["failed", "failed"],
  cancelled: ["cancelled", "was cancelled"],
  started_over: ["succeeded", "started over"],
  parked: ["waiting", "was put aside while it waited"],
  died: ["failed", "ended with its worker"],
  hung: ["failed", "hung"],
  stopped: ["cancelled", "was interrupted by a restart"],
};

/** When each process of a run was under way. A fan-out is one bar. */
@customElement("wcdcos-timeline")
export class Timeline extends View {
  @property({ attribute: false }) nodes: GraphNode[] = [];
  #tick: number | undefined;

  override updated(): void {
    clearTimeout(this.#tick);
    const growing = this.nodes.some(({ spans }) => spans.some((span) => !span.finished_at));
    if (growing && this.isConnected) this.#tick = setTimeout(() => this.requestUpdate(), 1000);
  }

  override render() {
    const times = ({ started_at, finished_at }: Span) => {
      const began = Date.parse(started_at);
      return [began, finished_at ? Date.parse(finished_at) : Math.max(began, Date.now())] as const;
    };
    const all = this.nodes.flatMap(({ spans }) => spans.flatMap(times));
    if (!all.length) return html`<p class="muted">Nothing has started yet.</p>`;
    const first = Math.min(...all);
    const length = Math.max(...all) - first || 1;
    const bar = (node: GraphNode, span: Span) => {
      const [began, ended] = times(span);
      const [tone] = OUTCOMES[span.outcome ?? ""] ?? [overall(node.counts)];
      const words = `${time(this.hass, began)}, ${duration(this.hass, ended - began)}`;
      return html`<span class=${tone} role="img" aria-label=${words} title=${words}
        style="left: ${(100 * (began - first)) / length}%; width: ${(100 * (ended - began)) / length}%"></span>`;
    };
    return html`<div class="chart small">
      ${this.nodes.map(
        (node) => html`
          <span class="clip">${node.label ?? node.function}
            <span class="muted">${total(node.counts) > 1 ? `× ${number(this.hass, total(node.counts))}` : ""}</span>
          </span>
          <div class="track">${node.spans.map((span) => bar(node, span))}</div>`,
      )}
      <span></span>
      <div class="row muted"><span class="grow">${time(this.hass, first)}</span>${duration(this.hass, length)}</div>
    </div>`;
  }

  static override styles = [
    pageStyles,
    css`
      .chart { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: 6px 12px; align-items: center; }
      .track { position: relative; height: 14px; border-radius: 4px; background: var(--primary-background-color); }
      .track > * { position: absolute; height: 100%; min-width: 3px; border-radius: 4px; background: var(--tone); }
    `,
  ];
}
