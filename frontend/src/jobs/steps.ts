// The steps of an automation, a script or a sequence, in the words that the server gives.
import {
  mdiArrowRightCircleOutline,
  mdiCheckCircle,
  mdiCircleSmall,
  mdiPlayCircle,
  mdiStopCircle,
} from "@mdi/js";
import { css, html, nothing, type TemplateResult } from "lit";
import { icon } from "../shared/parts";
import type { Step } from "./types";

const MARKS = {
  done: { title: "Done", icon: mdiCheckCircle, tone: "succeeded" },
  now: { title: "Now", icon: mdiPlayCircle, tone: "waiting" },
  reached: { title: "Last reached", icon: mdiStopCircle, tone: "cancelled" },
  next: { title: "Next", icon: mdiArrowRightCircleOutline, tone: "running" },
};

export function stepList(steps: Step[]): TemplateResult {
  return html`<ol class="steps">${steps.map(stepItem)}</ol>`;
}

function stepItem({ text, alias, status, blocks, parallel }: Step): TemplateResult {
  const mark = status && MARKS[status];
  // Of the branches of a step under way, only those that it has taken.
  const taken = blocks.filter((block) =>
    block.some((step) => step.status === "now" || step.status === "reached"),
  );
  const isAround = taken.length > 0;
  const shown = isAround && !parallel ? taken : blocks;
  return html`<li aria-current=${status === "now" && !isAround ? "step" : "false"}>
    <div class="row ${mark?.tone ?? "queued"}">
      <span style="color: var(--tone)">${icon(mark?.icon ?? mdiCircleSmall)}</span>
      <p class="grow">${text} ${alias ? html`<span class="muted small">${alias}</span>` : nothing}</p>
      ${mark && !isAround ? html`<span class="badge">${mark.title}</span>` : nothing}
    </div>
    ${shown.map(stepList)}
  </li>`;
}

export const stepStyles = css`
  .steps { display: grid; gap: 6px; margin: 0; padding: 0; list-style: none; }
  .steps .steps { margin: 6px 0 0; margin-inline-start: 9px; padding-inline-start: 12px; border-inline-start: var(--line); }
  .steps [aria-current="step"] { font-weight: 500; }
`;
