import { mdiCalendarClock, mdiDeleteOutline, mdiPencilOutline, mdiPlus } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import { number, time } from "../shared/format";
import { href } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, facts, icon, iconButton, problem } from "../shared/parts";
import { switchStyles, toggle } from "../shared/switch";
import { View } from "../shared/view";
import { type Rule, ruleInWords } from "./rules";
import { deleteSchedule } from "./schedule-flow";
import { editSchedule, scheduleFormStyles } from "./schedule-form";
import { stateBadge } from "./states";
import type { State } from "./types";

interface Schedule extends Rule {
  app: string;
  id: string;
  paused: boolean;
  switched_off: boolean;
  name: string;
  function: string;
  script?: string | null;
  next_runs: string[];
  last_job: { job_id: string; state: State } | null;
  skips: number;
  last_skip: { time: string; reason: string } | null;
  problem: string | null;
}

declare module "../shared/api" {
  interface Syscalls {
    "schedules.list": [{ runs: number }, { schedules: Schedule[] }];
    "schedules.pause": [{ app: string; id: string; paused: boolean }, null];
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

  #editing = false;

  override render() {
    // The server lists the soonest first, and a tile must not move away under its switch.
    const schedules = this.#listed.value?.schedules.toSorted((a, b) =>
      a.name.localeCompare(b.name),
    );
    const admin = this.hass.user.is_admin;
    const advice = admin
      ? "A schedule runs a script or an app's export at set times, and makes up for a run that Home Assistant was off for."
      : "An administrator can add one, and let you see it.";
    return html`<div class="stack">
      ${admin ? html`<div><button class="primary" @click=${() => this.#edit()}>${icon(mdiPlus)}Add a schedule</button></div>` : nothing}
      ${problem(this.#listed.error)}
      ${schedules?.length === 0 ? html`<div class="card">${empty(mdiCalendarClock, "No schedules", advice)}</div>` : nothing}
      <div class="tiles">${schedules?.map((schedule) => this.#tile(schedule))}</div>
    </div>`;
  }

  #tile(schedule: Schedule) {
    const { app, id, name, paused, last_job, last_skip } = schedule;
    const { hass } = this;
    const admin = hass.user.is_admin;
    const pause = (on: boolean) =>
      this.attempt(() => call(hass, "schedules.pause", { app, id, paused: !on }));
    return html`<div class="card padded stack">
      <div class="row">
        <h3 class="grow">${name}</h3>
        ${
          admin && app === "home"
            ? html`${iconButton(mdiPencilOutline, `Change ${name}`, () => this.#edit(schedule))}
              ${iconButton(mdiDeleteOutline, `Delete ${name}`, () => this.#delete(schedule))}`
            : nothing
        }
        ${admin ? toggle(`Run ${name} on schedule`, !paused, pause) : nothing}
      </div>
      ${problem(schedule.problem ?? undefined)}
      ${facts({
        Runs: schedule.script
          ? (hass.states[schedule.script]?.attributes.friendly_name ?? schedule.script)
          : name !== schedule.function && schedule.function,
        When: ruleInWords(hass, schedule) ?? html`<code>${schedule.cron}</code>`,
        Next: paused
          ? "Paused"
          : schedule.switched_off
            ? "None while its app, pipeline or agent is switched off"
            : schedule.next_runs.map((run) => html`<div>${time(hass, run)}</div>`),
        Last:
          last_job &&
          html`<a href=${href("jobs", "run", last_job.job_id)}>${stateBadge(last_job.state)}</a>`,
        Skipped:
          last_skip &&
          `${number(hass, schedule.skips)}, last at ${time(hass, last_skip.time)}: ${SKIPS[last_skip.reason] ?? last_skip.reason}`,
        "Set in": app !== "home" && html`<code>${app}/app.yaml</code>`,
      })}
    </div>`;
  }

  /** The dialog opens only once the form has come, which leaves time for a second tap. */
  async #edit(schedule?: Schedule): Promise<void> {
    if (this.#editing) return;
    this.#editing = true;
    await this.attempt(() => editSchedule(this, schedule));
    this.#editing = false;
  }

  #delete({ id, name }: Schedule): Promise<boolean> {
    return ask(this, {
      title: `Delete the schedule ${name}?`,
      body: html`<p>A run that has begun goes on. To stop it only for a while, use its switch.</p>`,
      confirm: "Delete",
      danger: true,
      submit: () => deleteSchedule(this.hass, id),
    });
  }

  static override styles = [pageStyles, switchStyles, scheduleFormStyles];
}
