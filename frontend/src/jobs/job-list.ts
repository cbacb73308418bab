import { mdiMagnify, mdiPlayCircleOutline } from "@mdi/js";
import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { call } from "../shared/api";
import { count, number } from "../shared/format";
import { fire, href } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { Pager } from "../shared/pager";
import { chip, empty, problem, searchBox } from "../shared/parts";
import { View } from "../shared/view";
import { CHANGES, changeMany } from "./changing";
import { dismiss } from "./dismissing";
import { jobRow } from "./row";
import { ALL, PENDING, total } from "./states";
import type { Change, Counts, Filter, JobSummary, State } from "./types";

const SHOWS: Record<string, { title: string; states?: State[] }> = {
  runs: { title: "Runs" },
  all: { title: "All jobs" },
  pending: { title: "Pending", states: PENDING },
  running: { title: "Running", states: ["running"] },
  failed: { title: "Failed", states: ["failed"] },
  cancelled: { title: "Cancelled", states: ["cancelled"] },
  succeeded: { title: "Succeeded", states: ["succeeded"] },
  dismissed: { title: "Replaced or dismissed" },
};

/** These lists are not what `counts` counts, so a change is made only to what is ticked. */
const EXPLAINED: Record<string, string> = {
  runs: "Jobs that no other job started",
  dismissed: "Jobs that a newer one replaced, and failures that were dismissed",
};

/** Jobs, filtered and live. `within` narrows it to one fan-out. Fires `show`. */
@customElement("wcdcos-job-list")
export class JobList extends View {
  @property() show = "runs";
  @property({ attribute: false }) within: Filter | undefined;
  @state() private search = "";
  @state() private chosen = new Map<string, State>();
  readonly #pager = new Pager(this);
  readonly #page = new Live(
    this,
    ["jobs"],
    () => call(this.hass, "jobs.browse", this.#query),
    () => this.#query,
  );

  get #filter(): Filter {
    return { ...this.within, states: SHOWS[this.show]?.states, search: this.search };
  }

  get #query() {
    return this.#pager.at({
      ...this.#filter,
      roots: this.show === "runs",
      put_away: this.show === "dismissed",
      limit: this.within ? 10 : 50,
    });
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has("show") || changed.has("search")) this.chosen = new Map();
  }

  override render() {
    const page = this.#page.value;
    const counts = page?.counts ?? {};
    const sizeOf = (name: string) =>
      name === "dismissed" ? (page?.put_away ?? 0) : total(counts, SHOWS[name]?.states);
    const shows = Object.entries(SHOWS).filter(
      ([name]) =>
        name === this.show ||
        (name !== "runs" && sizeOf(name)) ||
        (!this.within && name !== "dismissed"),
    );
    return html`<div class="stack">
      <div class="row wrap">
        ${shows.map(([name, { title }]) =>
          chip(
            html`${title} <span class="muted">${name === "runs" ? "" : number(this.hass, sizeOf(name))}</span>`,
            name === this.show,
            () => this.#choose(name),
          ),
        )}
        ${searchBox("Search jobs and devices", (text) => this.#find(text))}
      </div>
      ${problem(this.#page.error)}
      ${
        page &&
        html`<div class="card list">
          ${page.jobs.length ? this.#header(page.jobs, counts) : this.#empty(counts)}
          ${repeat(
            page.jobs,
            (job) => job.job_id,
            (job) => jobRow(this, job, this.#checkbox(`Select ${job.job_id}`, [job])),
          )}
          ${this.#pager.render(page.cursor)}
        </div>`
      }
    </div>`;
  }

  #choose(show: string): void {
    this.show = show;
    fire(this, "show", show);
  }

  #find(text: string): void {
    this.search = text;
    if (text && this.show === "runs") this.#choose("all");
  }

  #empty(counts: Counts) {
    if (this.search || total(counts))
      return empty(mdiMagnify, "No such jobs", "Try another filter or other words.");
    const advice = this.hass.user.is_admin
      ? html`The runs of <a href=${href("automations")}>durable automations</a> show here, and those of the pipelines that you draw in the <a href=${href("builder")}>builder</a>.`
      : html`The jobs that you start show here. See what you can run under <a href=${href("system", "apps")}>Apps</a>.`;
    return empty(mdiPlayCircleOutline, "No jobs yet", advice);
  }

  #header(jobs: JobSummary[], counts: Counts) {
    const mayChange = jobs.some((job) => job.may_change);
    for (const job of jobs) if (this.chosen.has(job.job_id)) this.chosen.set(job.job_id, job.state);
    const states = SHOWS[this.show]?.states ?? ALL;
    const shown = EXPLAINED[this.show] ?? count(this.hass, total(counts, states), "job");
    return html`<header class="row wrap" style="min-height: 53px; gap: 12px">
      ${this.#checkbox("Select all on this page", jobs)}
      <span class="grow muted">${this.chosen.size ? `${this.chosen.size} selected` : shown}</span>
      ${mayChange && !this.within && this.show !== "dismissed" ? this.#dismissButton(counts) : nothing}
      ${mayChange ? (["retry", "cancel"] as const).map((change) => this.#bulkButton(change, counts, states)) : nothing}
    </header>`;
  }

  /** Acts on the selection, or without one on all that the filter finds. */
  #bulkButton(change: Change, counts: Counts, shown: State[]) {
    const { title, states } = CHANGES[change];
    const job_ids = [...this.chosen].filter(([, it]) => states.includes(it)).map(([id]) => id);
    // Somebody wanted a cancelled job stopped, so it is retried only where it is asked for.
    const fitting = states.filter(
      (it) => shown.includes(it) && (it !== "cancelled" || shown !== ALL),
    );
    const [jobs, which] = this.chosen.size
      ? [job_ids.length, { job_ids }]
      : [this.show in EXPLAINED ? 0 : total(counts, fitting), { ...this.#filter, states: fitting }];
    const act = async () => {
      if (await changeMany(this, change, jobs, which)) this.chosen = new Map();
    };
    return jobs
      ? html`<button @click=${act}>${title} ${this.chosen.size ? "" : "all"} ${number(this.hass, jobs)}</button>`
      : nothing;
  }

  #dismissButton(counts: Counts) {
    const job_ids = [...this.chosen].filter(([, it]) => it === "failed").map(([id]) => id);
    const jobs = this.chosen.size ? job_ids.length : this.show === "failed" && counts.failed;
    const act = async () => {
      const which = this.chosen.size ? { job_ids } : this.#filter;
      if (await this.attempt(() => dismiss(this, which))) this.chosen = new Map();
    };
    return jobs
      ? html`<button @click=${act}>Dismiss ${this.chosen.size ? "" : "all"} ${number(this.hass, jobs)}</button>`
      : nothing;
  }

  #checkbox(label: string, jobs: JobSummary[]) {
    const checked = jobs.every((job) => this.chosen.has(job.job_id));
    const toggle = () => {
      for (const job of jobs) {
        if (checked) this.chosen.delete(job.job_id);
        else this.chosen.set(job.job_id, job.state);
      }
      this.requestUpdate();
    };
    return html`<input type="checkbox" aria-label=${label} .checked=${live(checked)} @change=${toggle} />`;
  }

  static override styles = pageStyles;
}
