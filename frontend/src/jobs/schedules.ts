import { mdiCalendarClock } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { call } from "../shared/api";
import { duration, number, time } from "../shared/format";
import { href, INTEGRATION_PAGE } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, facts, problem } from "../shared/parts";
import { View } from "../shared/view";
import { stateBadge } from "./states";
import type { State } from "./types";

interface Schedule {
  app: string;
  name: string;
  function: string;
  cron?: string;
  interval?: number;
  sun?: string;
  offset?: number;
  next_runs: string[];
  last_job: { job_id: string; state: State } | null;
  skips: number;
  last_skip: { time: string; reason: string } | null;
  problem: string | null;
}

declare module "../shared/api" {
  interface Syscalls {
    "schedules.list": [{ runs: number }, { schedules: Schedule[] }];
  }
}

const SKIPS: Record<string, string> = {
  missed: "Home Assistant was off",
  too_late: "it was too late",
  still_running: "the run before had not ended",
  too_many: "too many runs were overdue",
  refused: "its job was refused",
};

@customElement("wcdcos-schedules")
export class Schedules extends View {
  readonly #listed = new Live(this, ["schedules", "jobs"], () =>
    call(this.hass, "schedules.list", { runs: 3 }),
  );

  override render() {
    const schedules = this.#listed.value?.schedules;
    const advice = this.hass.user.is_admin
      ? html`Add one on the <a href=${INTEGRATION_PAGE}>integration's page</a>, or under <code>schedules</code> in an app's app.yaml.`
      : "An administrator can add one, and let you see it.";
    return html`<div class="stack">
      ${problem(this.#listed.error)}
      ${schedules?.length === 0 ? html`<div class="card">${empty(mdiCalendarClock, "No schedules", advice)}</div>` : nothing}
      <div class="tiles">${schedules?.map((schedule) => this.#tile(schedule))}</div>
    </div>`;
  }

  #tile(schedule: Schedule) {
    const { last_job, last_skip } = schedule;
    const { hass } = this;
    return html`<div class="card padded stack">
      <h3>${schedule.name}</h3>
      ${problem(schedule.problem ?? undefined)}
      ${facts({
        Runs: schedule.name !== schedule.function && schedule.function,
        When: this.#rule(schedule),
        Next: schedule.next_runs.map((run) => html`<div>${time(hass, run)}</div>`),
        Last:
          last_job &&
          html`<a href=${href("jobs", "run", last_job.job_id)}>${stateBadge(last_job.state)}</a>`,
        Skipped:
          last_skip &&
          `${number(hass, schedule.skips)}, last at ${time(hass, last_skip.time)}: ${SKIPS[last_skip.reason] ?? last_skip.reason}`,
      })}
    </div>`;
  }

  #rule({ cron, interval, sun, offset }: Schedule) {
    if (cron) return html`<code>${cron}</code>`;
    if (interval) return `Every ${duration(this.hass, interval * 1000)}`;
    if (!offset) return `At ${sun}`;
    return `${duration(this.hass, Math.abs(offset) * 1000)} ${offset < 0 ? "before" : "after"} ${sun}`;
  }

  static override styles = pageStyles;
}
