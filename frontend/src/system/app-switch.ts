import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { ruleInWords } from "../jobs/rules";
import { call } from "../shared/api";
import type { Hass } from "../shared/hass";
import { Live } from "../shared/live";
import { styles } from "../shared/styles";
import { switchStyles, toggle } from "../shared/switch";
import { View } from "../shared/view";
import type { App, Start } from "./types";

const KERNEL_TRIGGERS: Record<string, string> = {
  channel: "A message on",
  collection: "A change in the collection",
  files: "A change of the files in",
};
// A webhook's id is a password, so it is not among these.
const TOLD = ["entity_id", "event_type", "event", "zone", "topic", "command"];
const BOUNDS = ["at", "from", "to", "above", "below", "for"];

const plain = (value: unknown): string =>
  Array.isArray(value)
    ? value.map(plain).join(", ")
    : value && typeof value === "object"
      ? Object.entries(value)
          .map(([unit, n]) => `${plain(n)} ${unit}`)
          .join(" ")
      : String(value);

function triggerInWords(hass: Hass, start: Start): string {
  const kind = start.trigger ?? start.platform;
  if (typeof kind !== "string") {
    const [key = "", lead] = Object.entries(KERNEL_TRIGGERS).find(([it]) => it in start) ?? [];
    return `${lead} ${plain(start[key])}`;
  }
  const named = (it: unknown) => hass.states[String(it)]?.attributes.friendly_name ?? plain(it);
  const target = Object.values(Object(start.target));
  const subjects = [...TOLD.map((key) => start[key]), ...target].flat().filter(Boolean).map(named);
  const options = { ...start, ...Object(start.options) };
  const bounds = BOUNDS.filter((key) => options[key] != null).map(
    (key) => `${key} ${plain(options[key])}`,
  );
  const details = [subjects.join(", "), ...bounds].filter(Boolean).join(" ");
  const title = kind.replace(/[_.]/g, " ").replace(/^./, (first) => first.toUpperCase());
  return details ? `${title}: ${details}` : title;
}

/** An app's off switch, those of its pipelines and agents, and what starts them. */
@customElement("wcdcos-app-switch")
export class AppSwitch extends View {
  @property() app = "";
  /** Show just this pipeline, agent or function, below the app's own switch. */
  @property() only: string | undefined;
  /** Leave the triggers out. */
  @property({ type: Boolean }) brief = false;
  readonly #listed = new Live(this, ["apps"], () => call(this.hass, "apps.list", {}));

  override render() {
    const app = this.#listed.value?.apps.find(({ name }) => name === this.app);
    const on = app?.switches?.[""];
    if (!app?.manifest || on === undefined) return nothing;
    const { triggers, schedules } = app.manifest;
    const starts = [
      ...triggers.map((it) => [it.run, triggerInWords(this.hass, it)] as const),
      ...schedules.map((it) => [it.run, ruleInWords(this.hass, it) ?? `Cron: ${it.cron}`] as const),
    ].filter(([run]) => !this.only || run === this.only);
    const note = on
      ? "Its triggers and schedules start jobs."
      : "Its triggers and schedules start nothing. Begun jobs finish, and you can still run it.";
    return html`<div class="stack tight">
      <div class="row">
        <div class="grow"><p>The app is ${on ? "on" : "off"}</p>
          ${this.brief || (on && !starts.length) ? nothing : html`<p class="muted small">${note}</p>`}</div>
        ${this.#toggle("", `The app ${app.name}`, on)}
      </div>
      ${[...new Set(starts.map(([run]) => run))].map((run) =>
        this.#function(
          app,
          run,
          starts.filter((it) => it[0] === run).map((it) => it[1]),
        ),
      )}
    </div>`;
  }

  #function(app: App, name: string, starts: string[]) {
    const on = app.switches?.[name];
    if (this.brief && on === undefined) return nothing;
    const title = app.functions?.[name]?.title ?? name;
    const runs = app.switches?.[""] && on !== false;
    return html`<div class="row">
      <div class="grow"><p class=${runs ? "" : "muted"}>${title} ${runs ? "starts" : "does not start"} by itself</p>
        ${this.brief ? nothing : starts.map((it) => html`<p class="muted small">${it}</p>`)}</div>
      ${on === undefined ? nothing : this.#toggle(name, `${title} starts by itself`, on)}
    </div>`;
  }

  #toggle(name: string, label: string, isOn: boolean) {
    return toggle(label, isOn, (on) =>
      this.attempt(async () => {
        await call(this.hass, "apps.switch", { app: this.app, function: name, on });
        await this.#listed.refresh();
      }),
    );
  }

  static override styles = [styles, switchStyles];
}
