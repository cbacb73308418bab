import { html, nothing } from "lit";
import { CHANGES, changeFor, changeOne } from "../jobs/changing";
import { STATES } from "../jobs/states";
import type { Job } from "../jobs/types";
import { call } from "../shared/api";
import { time } from "../shared/format";
import { type Hass, href } from "../shared/hass";
import { choice } from "../shared/parts";
import type { View } from "../shared/view";
import { functionOf, type Place } from "./api";

export async function recentRuns(hass: Hass, place: Place): Promise<Job[]> {
  return (await call(hass, "jobs.list", { function: functionOf(place), limit: 20 })).jobs;
}

export function runPicker(
  hass: Hass,
  runs: Job[],
  chosen: string,
  choose: (jobId: string) => void,
  none?: string,
) {
  if (!runs.length) return nothing;
  const options = runs.map((it): [string, string] => [
    it.job_id,
    `${time(hass, it.created_at)} · ${STATES[it.state].title}${it.label?.startsWith("Only ") ? ` · ${it.label}` : ""}`,
  ]);
  return choice("Runs", none ? [["", none], ...options] : options, chosen, choose);
}

/** What can be done about a run. */
export function runActions(host: View, job: Job) {
  const change = changeFor(job.state);
  return html`
    ${change ? html`<button @click=${() => changeOne(host, change, job.job_id)}>${CHANGES[change].title}</button>` : nothing}
    <a class="button" href=${href("jobs", "run", job.job_id)}>Details</a>
  `;
}
