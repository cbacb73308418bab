import { css, html, nothing } from "lit";
import { ask } from "../shared/dialog";
import type { View } from "../shared/view";
import { capitalized, cronOf, DAYS, dailyOf, type Rule } from "./rules";
import { type Answers, ScheduleFlow } from "./schedule-flow";

type Options = [value: string, title: string][];

const KINDS: Options = [
  ["daily", "At a time of day"],
  ["interval", "At an interval"],
  ["sun", "By the sun"],
  ["cron", "By a cron line"],
];
const UNITS = { days: 86_400, hours: 3600, minutes: 60, seconds: 1 };
const SUN = ["dawn", "sunrise", "noon", "sunset", "dusk"];
const MISSED: Options = [
  ["once", "Run once when it is back"],
  ["skip", "Skip it"],
  ["all", "Make up for every run"],
];

/** Add a schedule, or change the one that is given. */
export async function editSchedule(host: View, schedule?: Rule & { id: string }): Promise<void> {
  const flow = await ScheduleFlow.begin(host.hass, schedule?.id);
  const { stored } = flow;
  const scripts = Object.values(host.hass.states)
    .filter((it) => it.entity_id.startsWith("script."))
    .map((it): Options[0] => [it.entity_id, it.attributes.friendly_name ?? it.entity_id])
    .sort(([, a], [, b]) => a.localeCompare(b));
  const what = stored.script ? `script:${stored.script}` : stored.run ? `run:${stored.run}` : "";
  const choices: Options = [
    ...scripts.map(([id, name]): Options[0] => [`script:${id}`, `Script: ${name}`]),
    ...flow.exports.map((name): Options[0] => [`run:${name}`, name]),
  ];
  if (!choices.some(([value]) => value === what))
    choices.unshift([what, what.replace(/^\w+:/, "") || "Choose a script or an export"]);
  await ask(host, {
    title: schedule ? "Change the schedule" : "Add a schedule",
    confirm: "Save",
    body: html`<label>Name <input name="name" required maxlength="200" value=${String(stored.name ?? "")} /></label>
      <label>Runs ${select("what", choices, what)}</label>
      ${ruleFields(schedule ?? {})}
      <details ?open=${Boolean(stored.arguments)}>
        <summary>More</summary>
        <div class="stack">
          <label>If Home Assistant was off ${select("missed", MISSED, String(stored.missed ?? "once"))}</label>
          <label>Arguments, as JSON
            <textarea name="arguments" rows="3" placeholder='{"bed": "north"}' .value=${stored.arguments ? JSON.stringify(stored.arguments) : ""}></textarea>
          </label>
        </div>
      </details>`,
    submit: (fields) => flow.save({ within: stored.within, ...answersOf(fields) }),
  });
  await flow.close();
}

function select(name: string, options: Options, chosen: string, label?: string) {
  return html`<select name=${name} required aria-label=${label ?? nothing}>
    ${options.map(([value, title]) => html`<option value=${value} ?selected=${value === chosen}>${title}</option>`)}
  </select>`;
}

const titled = (values: string[]): Options => values.map((it) => [it, it]);

function ruleFields({ cron, interval, sun, offset = 0 }: Rule) {
  const daily = cron ? dailyOf(cron) : undefined;
  const kind = interval ? "interval" : sun ? "sun" : cron && !daily ? "cron" : "daily";
  const every = interval ?? UNITS.hours;
  const [unit, size] = Object.entries(UNITS).find(([, it]) => every % it === 0) ?? ["seconds", 1];
  return html`<div class="stack rule">
    <label>When ${select("kind", KINDS, kind)}</label>
    <div class="stack daily">
      <label>Time <input type="time" name="time" value=${daily?.time ?? "07:00"} /></label>
      <div class="row wrap" role="group" aria-label="Days">
        ${DAYS.map((day) => html`<label class="day"><input type="checkbox" name=${`on ${day}`} ?checked=${daily?.days.includes(day) ?? true} />${capitalized(day)}</label>`)}
      </div>
    </div>
    <div class="row interval">
      Every <input type="number" name="every" aria-label="Every" step="any" value=${every / size} />
      ${select("unit", titled(Object.keys(UNITS)), unit, "Unit")}
    </div>
    <div class="row wrap sun">
      <input type="number" name="minutes" aria-label="Minutes" step="any" value=${Math.abs(offset) / 60} /> minutes
      ${select("side", titled(["before", "after"]), offset < 0 ? "before" : "after", "Before or after")}
      ${select("event", titled(SUN), sun ?? "sunset", "Event")}
    </div>
    <label class="cron">Cron line <input name="cron" placeholder="0 6 1 * *" value=${cron ?? ""} /></label>
  </div>`;
}

function answersOf(fields: Record<string, string>): Answers {
  const [, key = "", value] = /^(\w+):(.*)$/.exec(fields.what ?? "") ?? [];
  const { name, missed } = fields;
  return { name, missed, [key]: value, arguments: parsed(fields.arguments), ...ruleOf(fields) };
}

function parsed(text = ""): unknown {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw new Error('The arguments are not JSON. Write them like {"bed": "north"}.');
  }
}

function ruleOf(fields: Record<string, string>): Answers {
  const { kind, time, cron, unit = "" } = fields;
  if (kind === "cron") {
    if (!cron?.trim()) throw new Error("Give a cron line.");
    return { cron };
  }
  if (kind === "interval") {
    if (!(Number(fields.every) > 0)) throw new Error("The interval must be more than 0.");
    return { interval: { [unit]: Number(fields.every) } };
  }
  if (kind === "sun") {
    const minutes = Number(fields.minutes) * (fields.side === "before" ? -1 : 1);
    return { sun: fields.event, offset: { minutes } };
  }
  const days = DAYS.filter((day) => fields[`on ${day}`]);
  if (!time || !days.length) throw new Error("Choose a time and at least one day.");
  return { cron: cronOf({ time, days }) };
}

export const scheduleFormStyles = css`
  .rule:not(:has([value="daily"]:checked)) .daily,
  .rule:not(:has([value="interval"]:checked)) .interval,
  .rule:not(:has([value="sun"]:checked)) .sun,
  .rule:not(:has([value="cron"]:checked)) .cron { display: none; }
  .rule [type="number"] { width: 88px; }
  dialog label.day { flex-direction: row; align-items: center; min-height: 36px; margin-inline-end: 4px; }
  summary { padding-block: 4px; cursor: pointer; color: var(--secondary-text-color); }
`;
