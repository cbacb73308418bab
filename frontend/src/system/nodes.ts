import { mdiServerNetwork } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { jobLink } from "../jobs/reasons";
import { progressBar } from "../jobs/states";
import { command } from "../shared/api";
import { count, duration, number, time } from "../shared/format";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, problem } from "../shared/parts";
import { View } from "../shared/view";

interface Machine {
  name: string;
  tags: Record<string, number>;
  slots: number;
  running: number;
  silent: boolean;
  processor?: number | null;
  memory?: number | null;
}

interface Cluster {
  title: string;
  connecting: boolean;
  problem: string | null;
  nodes: Machine[];
}

interface Step {
  job_id: string;
  function: string;
  name: string;
  tag: string;
  node: string;
  outcome?: keyof typeof OUTCOMES;
  ended_at?: string;
  seconds?: number | null;
}

interface Overview {
  clusters: Cluster[];
  waiting: Record<string, number>;
  running: Step[];
  ended: Step[];
}

const OUTCOMES = {
  running: ["running", "Running"],
  succeeded: ["succeeded", "Succeeded"],
  failed: ["failed", "Failed"],
  stopped: ["cancelled", "Stopped"],
  lost: ["waiting", "Node lost"],
};
const SETTINGS = "/config/integrations/integration/wcdcos";
// A node's load changes all the time, so no event tells of it.
const REFRESH_MILLISECONDS = 2000;

@customElement("wcdcos-nodes")
export class Nodes extends View {
  readonly #overview = new Live(this, [], () => command<Overview>(this.hass, "wcdcos/nodes"));
  #timer: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#timer = setInterval(
      () => document.hidden || this.#overview.refresh(),
      REFRESH_MILLISECONDS,
    );
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearInterval(this.#timer);
  }

  override render() {
    const { value, error } = this.#overview;
    if (!value) return problem(error);
    const steps = [...value.running, ...value.ended];
    const advice = html`An app's heavy steps can run on another machine. Run
      <code style="white-space: nowrap">wcdcos node --tags gpu</code> there, and paste its pairing code under
      <a href=${SETTINGS}>Add a cluster</a>.`;
    return html`<div class="stack">
      ${problem(error)}
      ${Object.entries(value.waiting).map(
        ([tag, waiting]) => html`<div class="alert waiting" role="status">
          <span>Waiting for a node with the tag <code>${tag}</code>: ${count(this.hass, waiting, "step")}</span>
        </div>`,
      )}
      ${value.clusters.length ? value.clusters.map((it) => this.#cluster(it)) : html`<div class="card">${empty(mdiServerNetwork, "No nodes", advice)}</div>`}
      ${steps.length ? html`<div class="card list"><header><h4>Latest steps</h4></header>${steps.map((it) => this.#step(it))}</div>` : nothing}
    </div>`;
  }

  #cluster({ title, connecting, problem: cause, nodes }: Cluster) {
    const note = connecting ? "Connecting…" : (cause ?? "No node has joined it.");
    return html`<div class="card list">
      <header><h4>Cluster ${title}</h4></header>
      ${nodes.length ? nodes.map((it) => this.#node(it)) : html`<div class="item muted">${note}</div>`}
    </div>`;
  }

  #node({ name, tags, slots, running, silent, processor, memory }: Machine) {
    const load = Object.entries({ Processor: processor, Memory: memory }).flatMap(
      ([what, share]) =>
        typeof share === "number" ? `${what} ${number(this.hass, Math.round(100 * share))} %` : [],
    );
    return html`<div class="item">
      <div class="grow">
        <p>${name}</p>
        <p class="muted small">${[`Tags: ${Object.keys(tags).join(", ") || "none"}`, ...(silent ? ["Does not answer"] : load)].join(" · ")}</p>
      </div>
      <div class="end stack tight">
        <span class="small">${number(this.hass, running)} of ${count(this.hass, slots, "slot")} in use</span>
        ${progressBar(running, slots)}
      </div>
    </div>`;
  }

  #step({ job_id, name, tag, node, outcome = "running", ended_at, seconds, ...job }: Step) {
    const [tone, title] = OUTCOMES[outcome];
    const took = typeof seconds === "number" && duration(this.hass, 1000 * seconds);
    return html`<div class="item">
      <div class="grow">
        <p>${name} on ${node} ${jobLink(job_id)}</p>
        <p class="muted small">${[job.function, tag, time(this.hass, ended_at), took].filter(Boolean).join(" · ")}</p>
      </div>
      <span class="badge ${tone}">${title}</span>
    </div>`;
  }

  static override styles = pageStyles;
}
