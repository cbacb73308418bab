import { html, nothing } from "lit";
import { overall, stateBadge, total } from "../../jobs/states";
import type { InspectedJob } from "../../jobs/types";
import { type Hass, href } from "../../shared/hass";
import { json, problem, section } from "../../shared/parts";
import type { Fault } from "../api";
import type { Catalog } from "../catalog";
import { type Binding, choice, count, DURATION, type Field, SWITCH, TEXT } from "../forms/fields";
import { form, unplacedFaults } from "../forms/parts";
import { kindKey } from "../kinds";
import { type Mapping, same, valueAt } from "../yaml/values";
import { inputOf } from "./cards";
import { fieldsOfItems } from "./references";
import type { StepRun } from "./run";
import type { Samples } from "./samples";
import { hasTwoExits, type Way } from "./steps";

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

const REPEAT: Field[] = [
  { path: ["repeat", "every"], label: "Pause between rounds", selector: DURATION, common: true },
  {
    path: ["repeat", "at_most"],
    label: "Most rounds",
    selector: count(1),
    default: 100,
    common: true,
  },
];

/** `earlier` has the steps that this one could wait for. */
function options(step: Mapping, earlier: Record<string, Mapping>): Field[] {
  const way = (key: Way, label: string, names: string[]): Field => ({
    path: [key],
    label,
    selector: { select: { multiple: true, mode: "dropdown", options: names } },
  });
  const names = Object.keys(earlier);
  const literal: Field[] = [
    ...(step.repeat ? REPEAT : []),
    way("after", "Comes after", names),
    way(
      "else",
      "Comes on a no of",
      names.filter((it) => hasTwoExits(earlier[it])),
    ),
    ...(step.for_each == null && step.concurrency == null
      ? []
      : [{ path: ["concurrency"], label: "Items at a time", selector: count(1) }]),
    ...(step.python === undefined
      ? []
      : [{ path: ["on"], label: "Run on the node tagged", selector: TEXT }]),
    { path: ["retries"], label: "Retries", selector: count(0) },
    { path: ["timeout"], label: "Timeout", selector: DURATION },
    {
      path: ["on_error"],
      label: "If it fails",
      selector: choice({ fail: "Fail the run", continue: "Go on without it" }),
    },
    { path: ["description"], label: "Note", selector: TEXT },
  ];
  const flow: Field[] = [
    {
      path: ["if"],
      label: "Only if",
      help: "Otherwise this step alone is skipped.",
      test: ["compare", "template"],
    },
    { path: ["for_each"], label: "For each", help: "A list. The step runs once for each item." },
    {
      path: ["repeat", "until"],
      label: "Repeat until",
      test: ["compare", "home", "template"],
      clears: ["repeat"],
    },
  ];
  return [
    ...flow.filter((it) => step.condition === undefined || String(it.path[0]) in step),
    ...literal.map((it) => ({ ...it, literal: true })),
    ...(step.action === undefined ? [] : OF_ACTIONS),
  ];
}

/** Words the fault of an empty field by its label. Its path starts at the step. */
export function inFormsWords(fault: Fault, catalog: Catalog, step: Mapping): Fault {
  const fields = [...catalog.fields(step, "step"), ...options(step, {})];
  const field = fields.find((it) =>
    same(fault.path, ["with"]) && !step.with
      ? it.required && it.path[0] === "with"
      : same(it.path, fault.path),
  );
  if (!field) return { ...fault, cause: fault.cause.replace(/^"with" /, "It ") };
  const isBlank = (valueAt(step, field.path) ?? "") === "";
  return isBlank ? { ...fault, path: field.path, cause: `Fill in "${field.label}".` } : fault;
}

export function outcome(job: InspectedJob, own?: StepRun) {
  const items = own ? total(own.counts) : 1;
  return html`<div class="stack outcome">
    <div class="row">
      ${stateBadge(own ? overall(own.counts) : job.state)}
      <span class="grow muted small">${items > 1 ? `One of ${items} items or rounds` : ""}</span>
      <a href=${href("jobs", "run", job.job_id)}>Details</a>
    </div>
    ${section("Input", json(inputOf(job)))}${problem(job.error?.message)}
    ${job.result !== null ? section("Output", json(job.result)) : nothing}
  </div>`;
}

export function stepForm(
  hass: Hass,
  catalog: Catalog,
  binding: Binding,
  earlier: Record<string, Mapping>,
  samples: Samples,
) {
  const step = binding.data;
  const known = fieldsOfItems(samples.of(step[kindKey(step, "step") ?? ""]));
  const withChoices = (field: Field): Field => {
    const multiple = Boolean(field.selector?.text?.multiple);
    const select = { options: known, custom_value: true, multiple };
    return field.ofItems && known.length ? { ...field, selector: { select } } : field;
  };
  const [own, shared] = [catalog.fields(step, "step").map(withChoices), options(step, earlier)];
  const isUnknown = typeof step.action === "string" && !catalog.service(step.action);
  return html`
    ${unplacedFaults(binding, [...own, ...shared])}
    ${isUnknown ? html`<p class="alert waiting">Home Assistant has no such action at the moment.</p>` : nothing}
    ${form(hass, own, binding, "Add a field")}
    <h4>When and how</h4>
    ${form(hass, shared, binding)}
  `;
}
