import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { command } from "../../shared/api";
import { href } from "../../shared/hass";
import { Live } from "../../shared/live";
import { problem } from "../../shared/parts";
import "../../system/app-switch";
import { functionOf, MANIFEST, nameOf } from "../api";
import type { Offer } from "../catalog";
import { Editor } from "../editing/editor";
import { declarations } from "../forms/declarations";
import {
  type Binding,
  count,
  DURATION,
  type Field,
  LONG_TEXT,
  SWITCH,
  TEXT,
  TEXTS,
} from "../forms/fields";
import { form, unplacedFaults } from "../forms/parts";
import "../palette";
import { isMapping, listed, mapping, valueAt } from "../yaml/values";
import { type Api, newTool, spelledOut, toolForm } from "./tools";
import "./transcripts";

const GENERAL: Field[] = [
  {
    path: ["description"],
    label: "Description",
    help: "Shown to people, Assist and other agents.",
    selector: TEXT,
    common: true,
  },
  {
    path: ["instructions"],
    label: "Instructions",
    selector: LONG_TEXT,
    required: true,
    essential: true,
  },
  {
    path: ["model"],
    label: "Model",
    help: "By default, the one chosen under Settings > System > AI tasks.",
    selector: { entity: { filter: { domain: "ai_task" } } },
    common: true,
  },
  {
    path: ["chat"],
    label: "People can talk to it",
    help: "In the panel's chat, in Assist and on Telegram.",
    selector: SWITCH,
    common: true,
  },
  { path: ["memory"], label: "Keeps notes from run to run", selector: SWITCH, common: true },
];
const OWNER: Field = {
  path: ["owner"],
  label: "Whose notes it uses when no user started it",
  help: "That person is also asked its questions.",
  common: true,
};
const GROUPS = {
  admins: "Administrators",
  users: "Other users",
  voice: "Voice satellites",
  automations: "Automations",
};
const LIMITS: Field[] = [
  { path: ["max_turns"], label: "Most model calls", selector: count(1), default: 10, common: true },
  {
    path: ["max_tool_calls"],
    label: "Most tool calls",
    selector: count(0),
    default: 20,
    common: true,
  },
  {
    path: ["max_daily_calls"],
    label: "Most model calls a day",
    selector: count(1),
    default: 500,
    common: true,
  },
  { path: ["max_daily_tokens"], label: "Most tokens a day", selector: count(1) },
  {
    path: ["context_tokens"],
    label: "Tokens that the model can take in",
    selector: count(2048),
    default: 8192,
  },
  {
    path: ["max_follow_ups"],
    label: "Most follow-ups of one task",
    selector: count(1),
    default: 10,
  },
  { path: ["max_time"], label: "Longest run", selector: DURATION, default: "an hour" },
  { path: ["retries"], label: "Retries after a provider's error", selector: count(0), default: 3 },
  { path: ["concurrency"], label: "Runs at a time", selector: count(1) },
  { path: ["approval", "users"], label: "Who approves", selector: TEXTS },
  { path: ["approval", "notify"], label: "Phones to notify for approval", selector: TEXTS },
  { path: ["approval", "timeout"], label: "Time to approve", selector: DURATION, default: "a day" },
];

