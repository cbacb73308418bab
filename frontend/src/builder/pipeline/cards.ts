/** What each node of the canvas says. */
import {
  mdiHelp,
  mdiPlayCircleOutline,
  mdiRefresh,
  mdiRepeat,
  mdiRepeatVariant,
  mdiSourceBranch,
} from "@mdi/js";
import { html, nothing } from "lit";
import { overall, progressBar, STATES, stateIcon, total } from "../../jobs/states";
import type { InspectedJob, State } from "../../jobs/types";
import { icon } from "../../shared/parts";
import type { Fault } from "../api";
import { comparisonIn } from "../forms/comparisons";
import { BY_ROLE, CALLS, kindKey } from "../kinds";
import { inBrief, listed, type Mapping, mapping } from "../yaml/values";
import { failureBeforeJob, type Run } from "./run";
import { hasTwoExits } from "./steps";

export interface Card {
  /** For a screen reader. */
  label: string;
  /** A job's state, `faulty`, `skipped` or `idle`. */
  tone: string;
  content: unknown;
  hasTwoExits?: boolean;
}

interface Parts {
  icon: string;
  title: string;
  subtitle: string;
  marks?: unknown;
  lines: unknown[];
  fault?: Fault;
  state?: State;
  skipped?: boolean;
}

const MARKS = {
  if: [mdiSourceBranch, "Only if"],
  for_each: [mdiRepeat, "For each"],
  repeat: [mdiRepeatVariant, "Repeats"],
  retries: [mdiRefresh, "Retries"],
} as const;

const line = (name: string, value: unknown) =>
  html`<div class="clip"><span class="muted">${name}</span> ${inBrief(value)}</div>`;

/** A job's arguments. A step that is no function has them under `with`, beside its own key. */
export function inputOf({ function: name, arguments: all }: InspectedJob): unknown {
  const { _only, ...written } = all;
  const { action: _, with: given, ...others } = written;
  return name.includes(":") ? { ...mapping(given), ...others } : written;
}

const listInBrief = (items: unknown[]) =>
  items.length
    ? `${items.length} ${items.length > 1 ? "items" : "item"}: ${inBrief(items[0])}`
    : "no items";

function jobLines(job: InspectedJob): unknown[] {
  const output = job.error
    ? html`<div class="clip error">${job.error.message}</div>`
    : line(
        job.finished_at ? "Out" : `${STATES[job.state].title}…`,
        job.finished_at &&
          (Array.isArray(job.result) ? listInBrief(job.result) : (job.result ?? "–")),
      );
  return [line("In", inBrief(inputOf(job)) || "–"), output];
}

function card({ icon: path, title, subtitle, marks, lines, fault, state, skipped }: Parts): Card {
  const status =
    fault?.cause ?? (state ? STATES[state].title : skipped ? "Did not run" : undefined);
  return {
    label: status ? `${title}: ${status}` : title,
    tone: fault ? "faulty" : (state ?? (skipped ? "skipped" : "idle")),
    content: html`
      <div class="row head">
        <span class="kind">${icon(path)}</span>
        <div class="grow"><b class="clip">${title}</b><div class="clip muted small">${subtitle}</div></div>
        ${marks}${state ? stateIcon(state) : nothing}
      </div>
      <div class="body small">
        ${fault ? html`<p class="error" title=${fault.cause}>${fault.cause}</p>` : lines.slice(0, 2)}
      </div>
    `,
  };
}

function subjectOf(key: string, value: unknown): unknown {
  if (key === "sleep" && typeof value === "number") return { seconds: value };
  if (key !== "condition") return value;
  const parts = comparisonIn(value);
  if (parts) return `${parts.left.replace(/^steps\./, "")} ${parts.test} ${inBrief(parts.right)}`;
  const inWords = (it: unknown) => {
    const { condition, entity_id, state, ...others } = mapping(it);
    if (entity_id) return `${entity_id} ${state === undefined ? inBrief(others) : `is ${state}`}`;
    return condition ? `${condition} ${inBrief(others)}` : inBrief(it);
  };
  return listed(value).map(inWords).join(" and ");
}

export function stepCard(name: string, step: Mapping, fault?: Fault, run?: Run): Card {
  const key = kindKey(step, "step") ?? "";
  const kind = BY_ROLE.step[key];
  const isCall = CALLS.includes(key);
  const own = run?.steps.get(name);
  const failure = failureBeforeJob(run, name);
  // Between its rounds, all of its jobs have succeeded although it has not.
  const isOpen = step.repeat && !run?.job.finished_at && own && overall(own.counts) === "succeeded";
  const skipped = Boolean(run?.job.finished_at) && !own && !failure;
  const given = Object.entries(mapping(step.with));
  let lines: unknown[] = [
    ...(step.description ? [line("", step.description)] : []),
    ...(isCall ? [] : [line("", subjectOf(key, step[key]))]),
    ...given.map(([argument, value]) => line(argument, value)),
  ];
  if (failure) lines = [html`<p class="error" title=${failure}>${failure}</p>`];
  else if (skipped) lines = [line("Did not run", ""), ...lines];
  else if (key === "condition" && own?.job.state === "succeeded")
    lines = [lines[0], line("Answer", own.job.result ? "yes" : "no")];
  else if (own && step.repeat)
    lines = [line("Round", total(own.counts)), ...jobLines(own.job).slice(1)];
  else if (own && total(own.counts) === 1) lines = jobLines(own.job);
  else if (own) {
    const [all, done, failed] = [
      total(own.counts),
      own.counts.succeeded ?? 0,
      own.counts.failed ?? 0,
    ];
    lines = [
      line("Items", `${done} of ${all} done${failed ? `, ${failed} failed` : ""}`),
      progressBar(done + failed, all, [
        ["succeeded", done],
        ["failed", failed],
      ]),
    ];
  }
  const marks = Object.entries(MARKS)
    .filter(([option]) => step[option] != null)
    .map(
      ([option, [path, label]]) =>
        html`<span class="mark" title="${label}: ${inBrief(step[option])}">${icon(path)}</span>`,
    );
  const drawn = card({
    icon: kind?.icon ?? mdiHelp,
    title: name,
    subtitle: isCall ? inBrief(step[key]) : (kind?.title ?? ""),
    marks,
    lines,
    fault,
    state: failure ? "failed" : own && !isOpen ? overall(own.counts) : undefined,
    skipped,
  });
  return { ...drawn, hasTwoExits: hasTwoExits(step) };
}

export function startCard(data: Mapping, starters: string[], fault?: Fault, run?: Run): Card {
  const inputs = Object.keys(mapping(data.inputs)).join(", ");
  const advice = html`<p class="muted">Select to set inputs, triggers and the result.</p>`;
  const lines = [
    data.description && line("", data.description),
    inputs && line("Inputs", inputs),
  ].filter(Boolean);
  return card({
    icon: mdiPlayCircleOutline,
    title: "Start",
    subtitle: starters.join(", ") || "By its action",
    lines: run ? jobLines(run.job) : lines.length ? lines : [advice],
    fault,
    state: run?.job.state,
  });
}
