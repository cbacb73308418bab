import { html } from "lit";
import { time } from "../shared/format";
import { type Hass, href } from "../shared/hass";
import type { Reason } from "./types";

export function jobLink(id: string) {
  return html`<a href=${href("jobs", "run", id)}>${id}</a>`;
}

/** Why a job is not running, in words. */
export function reasonInWords(hass: Hass, { kind, job_id, name, until, cause }: Reason): unknown {
  if (job_id) return html`Waits for job ${jobLink(job_id)}`;
  const when = time(hass, until);
  const deadline = when && `, until ${when} at the latest`;
  const words: Record<string, string> = {
    time: `Due at ${when}`,
    retry: `Tries again at ${when}`,
    "jobs.back_off": `Tries again at ${when}`,
    "time.sleep": `Sleeps until ${when}`,
    start: "Waits for Home Assistant to finish starting",
    app: `The app ${name} cannot run. ${cause}`,
    queue: `Waits for its turn in the queue ${name}`,
    slot: "Waits for other jobs of its function to finish",
    worker: "Waits for a worker",
    "ha.confirm": `Waits for an approval${deadline}`,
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