/** An agent's form, with its transcripts beside it. */
@customElement("wcdcos-builder-agent")
export class AgentEditor extends Editor {
  @state() private isAdding = false;
  @state() private added: number | undefined;
  // Without the integration that lists them, the one in the file is the only choice.
  readonly #apis = new Live(this, [], () =>
    command<{ apis: Api[] }>(this.hass, "llm/api/list").then(({ apis }) => apis),
  );

  protected override content() {
    const binding = this.binding([], this.data);
    const lists = ["tools", "output"].map((key) => ({ path: [key], label: key }));
    const rename = (from: string, to: string) =>
      this.draft.edit("definition", (edit) => edit.rename(["output", from], to));
    const start = async (prompt: string) =>
      (await this.ensureSaved()) ? this.start({ prompt }) : undefined;
    return html`<div class="desk">
      <div class="stack column">
        ${this.faults.filter((it) => it.file === MANIFEST).map((it) => problem(`${MANIFEST}: ${it.cause}`))}
        ${unplacedFaults(binding, [...GENERAL, ...LIMITS, ...lists])}
        <section class="card padded stack">${this.#general(binding)} ${this.#audience()}
          <wcdcos-app-switch .hass=${this.hass} .app=${this.place.app} .only=${nameOf(this.place)}></wcdcos-app-switch>
        </section>
        <section class="card padded stack"><h3>Tools</h3>${this.#tools()}</section>
        <section class="card padded stack">
          <h3>Output</h3>
          ${this.data.output ? nothing : html`<p class="muted">Without fields of its own, it answers with a text.</p>`}
          ${this.faultsAt(["output"]).map((it) => problem(it.cause))}
          ${declarations(this.hass, binding, "output", rename)}
        </section>
        <section class="card padded stack"><h3>Limits</h3>${form(this.hass, LIMITS, binding)}</section>
      </div>
      <wcdcos-builder-transcripts class="column" .hass=${this.hass} .place=${this.place} .start=${start}>
      </wcdcos-builder-transcripts>
    </div>`;
  }

  /** `memory` is a switch here, and its `owner` a field beside it. */
  #general(binding: Binding) {
    const { memory } = this.data;
    const { owner } = mapping(memory);
    const data = { ...this.data, memory: isMapping(memory) || memory, owner };
    const change: Binding["change"] = (path, value) =>
      path[0] === "owner"
        ? binding.change(["memory"], value ? { owner: value } : true)
        : binding.change(path, value);
    const people = Object.values(this.hass.states)
      .filter((it) => it.entity_id.startsWith("person.") && it.attributes.user_id)
      .map(({ entity_id, attributes }) => ({
        value: attributes.user_id === owner ? owner : entity_id,
        label: attributes.friendly_name ?? entity_id,
      }));
    if (owner && !people.some((it) => it.value === owner)) {
      people.push({
        value: owner,
        label: owner === this.hass.user.id ? this.hass.user.name : String(owner),
      });
    }
    const selector = { select: { mode: "dropdown", options: people } };
    const fields = [...GENERAL, ...(data.memory ? [{ ...OWNER, selector }] : [])];
    return form(this.hass, fields, { ...binding, data, change });
  }

  /** Who may run it, which app.yaml says. */
  #audience() {
    const path = ["exports", nameOf(this.place), "allow"];
    const manifest = this.binding([], this.draft.data("manifest") ?? {}, "manifest");
    const allow = listed(valueAt(manifest.data, path) ?? ["admins", "automations"]).map(String);
    const groups = { ...Object.fromEntries(allow.map((it) => [it, it])), ...GROUPS };
    const options = Object.entries(groups).map(([value, label]) => ({ value, label }));
    const field: Field = {
      path: ["allow"],
      label: "Who may run it or talk to it",
      selector: { select: { mode: "list", multiple: true, options } },
      common: true,
    };
    const change = (_: unknown, value: unknown) => manifest.change(path, value ?? []);
    return html`
      ${form(this.hass, [field], { data: { allow }, faults: [], change })}
      ${this.data.chat && !this.draft.isChanged && !this.draft.isNew ? html`<a href=${href("chat", "talk", functionOf(this.place))}>Talk to it</a>` : nothing}
    `;
  }

  #tools() {
    const written = listed(this.data.tools);
    const tools = written.map(spelledOut);
    const forms = tools.map((tool, index) => {
      const remove = () => this.draft.edit("definition", (edit) => edit.prune(["tools", index]));
      const binding = this.binding(["tools", index], tool);
      const change: Binding["change"] = (path, value) => {
        if (isMapping(written[index])) return binding.change(path, value);
        if (value !== undefined) binding.change([], { ...tool, [String(path[0])]: value });
      };
      return toolForm(
        this.hass,
        this.catalog,
        this.#apis.value ?? [],
        { ...binding, change },
        remove,
        index === this.added,
      );
    });
    const add = ({ detail }: CustomEvent<Offer>) => {
      this.draft.edit("definition", (edit) =>
        edit.append(["tools"], newTool(this.catalog, detail.written)),
      );
      [this.isAdding, this.added] = [false, tools.length];
    };
    const toggle = async () => {
      this.isAdding = !this.isAdding;
      await new Promise(requestAnimationFrame);
      this.renderRoot.querySelector<HTMLElement>("wcdcos-builder-palette")?.focus();
    };
    return html`
      ${tools.length ? keyed(tools.length, forms) : html`<p class="muted">The agent can use only what is listed here.</p>`}
      <button class="add" aria-expanded=${this.isAdding} @click=${toggle}>Add a tool</button>
      ${
        this.isAdding
          ? html`<wcdcos-builder-palette class="card" label="Search tools" .offers=${this.offers("tool")}
              @offer-chosen=${add}></wcdcos-builder-palette>`
          : nothing
      }
    `;
  }

  static override styles = [
    ...Editor.styles,
    css`
      .desk { display: grid; grid-template: minmax(0, 1fr) / minmax(0, 1fr) minmax(0, 1fr); }
      .column { padding: 16px; overflow: hidden auto; }
      wcdcos-builder-transcripts { border-left: var(--line); }
      wcdcos-builder-palette { max-height: 360px; }
      @container (width < 900px) {
        .desk { display: block; overflow: auto; }
        .column { overflow: visible; }
        wcdcos-builder-transcripts { border: 0; border-top: var(--line); }
      }
    `,
  ];
}
