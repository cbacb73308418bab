import { mdiArrowLeft } from "@mdi/js";
import { css, html, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { call } from "../shared/api";
import { count } from "../shared/format";
import { href, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { icon, problem } from "../shared/parts";
import { View } from "../shared/view";
import "./job-details";
import "./job-list";
import "./run-graph";
import { total } from "./states";
import "./timeline";
import type { Graph, GraphNode } from "./types";

/** The run that a job belongs to, with that job or a fan-out beside it. */
@customElement("wcdcos-run")
export class Run extends View {
  @property() jobId = "";
  @state() private group: string | undefined;
  readonly #graph = new Live(
    this,
    ["jobs"],
    () => call(this.hass, "jobs.graph", { job_id: this.jobId }),
    () => this.jobId,
  );

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("jobId")) this.group = undefined;
  }

  override render() {
    const graph = this.#graph.value;
    const rootId = graph?.pipeline_id.replace("p", "j");
    const root = graph?.nodes.find((node) => node.id === rootId) ?? graph?.nodes[0];
    const jobs = graph?.nodes.reduce((sum, node) => sum + total(node.counts), 0);
    return html`<div class="stack">
      <div class="row">
        <a class="button round" href=${href("jobs")} aria-label="Back to the jobs">${icon(mdiArrowLeft)}</a>
        <h2 class="clip">${root?.label ?? root?.function}</h2>
        <span class="muted end">${jobs && jobs > 1 ? count(this.hass, jobs, "job") : ""}</span>
      </div>
      ${problem(this.#graph.error)} ${graph && this.#body(graph)}
    </div>`;
  }

  #body(graph: Graph) {
    // An automation's steps say more than a graph of one node.
    const alone = graph.nodes.length === 1 && graph.nodes[0]?.function.startsWith("home.") === true;
    const details = html`<wcdcos-job-details .alone=${alone} .hass=${this.hass} .jobId=${this.jobId} .mayChange=${graph.may_change}></wcdcos-job-details>`;
    if (alone) return html`<div class="alone">${details}</div>`;
    const within = { pipeline_id: graph.pipeline_id, group: this.group };
    return html`<div class="columns">
      <div class="stack overview">
        <wcdcos-run-graph class="card" .hass=${this.hass} .graph=${graph} .chosen=${this.group ?? graph.node_of_job}
          @choose=${({ detail }: CustomEvent<GraphNode>) => this.#choose(detail)}></wcdcos-run-graph>
        <div class="card padded stack timeline">
          <h3>Timeline</h3>
          <wcdcos-timeline .hass=${this.hass} .nodes=${graph.nodes}></wcdcos-timeline>
        </div>
      </div>
      ${
        this.group
          ? keyed(
              this.group,
              html`<wcdcos-job-list show="all" .hass=${this.hass} .within=${within}
              @click=${this.#leaveGroup}></wcdcos-job-list>`,
            )
          : details
      }
    </div>`;
  }

  #choose(node: GraphNode): void {
    this.group = node.id === node.job_id ? undefined : node.id;
    if (!this.group) navigate(href("jobs", "run", node.job_id), true);
  }

  /** A link to the job that the address already names changes no route. */
  #leaveGroup(event: Event): void {
    if ((event.composedPath()[0] as HTMLAnchorElement).pathname === location.pathname)
      this.group = undefined;
  }

  static override styles = [
    pageStyles,
    css`
      .alone { max-width: 760px; }
      /* In one column, what was chosen in the graph comes right below it. */
      @container (max-width: 860px) {
        .overview { display: contents; }
        .timeline { order: 1; }
      }
    `,
  ];
}
