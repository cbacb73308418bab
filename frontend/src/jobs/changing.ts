// Retrying and cancelling.
import { mdiReplay, mdiStopCircleOutline } from "@mdi/js";
import { html } from "lit";
import { call, messageOf } from "../shared/api";
import { ask } from "../shared/dialog";
import { count } from "../shared/format";
import { toast } from "../shared/hass";
import type { View } from "../shared/view";
import { ENDED_BADLY, UNFINISHED } from "./states";
import type { BulkPage, Change, Filter, Reason, State } from "./types";

export const CHANGES = {
  retry: { title: "Retry", done: "Retried", icon: mdiReplay, states: ENDED_BADLY },
  cancel: { title: "Cancel", done: "Cancelled", icon: mdiStopCircleOutline, states: UNFINISHED },
};

export function changeFor(state: State): Change | undefined {
  return (["retry", "cancel"] as const).find((change) => CHANGES[change].states.includes(state));
}

/** What can be done with a job. A retry also lets one go on that is held for a decision. */
export function changesFor(job: { state: State; waiting_for: Reason[] }): Change[] {
  const held = job.waiting_for.some(({ kind }) => kind === "decision");
  return held ? ["retry", "cancel"] : [changeFor(job.state) ?? []].flat();
}

export function changeOne(host: View, change: Change, job_id: string, name = "job"): void {
  const submit = async () => {
    const answer = await call(host.hass, `jobs.${change}`, { job_id });
    const tooLate = Object(answer).cancelled === 0;
    toast(
      host,
      tooLate
        ? `Nothing to cancel: ${job_id} had already ended, or is cleaning up.`
        : `${CHANGES[change].done} ${job_id}.`,
    );
  };
  if (change === "retry") {
    submit().catch((error) => toast(host, messageOf(error)));
    return;
  }
  // A live list may have moved another job under the pointer.
  const title = `Cancel ${name} ${job_id}?`;
  void ask(host, {
    title,
    body: html`<p>The jobs that it started are cancelled too.</p>`,
    confirm: "Cancel job",
    danger: true,
    submit,
  });
}

/** Ask first, since `jobs` may be far more than are on the screen. */
export function changeMany(
  host: View,
  action: Change,
  jobs: number,
  which: Filter & { job_ids?: string[] },
): Promise<boolean> {
  const { title, done } = CHANGES[action];
  const confirm = `${title} ${count(host.hass, jobs, "job")}`;
  return ask(host, {
    title: `${confirm}?`,
    body: html`<p>${action === "retry" ? "Jobs that failed because of them run again too." : "The jobs that they started are cancelled too."}</p>`,
    confirm,
    danger: action === "cancel",
    async submit() {
      const pages: BulkPage[] = [];
      do {
        pages.push(await call(host.hass, "jobs.bulk", { action, ...which, ...pages.at(-1)?.next }));
      } while (pages.at(-1)?.next);
      const sum = (name: "changed" | "refused") =>
        count(
          host.hass,
          pages.reduce((all, page) => all + page[name], 0),
          "job",
        );
      const reason = pages.find((page) => page.reason)?.reason;
      toast(
        host,
        `${done} ${sum("changed")}.${reason ? ` Left ${sum("refused")}: ${reason}` : ""}`,
      );
    },
  });
}
