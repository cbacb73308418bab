import { html, nothing } from "lit";
import type { Hass } from "../../shared/hass";
import { problem } from "../../shared/parts";
import { type Fault, nameOf } from "../api";
import type { Draft } from "../editing/draft";
import { declarations } from "../forms/declarations";
import {
  type Binding,
  choice,
  count,
  DURATION,
  declaredFields,
  type Field,
  TEXT,
  under,
} from "../forms/fields";
import { entry, form, unplacedFaults } from "../forms/parts";
import { inBrief, listed, type Mapping, mapping } from "../yaml/values";
import { renameArgument, setTriggers, startersOf, triggersOf } from "./starters";
import { renameInput } from "./steps";

const TRIGGERS: Field = {
  path: ["triggers"],
  label: "Triggers",
  selector: { trigger: {} },
  common: true,
};
const GENERAL: Field[] = [
  { path: ["description"], label: "Description", selector: TEXT, literal: true, common: true },
  { path: ["result"], label: "Result", help: "What a run returns.", common: true },
  { path: ["concurrency"], label: "Runs at a time", selector: count(1), literal: true },
];
const SCHEDULE: Field[] = [
  {
    path: ["cron"],
    label: "Cron line",
    help: "Minute, hour, day, month, weekday.",
    selector: TEXT,
  },
  { path: ["interval"], label: "Or an interval", selector: DURATION },
  {
    path: ["missed"],
    label: "After missed times",
    selector: choice({ once: "Run once", skip: "Skip them", all: "Run each" }),
  },
];

const eventOf = (it: Mapping) =>
  inBrief(it.trigger ?? it.platform ?? it.channel ?? it.collection ?? it.files);
const timeOf = (schedule: Mapping) => inBrief(schedule.cron ?? schedule.interval ?? schedule.sun);

/** What starts the pipeline by itself, in a few words each. */
export function startersInBrief(draft: Draft): string[] {
  const [manifest, name] = [draft.data("manifest") ?? {}, nameOf(draft.place)];
  return [
    ...startersOf(manifest, "triggers", name).map(([, it]) => `Trigger: ${eventOf(it)}`),
    ...startersOf(manifest, "schedules", name).map(([, it]) => `Schedule: ${timeOf(it)}`),
  ];
}

/** The pipeline as a whole. `own` is for its file, and `manifest` for app.yaml. */
export function startForm(
  hass: Hass,
  draft: Draft,
  own: Binding,
  manifest: Binding,
  faults: Fault[],
) {
  const name = nameOf(draft.place);
  const triggers: Binding = {
    data: { triggers: triggersOf(manifest.data, name) },
    faults: [],
    change: (_, value) =>
      draft.edit(
        "manifest",
        (edit) => setTriggers(edit, name, listed(value).map(mapping)),
        "triggers",
      ),
  };
  const inputs = under(["arguments"], declaredFields(own.data.inputs));
  const triggerInputs = ([index, it]: [number, Mapping], number: number) => html`
    <p class="muted small">Inputs for trigger ${number + 1}, ${eventOf(it)}</p>
    ${form(hass, under(["triggers", index], inputs), manifest)}
  `;
  const rename = (from: string, to: string) => {
    const group = `rename ${to}`;
    draft.edit("definition", (edit) => renameInput(edit, from, to), group);
    draft.edit("manifest", (edit) => renameArgument(edit, name, from, to), group);
  };
  const schedule = ([index, it]: [number, Mapping]) => {
    const fields = under(["schedules", index], [...SCHEDULE, ...inputs]);
    const remove = () => manifest.change(["schedules", index], undefined);
    return entry(timeOf(it), ["Remove the schedule", remove], form(hass, fields, manifest), true);
  };
  const addSchedule = () =>
    draft.edit("manifest", (edit) => edit.append(["schedules"], { run: name, cron: "0 7 * * *" }));
  return html`
    ${unplacedFaults({ ...own, faults }, [...GENERAL, { path: ["inputs"], label: "" }])}
    ${form(hass, GENERAL, own)}
    <h4>Inputs</h4>
    ${own.faults.filter((it) => it.path[0] === "inputs").map((it) => problem(it.cause))}
    ${declarations(hass, own, "inputs", rename)}
    ${form(hass, [TRIGGERS], triggers)}
    ${inputs.length ? startersOf(manifest.data, "triggers", name).map(triggerInputs) : nothing}
    <h4>Schedules</h4>
    ${startersOf(manifest.data, "schedules", name).map(schedule)}
    <button class="add" @click=${addSchedule}>Add a schedule</button>
    <p class="muted small">Automations can also start it, with the action wcdcos.run_${draft.place.app}_${name}.</p>
  `;
}
