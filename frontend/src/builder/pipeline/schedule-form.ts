import { html, nothing } from "lit";
import { capitalized, cronOf, DAYS, type Daily, dailyOf, ruleInWords } from "../../jobs/rules";
import type { Hass } from "../../shared/hass";
import { chip, choice as menu } from "../../shared/parts";
import { secondsIn } from "../forms/conversion";
import { type Binding, choice, DURATION, type Field, TEXT, under } from "../forms/fields";
import { form } from "../forms/parts";
import { type Mapping, mapping, type Path, valueAt } from "../yaml/values";

const SUN = ["dawn", "sunrise", "noon", "sunset", "dusk"];
const essential = { required: true, essential: true };

/** Each way to say when: its title, what a new one holds, and its field. */
const RULES = {
  daily: { title: "At a time of day", blank: { cron: "0 7 * * *" }, fields: [] },
  interval: {
    title: "At an interval",
    blank: { interval: { hours: 1 } },
    fields: [{ path: ["interval"], label: "Every", selector: DURATION, ...essential }],
  },
  sun: {
    title: "By the sun",
    blank: { sun: "sunset" },
    fields: [
      {
        path: ["sun"],
        label: "Event",
        selector: choice(Object.fromEntries(SUN.map((it) => [it, capitalized(it)]))),
        ...essential,
      },
    ],
  },
  cron: { title: "By a cron line", blank: { cron: "0 7 1 * *" }, fields: [] },
} satisfies Record<string, { title: string; blank: Mapping; fields: Field[] }>;

const CRON: Field = {
  path: ["cron"],
  label: "Cron line",
  help: "Minute, hour, day, month, weekday.",
  selector: TEXT,
  ...essential,
};
const MISSED: Field = {
  path: ["missed"],
  label: "After missed times",
  selector: choice({ once: "Run once", skip: "Skip them", all: "Run each" }),
};

export const NEW_SCHEDULE = RULES.daily.blank;

export function scheduleInWords(hass: Hass, { cron, interval, sun, offset }: Mapping): string {
  if (typeof cron === "string") return ruleInWords(hass, { cron }) ?? cron;
  const rule = sun
    ? { sun: String(sun), offset: offsetIn(offset) }
    : { interval: secondsIn(interval ?? 0) };
  return (sun || rule.interval ? ruleInWords(hass, rule) : undefined) ?? RULES.interval.title;
}

/** In seconds. The minus of "-00:30" is for all of it. */
function offsetIn(offset: unknown): number {
  const isBefore = typeof offset === "string" && offset.startsWith("-");
  return isBefore ? -secondsIn(offset.slice(1)) : secondsIn(offset ?? 0);
}

/** For the schedule at `path` in app.yaml. */
export function scheduleForm(hass: Hass, manifest: Binding, path: Path, inputs: Field[]) {
  const schedule = mapping(valueAt(manifest.data, path));
  const daily = dailyOf(String(schedule.cron));
  const kind = daily
    ? "daily"
    : ((["interval", "sun"] as const).find((it) => it in schedule) ?? "cron");
  const setKind = (next: string) => {
    const { cron, interval, sun, offset, ...others } = schedule;
    manifest.change(path, { ...others, ...RULES[next as typeof kind].blank });
  };
  const fields = [...RULES[kind].fields, ...inputs, MISSED];
  // The line stays in the form while typing passes through one that is daily.
  const line = "cron" in schedule ? [{ ...CRON, required: !daily, isFolded: true }] : [];
  return html`
    ${menu(
      "When",
      Object.entries(RULES).map(([key, it]) => [key, it.title]),
      kind,
      setKind,
    )}
    ${daily ? dailyForm(daily, (it) => manifest.change([...path, "cron"], cronOf(it))) : nothing}
    ${form(hass, under(path, [...line, ...fields]), manifest)}
    ${kind === "sun" ? offsetForm(offsetIn(schedule.offset), (it) => manifest.change([...path, "offset"], it)) : nothing}
  `;
}

function offsetForm(seconds: number, change: (offset?: Mapping) => void) {
  const set = ({ target }: Event) => {
    const minutes = Number((target as HTMLInputElement).value);
    change(minutes ? { minutes } : undefined);
  };
  return html`<label class="row small"><span class="grow">Minutes after it, or with a minus before</span>
    <input type="number" min="-1440" max="1440" .value=${String(seconds / 60)} @change=${set}></label>`;
}

function dailyForm({ time, days }: Daily, change: (daily: Daily) => void) {
  const setTime = ({ target }: Event) => {
    const { value } = target as HTMLInputElement;
    if (value) change({ time: value, days });
  };
  const toggle = (day: string) => {
    const next = DAYS.filter((it) => days.includes(it) !== (it === day));
    if (next.length) change({ time, days: next });
  };
  return html`
    <input type="time" aria-label="Time" required .value=${time} @change=${setTime}>
    <div class="row wrap days" role="group" aria-label="Days">
      ${DAYS.map((day) => chip(capitalized(day), days.includes(day), () => toggle(day)))}
    </div>
  `;
}
