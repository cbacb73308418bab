import { html, nothing } from "lit";
import { duration, time } from "../shared/format";
import { href } from "../shared/hass";
import { iconButton } from "../shared/parts";
import type { View } from "../shared/view";
import { CHANGES, changeOne, changesFor } from "./changing";
import { reasonsInWords } from "./reasons";
import { progressBar, stateBadge, stateIcon } from "./states";
import type { JobSummary } from "./types";

/** A job as an item of a list. `lead` goes in front of it. */
export function jobRow(host: View, job: JobSummary, lead: unknown = nothing) {
  const { hass } = host;
  const [change] = job.may_change ? changesFor(job) : [];
  const [reason] = reasonsInWords(hass, job.waiting_for, job.outlook);
  const about = [
    job.job_id,
    job.label && !job.function.startsWith("home.") && job.function,
    job.key,
    job.attempts > 1 && `${job.attempts} attempts`,
    job.on_old_version && !job.finished_at && "on an old version",
  ];
  const took =
    job.started_at &&
    job.finished_at &&
    duration(hass, Date.parse(job.finished_at) - Date.parse(job.started_at));
  return html`<div class="item">
    ${lead}${stateIcon(job.state)}
    <div class="grow">
      <div class="clip">
        <a class="cover" style="display: inline" href=${href("jobs", "run", job.job_id)}>${job.label ?? job.function}</a>
        <span class="muted small">${about.filter(Boolean).join(" · ")}</span>
      </div>
      <div class="${reason ? "" : "clip"} muted small">${reason ?? job.error ?? (job.label || job.arguments === "{}" ? "" : job.arguments)}</div>
      ${job.progress && !job.finished_at ? progressBar(job.progress.done, job.progress.total) : nothing}
    </div>
    <span class="roomy">${stateBadge(job.state)}</span>
    <div class="end muted small roomy" style="min-width: 88px">
      ${time(hass, job.finished_at ?? job.started_at ?? job.created_at)}<br />${took}
    </div>
    ${
      change
        ? iconButton(CHANGES[change].icon, `${CHANGES[change].title} ${job.job_id}`, () =>
            changeOne(host, change, job.job_id, job.label ?? job.function),
          )
        : html`<span class="round roomy"></span>`
    }
  </div>`;
}
