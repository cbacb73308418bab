import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { call } from "../shared/api";
import { duration, time } from "../shared/format";
import { href, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { facts, icon, json, problem, section } from "../shared/parts";
import { loadPeople, nameOf } from "../shared/people";
import { View } from "../shared/view";
import { CHANGES, changeOne, changesFor } from "./changing";
import { dismiss } from "./dismissing";
import { jobLink, reasonsInWords } from "./reasons";
import { stateBadge } from "./states";
import { stepList, stepStyles } from "./steps";
import { OUTCOMES } from "./timeline";
import type { InspectedJob } from "./types";

/** All that is known of one job. */
@customElement("wcdcos-job-details")
export class JobDetails extends View {
  @property() jobId = "";
  @property({ type: Boolean }) mayChange = false;
  /** The page has no other job, and its title names this one. */
  @property({ type: Boolean }) alone = false;
  readonly #people = new Live(this, [], () => loadPeople(this.hass));
  readonly #job = new Live(
    this,
    ["jobs"],
    () => call(this.hass, "jobs.inspect", { job_id: this.jobId }),
    () => this.jobId,
  );

  override render() {
    const job = this.#job.value;
    if (!job) return problem(this.#job.error);
    const changes = this.mayChange ? changesFor(job) : [];
    return html`<div class="card padded stack">
      <div class="row wrap">
        ${this.alone ? nothing : html`<h3>${job.label ?? job.function}</h3>`}
        ${stateBadge(job.state)}<span class="grow"></span>
        ${this.mayChange && job.state === "failed" ? html`<button @click=${() => this.#dismiss()}>Dismiss</button>` : nothing}
        ${changes.map(
          (
            change,
          ) => html`<button class=${change === "retry" ? "primary" : "danger"} @click=${() => changeOne(this, change, job.job_id, job.label ?? job.function)}>
            ${icon(CHANGES[change].icon)}${CHANGES[change].title}
          </button>`,
        )}
      </div>
      ${job.error ? html`<div class="alert ${job.state}">${job.error.message} <div class="muted small">${job.error.code}</div></div>` : nothing}
      ${
        job.waiting_for.length
          ? html`<div class="alert waiting">${reasonsInWords(this.hass, job.waiting_for, job.outlook).map((reason) => html`<p>${reason}</p>`)}</div>`
          : nothing
      }
      ${job.old_version ? html`<div class="alert">${job.old_version}</div>` : nothing}
      ${job.steps ? section("Steps", stepList(job.steps)) : nothing}
      ${this.#facts(job)}
      ${this.#arguments(job)}
      ${job.result === null ? nothing : section("Result", json(job.result))}
      ${job.traceback && !job.steps ? section("Traceback", json(job.traceback)) : nothing}
      ${
        job.processes.length
          ? section(
              "Processes",
              job.processes.slice(-50).map((it) => this.#process(it)),
            )
          : nothing
      }
    </div>`;
  }

  async #dismiss(): Promise<void> {
    if (await this.attempt(() => dismiss(this, { job_ids: [this.jobId] }))) navigate(href("jobs"));
  }

  #arguments(job: InspectedJob) {
    if (job.steps)
      return html`<details><summary class="muted">As it is stored</summary>${json(job.arguments)}</details>`;
    return Object.keys(job.arguments).length ? section("Arguments", json(job.arguments)) : nothing;
  }

  #facts(job: InspectedJob) {
    const { hass } = this;
    const { source } = job;
    return facts({
      [source?.url.includes("/script/") ? "Script" : "Automation"]:
        source &&
        (hass.user.is_admin ? html`<a href=${source.url}>${source.name}</a>` : source.name),
      Job: job.steps ? job.job_id : `${job.job_id}, ${job.function}`,
      "Started by": job.parent_id
        ? html`Job ${jobLink(job.parent_id)}`
        : nameOf(job.caller, this.#people.value),
      After: job.after.length && job.after.slice(0, 20).map((id) => html`${jobLink(id)} `),
      Key: job.key,
      Queue: job.queue,
      Attempts: job.attempts,
      Submitted: time(hass, job.created_at),
      Due: time(hass, job.due_at),
      Expires: time(hass, job.expires_at),
      Finished: time(hass, job.finished_at),
      See:
        hass.user.is_admin &&
        html`<a href=${href("system", "data", `process:${job.job_id}`)}>Its data</a> ·
          <a href=${href("system", "data", `pipeline:${job.pipeline_id}`)}>The run's data</a> ·
          <a href=${href("system", "audit", job.job_id)}>Audit log</a>`,
    });
  }

  #process({ number, started_at, finished_at, outcome, log }: InspectedJob["processes"][number]) {
    const { hass } = this;
    const end = finished_at
      ? `${OUTCOMES[outcome ?? ""]?.[1] ?? outcome} after ${duration(hass, Date.parse(finished_at) - Date.parse(started_at))}`
      : "is under way";
    const lines = log.map(
      ({ at, level, message }) =>
        html`<div class="level-${level}"><span class="muted">${time(hass, at)}</span> ${message}</div>`,
    );
    return html`<p>${number}. Began at ${time(hass, started_at)} and ${end}</p>
      ${lines.length ? html`<pre tabindex="0" aria-label="Log">${lines}</pre>` : nothing}`;
  }

  static override styles = [
    pageStyles,
    stepStyles,
    css`
      summary { cursor: pointer; }
      .level-warning { color: var(--warning-color); }
      .level-error { color: var(--error-color); }
    `,
  ];
}
