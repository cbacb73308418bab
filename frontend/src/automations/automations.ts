import { mdiRobot, mdiScriptText, mdiShieldCheckOutline } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { command } from "../shared/api";
import { number } from "../shared/format";
import { href, toast } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, icon, problem, searchBox } from "../shared/parts";
import { switchStyles, toggle } from "../shared/switch";
import { View } from "../shared/view";

interface Item {
  entity_id: string;
  name: string;
  url: string;
  reasons: string[];
  wraps: boolean;
  durable: boolean;
  by_variable: boolean;
  takes_labels: boolean;
}

const EVENTS = ["entity_registry_updated", "automation_reloaded", "homeassistant_started"];
const SEARCH_FROM = 10;

const isAtRisk = (item: Item) => item.reasons.length > 0 && !item.durable;

/** The first screen: what a restart can break, with a switch for each. */
@customElement("wcdcos-automations")
export class Automations extends View {
  @state() private search = "";
  readonly #found = new Live(this, [], () =>
    command<{ items: Item[]; others: number }>(this.hass, "wcdcos/automations"),
  );
  #subscriptions: Promise<() => Promise<void>>[] = [];

  /** An element that is defined late gets its `hass` only with its first update. */
  override updated(): void {
    if (this.#subscriptions.length || !this.isConnected) return;
    this.#subscriptions = EVENTS.map((type) =>
      this.hass.connection.subscribeEvents(() => this.#found.refresh(), type),
    );
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const each of this.#subscriptions.splice(0))
      each.then((stop) => stop()).catch(() => undefined);
  }

  override render() {
    const found = this.#found.value;
    return html`<div class="page stack">
      ${problem(this.#found.error)}
      ${found && (found.items.length ? this.#list(found.items, found.others) : this.#empty(found.others))}
    </div>`;
  }

  #empty(others: number) {
    const advice = html`${others ? "None of your automations and scripts waits, counts or runs at a set time." : "You have no automations or scripts yet."}
      One that does will show here, with a switch that makes it survive restarts.
      <a href="/config/automation/dashboard">Open the automations</a>`;
    return html`<div class="card">${empty(mdiShieldCheckOutline, "Nothing that a restart can break", advice)}</div>`;
  }

  #list(items: Item[], others: number) {
    const words = this.search.toLowerCase().split(/\s+/);
    const shown = items.filter((item) =>
      words.every((word) => `${item.name} ${item.reasons.join(" ")}`.toLowerCase().includes(word)),
    );
    return html`${this.#summary(items)}
      ${items.length >= SEARCH_FROM || this.search ? html`<div class="row">${searchBox("Search by name or device", (text) => this.#find(text))}</div>` : nothing}
      <div class="card list">
        ${repeat(
          shown,
          (item) => item.entity_id,
          (item) => this.#row(item),
        )}
        ${shown.length ? nothing : html`<div class="item muted">Nothing fits these words.</div>`}
      </div>
      ${others ? html`<p class="muted small">${number(this.hass, others)} more ${others === 1 ? "has" : "have"} nothing to lose in a restart.</p>` : nothing}`;
  }

  #find(text: string): void {
    this.search = text;
  }

  #summary(items: Item[]) {
    const atRisk = items.filter(isAtRisk);
    const fixable = atRisk.filter((item) => item.takes_labels);
    return html`<div class="card padded row wrap summary">
      <div class="grow stack tight">
        <h2>${
          atRisk.length
            ? `A restart can break ${number(this.hass, atRisk.length)} of your automations and scripts`
            : "Your automations and scripts survive restarts"
        }</h2>
        <p class="muted">
          A restart or a power cut makes Home Assistant forget what they are waiting for. A durable
          one goes on where it was. The switch only adds the label Durable, and the runs that wait show
          under <a href=${href("jobs")}>Jobs</a>.
        </p>
      </div>
      ${
        fixable.length
          ? html`<button class="primary" @click=${() => this.#setAll(fixable)}>
            ${fixable.length === 1 ? "Make it durable" : `Make all ${number(this.hass, fixable.length)} durable`}
          </button>`
          : nothing
      }
    </div>`;
  }

  #row(item: Item) {
    const settable = item.takes_labels && !item.by_variable;
    const tone = item.durable ? "succeeded" : isAtRisk(item) ? "waiting" : "queued";
    return html`<div class="item">
      <span class=${tone} style="color: var(--tone)">${icon(item.entity_id.startsWith("script.") ? mdiScriptText : mdiRobot)}</span>
      <div class="grow stack tight">
        <p><a class="name" href=${item.url}>${item.name}</a></p>
        <p class="muted small">${item.reasons.join(" · ") || (item.wraps ? "" : "has nothing to lose in a restart")}</p>
        ${this.#advice(item)}
      </div>
      <span class="muted small roomy">${item.durable ? "Durable" : ""}</span>
      ${toggle(`Durable: ${item.name}`, item.durable, settable ? (on) => this.#set([item], on) : undefined)}
    </div>`;
  }

  #advice({ wraps, by_variable, takes_labels }: Item) {
    return html`${
      wraps
        ? html`<p class="alert waiting small">It wraps steps in “Submit sequence”. Its mode does not apply to them, and templates written in there are filled in at the submit. Unwrap them and make it durable instead.</p>`
        : nothing
    }
    ${by_variable ? html`<p class="muted small">Durable by its variable <code>wcdcos_durable</code>.</p>` : nothing}
    ${
      by_variable || takes_labels
        ? nothing
        : html`<p class="muted small">It has no <code>id</code>, so it cannot take a label. Give it one, or add <code>variables: {wcdcos_durable: true}</code>.</p>`
    }`;
  }

  async #set(items: Item[], durable: boolean): Promise<boolean> {
    const entity_ids = items.map((item) => item.entity_id);
    const done = await this.attempt(() =>
      command(this.hass, "wcdcos/automations/set", { entity_ids, durable }),
    );
    await this.#found.refresh();
    return done;
  }

  async #setAll(items: Item[]): Promise<void> {
    if (await this.#set(items, true))
      toast(
        this,
        `${number(this.hass, items.length)} now ${items.length === 1 ? "survives" : "survive"} restarts.`,
      );
  }

  static override styles = [
    pageStyles,
    switchStyles,
    css`
      .page { max-width: 900px; padding-top: 16px; }
      .summary { gap: 16px; }
      .summary > .grow { flex-basis: 300px; }
      .name { color: inherit; font-weight: 500; }
      .name:hover { text-decoration: underline; }
      .item p:empty { display: none; }
    `,
  ];
}
