import { html } from "lit";
import { join } from "lit/directives/join.js";
import { time } from "../shared/format";
import { type Hass, href } from "../shared/hass";
import { capitalized } from "./rules";
import type { Outlook, Reason } from "./types";

export function jobLink(id: string) {
  return html`<a href=${href("jobs", "run", id)}>${id}</a>`;
}

const MOST_NAMED = 5;

/** Why a job is not running, a sentence for each cause. The kernel lists only the first few. */
export function reasonsInWords(hass: Hass, reasons: Reason[], outlook: Outlook[] = []): unknown[] {
  if (outlook.length)
    return outlook.map(
      ({ text, at, until }) =>
        `${capitalized(text)}${at ? ` at ${time(hass, at)}` : ""}${until ? `, until ${time(hass, until)} at the latest` : ""}`,
    );
  const late = reasons.find(({ kind }) => kind === "late");
  if (late) return [inWords(hass, late)];
  const jobs = reasons.flatMap(({ job_id }) => job_id ?? []);
  const others = reasons.filter(({ job_id }) => !job_id).map((reason) => inWords(hass, reason));
  const links = [...join(jobs.slice(0, MOST_NAMED).map(jobLink), ", ")];
  const awaited = html`Waits for ${links}${jobs.length > MOST_NAMED ? " and more jobs" : ""}`;
  return [...new Set(others), ...(jobs.length ? [awaited] : [])];
}

function inWords(hass: Hass, { kind, name, until, cause }: Reason): string {
  const when = time(hass, until);
  const deadline = when && `, until ${when} at the latest`;
  const words: Record<string, string> = {
    time: `Due at ${when}`,
    retry: `Tries again at ${when}`,
    "jobs.back_off": `Tries again at ${when}`,
    "time.sleep": `Sleeps until ${when}`,
    decision: "Held back, since it may have run already. Retry it to let it go on, or cancel it",
    late: "Held, since it is overdue. Answer it under Approvals",
    turn: "Waits for the run before it to end",
    start: "Waits for Home Assistant to finish starting",
    app: `The app ${name} cannot run. ${cause}`,
    queue: `Waits for its turn in the queue ${name}`,
    slot: "Waits for other jobs of its function to finish",
    worker: "Waits for a worker",
    "ha.confirm": `Waits for an approval${deadline}`,
    "home.effect": `Waits at the step “${name}”${deadline}`,
    "nodes.step": `Waits for a node to run ${name}`,
    "ha.ask": "Waits for a model's answer",
    "ha.action": `Waits for the action ${name}`,
    "ha.wait_for_event": `Waits for the event ${name}${deadline}`,
    "messages.receive": `Waits for a message on ${name}${deadline}`,
    "messages.request": `Waits for a reply${deadline}`,
    "documents.changes": "Waits for a document to change",
    "files.changes": "Waits for a file to change",
  };
  return words[kind] ?? `Waits for ${name || kind}${deadline}`;
}
