import {
  mdiAlertCircle,
  mdiCancel,
  mdiCheckCircle,
  mdiClockOutline,
  mdiLinkVariant,
  mdiPauseCircle,
  mdiPlayCircle,
  mdiTrayFull,
} from "@mdi/js";
import { html } from "lit";
import { icon } from "../shared/parts";
import type { Counts, State } from "./types";

/** The most pressing first: a fan-out is shown in the first state that any of its jobs has. */
export const STATES: Record<State, { title: string; icon: string }> = {
  running: { title: "Running", icon: mdiPlayCircle },
  waiting: { title: "Waiting", icon: mdiPauseCircle },
  queued: { title: "Queued", icon: mdiTrayFull },
  scheduled: { title: "Scheduled", icon: mdiClockOutline },
  blocked: { title: "Blocked", icon: mdiLinkVariant },
  failed: { title: "Failed", icon: mdiAlertCircle },
  cancelled: { title: "Cancelled", icon: mdiCancel },
  succeeded: { title: "Succeeded", icon: mdiCheckCircle },
};

export const ALL = Object.keys(STATES) as State[];
/** As the sensor and Assist count them. */
export const PENDING: State[] = ["blocked", "scheduled", "queued", "waiting"];
export const UNFINISHED: State[] = [...PENDING, "running"];
export const ENDED_BADLY: State[] = ["failed", "cancelled"];

export function total(counts: Counts, states = ALL): number {
  return states.reduce((sum, state) => sum + (counts[state] ?? 0), 0);
}

export function overall(counts: Counts): State {
  return ALL.find((state) => counts[state]) ?? "succeeded";
}

export function stateBadge(state: State) {
  return html`<span class="badge ${state}">${icon(STATES[state].icon)}${STATES[state].title}</span>`;
}

export function stateIcon(state: State) {
  return html`<span class=${state} style="color: var(--tone)" role="img" aria-label=${STATES[state].title}>${icon(STATES[state].icon)}</span>`;
}

export function progressBar(
  done: number,
  all: number,
  parts: [State, number][] = [["running", done]],
) {
  return html`<div class="bar" role="progressbar" aria-valuenow=${done} aria-valuemax=${all}>
    ${parts.map(([state, part]) => html`<span class=${state} style="width: ${(100 * part) / (all || 1)}%"></span>`)}
  </div>`;
}
