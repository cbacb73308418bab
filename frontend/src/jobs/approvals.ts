import { mdiAccountCheckOutline } from "@mdi/js";
import { html, nothing } from "lit";
import { call, messageOf } from "../shared/api";
import { time } from "../shared/format";
import { toast } from "../shared/hass";
import { Live } from "../shared/live";
import { icon } from "../shared/parts";
import { pauseTaps } from "../shared/taps";
import type { View } from "../shared/view";
import { jobLink } from "./reasons";

export interface Approval {
  token: string;
  job_id: string;
  function: string;
  name: string;
  title: string | null;
  message: string;
  created_at: string;
  expires_at: string | null;
  /** It takes words for an answer. */
  question: boolean;
}

declare module "../shared/api" {
  interface Syscalls {
    "approvals.list": [object, { approvals: Approval[] }];
    "approvals.answer": [{ token: string; approve: boolean; text?: string }, unknown];
  }
}

/** The approvals that the user may answer. */
export function liveApprovals(host: View): Live<Approval[]> {
  const live: Live<Approval[]> = new Live(host, ["approvals"], async () => {
    const { approvals } = await call(host.hass, "approvals.list", {});
    // Somebody else's answer also moves the next question under the finger.
    if (
      live.value?.some(({ token }, place) => approvals[place] && approvals[place].token !== token)
    )
      void pauseTaps();
    return approvals;
  });
  return live;
}

/** The buttons that answer a request, and for a question the field to write in. */
export function answerForm(host: View, { token, question }: Approval) {
  const answer = (approve: boolean, text?: string) =>
    call(host.hass, "approvals.answer", { token, approve, text }).then(
      () => toast(host, approve ? (question ? "Answered." : "Approved.") : "Declined."),
      (error) => toast(host, messageOf(error)),
    );
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const text = new FormData(event.target as HTMLFormElement).get("text");
    void answer(true, question ? String(text) : undefined);
  };
  return html`<form class="row wrap" @submit=${submit}
    style="margin-inline-start: auto; justify-content: end; ${question ? "flex: 1 1 100%" : ""}">
    ${question ? html`<input name="text" required maxlength="8000" autocomplete="off" placeholder="Your answer" aria-label="Your answer" style="flex: 1 1 200px">` : nothing}
    <span class="row">
      <button type="button" class="danger" @click=${() => answer(false)}>Decline</button>
      <button class="primary">${question ? "Answer" : "Approve"}</button>
    </span>
  </form>`;
}

export function approvalRow(host: View, approval: Approval) {
  const { title, message, expires_at } = approval;
  return html`<div class="item wrap">
    <span style="color: var(--warning-color)">${icon(mdiAccountCheckOutline)}</span>
    <div class="grow" style="flex-basis: 200px">
      ${title && html`<p><b>${title}</b></p>`}
      <p style="white-space: pre-wrap">${message}</p>
      <p class="muted small">
        ${approval.name} · ${jobLink(approval.job_id)}${expires_at && ` · until ${time(host.hass, expires_at)}`}
      </p>
    </div>
    ${answerForm(host, approval)}
  </div>`;
}
