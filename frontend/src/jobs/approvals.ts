import { mdiAccountCheckOutline } from "@mdi/js";
import { html } from "lit";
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
}

declare module "../shared/api" {
  interface Syscalls {
    "approvals.list": [object, { approvals: Approval[] }];
    "approvals.answer": [{ token: string; approve: boolean }, unknown];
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

export function approvalRow(host: View, approval: Approval) {
  const { token, title, message, expires_at } = approval;
  const answer = (approve: boolean) =>
    call(host.hass, "approvals.answer", { token, approve }).then(
      () => toast(host, approve ? "Approved." : "Declined."),
      (error) => toast(host, messageOf(error)),
    );
  return html`<div class="item wrap">
    <span style="color: var(--warning-color)">${icon(mdiAccountCheckOutline)}</span>
    <div class="grow" style="flex-basis: 200px">
      ${title && html`<p><b>${title}</b></p>`}
      <p style="white-space: pre-wrap">${message}</p>
      <p class="muted small">
        ${approval.name} · ${jobLink(approval.job_id)}${expires_at && ` · until ${time(host.hass, expires_at)}`}
      </p>
    </div>
    <div class="row" style="margin-inline-start: auto">
      <button class="danger" @click=${() => answer(false)}>Decline</button>
      <button class="primary" @click=${() => answer(true)}>Approve</button>
    </div>
  </div>`;
}
