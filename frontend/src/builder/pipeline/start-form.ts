import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Hass } from "../../shared/hass";
import { problem } from "../../shared/parts";
import "../../system/app-switch";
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
import { NEW_SCHEDULE, scheduleForm, scheduleInWords } from "./schedule-form";
import {
  isWebhook,
  removeArgument,
  renameArgument,
  setTriggers,
  startersOf,
  triggersOf,
} from "./starters";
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
const CONDITIONS: Field = {
  path: ["conditions"],
  label: "Only when",
  selector: { condition: {} },
  common: true,
};
const WEBHOOK: Field[] = [
  {
    path: ["respond"],
    label: "Answer its caller with",
    selector: choice({ result: "The run's result", job_id: "The run's id, at once" }),
    common: true,
  },
  {
    path: ["respond_within"],
    label: "Longest wait for the result",
    selector: DURATION,
    default: "10 seconds",
  },
  { path: ["secret"], label: "Signed with", secret: "name" },
  {
    path: ["signature_header"],
    label: "Header of the signature",
    selector: TEXT,
    default: "X-Hub-Signature-256",
  },
  { path: ["max_mb"], label: "Largest request in MB", selector: count(1), default: 10 },
  { path: ["max_per_minute"], label: "Most requests a minute", selector: count(1), default: 120 },
];

const eventOf = (it: Mapping) =>
  inBrief(it.trigger ?? it.platform ?? it.channel ?? it.collection ?? it.files).replaceAll(
    "_",
    " ",
  );

/** What starts the pipeline by itself, in a few words each. */
export function startersInBrief(hass: Hass, draft: Draft): string[] {
  const [manifest, name] = [draft.data("manifest") ?? {}, nameOf(draft.place)];
  return [
    ...startersOf(manifest, "triggers", name).map(([, it]) => `Trigger: ${eventOf(it)}`),
    ...startersOf(manifest, "schedules", name).map(([, it]) => scheduleInWords(hass, it)),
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
  const trigger = ([index, it]: [number, Mapping], number: number) => {
    const fields = [...(isWebhook(it) ? WEBHOOK : []), CONDITIONS, ...inputs];
    const address = html`<p class="small">
      Its address: <code class="address">${location.origin}/api/webhook/${it.webhook_id}</code>
    </p>`;
    return html`<section class="card padded stack" aria-label="Trigger ${number + 1}">
      <h4>Trigger ${number + 1}, ${eventOf(it)}</h4>
      ${isWebhook(it) && it.webhook_id ? address : nothing}
      ${keyed(isWebhook(it), form(hass, under(["triggers", index], fields), manifest))}
    </section>`;
  };
  const declared: Binding = {
    ...own,
    change(path, value) {
      own.change(path, value);
      // In the same step of Undo.
      if (path.length === 2 && value === undefined)
        draft.edit("manifest", (edit) => removeArgument(edit, name, String(path[1])), String(path));
    },
  };
  const rename = (from: string, to: string) => {
    const group = `rename ${to}`;
    draft.edit("definition", (edit) => renameInput(edit, from, to), group);
    draft.edit("manifest", (edit) => renameArgument(edit, name, from, to), group);
  };
  const schedule = ([index, it]: [number, Mapping]) => {
    const remove = () => manifest.change(["schedules", index], undefined);
    const body = scheduleForm(hass, manifest, ["schedules", index], inputs);
    return entry(scheduleInWords(hass, it), ["Remove the schedule", remove], body, true);
  };
  const addSchedule = () =>
    draft.edit("manifest", (edit) => edit.append(["schedules"], { run: name, ...NEW_SCHEDULE }));
  return html`
    ${unplacedFaults({ ...own, faults }, [...GENERAL, { path: ["inputs"], label: "" }])}
    ${form(hass, GENERAL, own)}
    <h4>Inputs</h4>
    ${own.faults.filter((it) => it.path[0] === "inputs").map((it) => problem(it.cause))}
    ${declarations(hass, declared, "inputs", rename)}
    ${form(hass, [TRIGGERS], triggers)}
    ${startersOf(manifest.data, "triggers", name).map(trigger)}
    <h4>Schedules</h4>
    ${startersOf(manifest.data, "schedules", name).map(schedule)}
    <button class="add" @click=${addSchedule}>Add a schedule</button>
    <wcdcos-app-switch .hass=${hass} .app=${draft.place.app} .only=${name} brief></wcdcos-app-switch>
    <p class="muted small">Automations can also start it, with the action wcdcos.run_${draft.place.app}_${name}.</p>
  `;
}
