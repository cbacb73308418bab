import { Graph as Layout, layout } from "@dagrejs/dagre";
import { css, html, nothing, svg } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { number } from "../shared/format";
import { fire } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { View } from "../shared/view";
import { overall, progressBar, STATES, stateIcon, total } from "./states";
import type { Graph, GraphNode, State } from "./types";

type Point = { x: number; y: number };

const SIZE = { width: 190, height: 62 };
const SMALLEST_SCALE = 0.7;
const ENDED: State[] = ["succeeded", "failed", "cancelled"];

/** A job that comes after a sibling needs no line from their parent as well. */
function essential({ edges }: Graph): Graph["edges"] {
  const children = new Set(
    edges.filter((it) => it.kind === "child").map((it) => `${it.from}>${it.to}`),
  );
  return edges.filter(
    ({ kind, from: parent, to }) =>
      kind === "after" ||
      !edges.some(
        (it) => it.kind === "after" && it.to === to && children.has(`${parent}>${it.from}`),
      ),
  );
}

function arrange(graph: Graph, rankdir: "LR" | "TB") {
  const plan = new Layout();
  plan.setGraph({ rankdir, nodesep: 16, ranksep: 40, marginx: 16, marginy: 16 });
  for (const { id } of graph.nodes) plan.setNode(id, { ...SIZE });
  const edges = essential(graph);
  for (const { from, to } of edges) plan.setEdge(from, to, {});
  layout(plan);
  const { width = 0, height = 0 } = plan.graph();
  return {
    width,
    height,
    centres: new Map(graph.nodes.map(({ id }) => [id, plan.node(id) as Point])),
    lines: edges.map(({ from, to, kind }) => ({ kind, path: curve(plan.edge(from, to).points) })),
  };
}

/** A smooth line that starts and ends at the outer points and bends towards the inner ones. */
function curve(points: Point[]): string {
  const parts = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (!index || !next) return `${index ? "L" : "M"}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return parts.join(" ");
}

/** A run's jobs and what they depend on. Fires `choose` with a node. */
@customElement("wcdcos-run-graph")
export class RunGraph extends View {
  @property({ attribute: false }) graph!: Graph;
  @property() chosen = "";
  @state() private room = 0;
  #shape = "";
  #plan!: ReturnType<typeof arrange>;
  readonly #resizes = new ResizeObserver(() => {
    // A change of size from within the observer would be reported as a loop.
    requestAnimationFrame(() => {
      this.room = this.clientWidth;
    });
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#resizes.disconnect();
  }

  override willUpdate(): void {
    this.room ||= this.clientWidth;
    const shape = JSON.stringify([
      this.graph.nodes.map(({ id }) => id),
      this.graph.edges,
      this.room,
    ]);
    if (shape === this.#shape) return;
    this.#shape = shape;
    const across = arrange(this.graph, "LR");
    const down = across.width * 0.85 > this.room ? arrange(this.graph, "TB") : across;
    this.#plan = down.width < across.width ? down : across;
  }

  override render() {
    const { width, height, lines } = this.#plan;
    const zoom = Math.max(SMALLEST_SCALE, Math.min(1, (this.room - 1) / width));
    return html`<div class="canvas" style="width: ${width}px; height: ${height}px; zoom: ${zoom}">
      <svg width=${width} height=${height} aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0 8 4 0 8z"></path>
        </marker>
        ${lines.map(({ kind, path }) => svg`<path class="line ${kind}" d=${path} marker-end="url(#arrow)"></path>`)}
      </svg>
      ${repeat(
        this.graph.nodes,
        ({ id }) => id,
        (node) => this.#node(node),
      )}
    </div>`;
  }

  #node(node: GraphNode) {
    const { x, y } = this.#plan.centres.get(node.id) as Point;
    const { counts, progress } = node;
    const [jobs, ended, now] = [total(counts), total(counts, ENDED), overall(counts)];
    const failures = counts.failed ? ` · ${number(this.hass, counts.failed)} failed` : "";
    const name = node.label ?? node.function;
    return html`<button class="node ${now} ${jobs > 1 ? "many" : ""}" aria-pressed=${node.id === this.chosen} title=${name}
      style="left: ${x - SIZE.width / 2}px; top: ${y - SIZE.height / 2}px" @click=${() => fire(this, "choose", node)}>
      ${stateIcon(now)}
      <span class="grow">
        <div class="clip">${name}</div>
        <div class="clip muted small">
          ${jobs > 1 ? `${number(this.hass, ended)} / ${number(this.hass, jobs)}${failures}` : STATES[now].title}
        </div>
        ${
          jobs > 1
            ? progressBar(
                ended,
                jobs,
                ENDED.map((it) => [it, counts[it] ?? 0]),
              )
            : nothing
        }
        ${progress && !ended ? progressBar(progress.done, progress.total) : nothing}
      </span>
    </button>`;
  }

  static override styles = [
    pageStyles,
    css`
      :host {
        max-height: 70vh; padding: 16px 0; overflow: auto;
        background: radial-gradient(var(--divider-color) 1px, transparent 1px) 0 0 / 16px 16px;
      }
      .canvas { position: relative; margin: auto; }
      marker { fill: var(--secondary-text-color); }
      .line { fill: none; stroke: var(--secondary-text-color); stroke-width: 1.5; }
      .line.child { stroke-dasharray: 4 4; }
      .node, .node:hover {
        position: absolute; width: ${SIZE.width}px; height: ${SIZE.height}px; gap: 8px; padding: 0 10px;
        text-align: start; line-height: 1.4; color: inherit; border: 1px solid var(--tone); border-radius: 10px;
        background: color-mix(in srgb, var(--tone) 7%, var(--card-background-color));
      }
      .node .small { font-weight: 400; }
      .many { box-shadow: 4px 4px 0 -1px var(--card-background-color), 4px 4px 0 var(--tone); }
      .node[aria-pressed="true"] { outline: 2px solid var(--primary-color); outline-offset: 2px; }
      .node:focus-visible { outline: 2px dashed var(--primary-color); outline-offset: 2px; }
    `,
  ];
}
