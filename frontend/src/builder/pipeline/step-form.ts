import { html, nothing } from "lit";
import { overall, stateBadge, total } from "../../jobs/states";
import type { InspectedJob } from "../../jobs/types";
import { type Hass, href } from "../../shared/hass";
import { json, problem, section } from "../../shared/parts";
import type { Catalog } from "../catalog";
import { type Binding, choice, count, DURATION, type Field, SWITCH, TEXT } from "../forms/fields";
import { form, unplacedFaults } from "../forms/parts";
import type { Mapping } from "../yaml/values";
import { inputOf } from "./cards";
import type { StepRun } from "./run";

const OF_ACTIONS: Field[] = [
  {
    path: ["expect"],
    label: "States that must follow",
    help: "By entity id.",
    selector: TEXT,
    keyed: true,
  },
  { path: ["repeatable"], label: "Safe to repeat after a crash", selector: SWITCH, literal: true },
];

function options(step: Mapping, earlier: string[]): Field[] {
  const literal: Field[] = [
    {
      path: ["after"],
      label: "Comes after",
      selector: { select: { multiple: true, mode: "dropdown", options: earlier } },
    },
    ...(step.for_each == null && step.concurrency == null
      ? []
      : [{ path: ["concurrency"], label: "Items at a time", selector: count(1) }]),
    { path: ["retries"], label: "Retries", selector: count(0) },
    { path: ["timeout"], label: "Timeout", selector: DURATION },
    {
      path: ["on_error"],
      label: "If it fails",
      selector: choice({ fail: "Fail the run", continue: "Go on without it" }),
    },
    { path: ["description"], label: "Note", selector: TEXT },
  ];
  return [
    { path: ["if"], label: "Only if", help: "The step is skipped when this is false." },
    { path: ["for_each"], label: "For each", help: "A list. The step runs once for each item." },
    ...literal.map((it) => ({ ...it, literal: true })),
    ...(step.action === undefined ? [] : OF_ACTIONS),
  ];
}

export function outcome(job: InspectedJob, own?: StepRun) {
  const items = own ? total(own.counts) : 1;
  return html`<div class="stack outcome">
    <div class="row">
      ${stateBadge(own ? overall(own.counts) : job.state)}
      <span class="grow muted small">${items > 1 ? `One of ${items} items` : ""}</span>
      <a href=${href("jobs", "run", job.job_id)}>Details</a>
    </div>
    ${section("Input", json(inputOf(job)))}${problem(job.error?.message)}
    ${job.result !== null ? section("Output", json(job.result)) : nothing}
  </div>`;
}

/** `earlier` has the steps that this one could wait for. */
export function stepForm(hass: Hass, catalog: Catalog, binding: Binding, earlier: string[]) {
  const step = binding.data;
  const [own, shared] = [catalog.fields(step, "step"), options(step, earlier)];
  const isUnknown = typeof step.action === "string" && !catalog.service(step.action);
  return html`
    ${unplacedFaults(binding, [...own, ...shared])}
    ${isUnknown ? html`<p class="alert waiting">Home Assistant has no such action at the moment.</p>` : nothing}
    ${form(hass, own, binding, "Add a field")}
    <h4>When and how</h4>
    ${form(hass, shared, binding)}
  `;
}
