import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { problem } from "../../shared/parts";
import { MANIFEST } from "../api";
import type { Offer } from "../catalog";
import { Editor } from "../editing/editor";
import { declarations } from "../forms/declarations";
import { count, DURATION, type Field, LONG_TEXT, SWITCH, TEXT, TEXTS } from "../forms/fields";
import { form, unplacedFaults } from "../forms/parts";
import "../palette";
import { listed, mapping } from "../yaml/values";
import { newTool, toolForm } from "./tools";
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
  { path: ["memory"], label: "Keeps notes from run to run", selector: SWITCH, common: true },
];
const LIMITS: Field[] = [
  { path: ["max_turns"], label: "Most model calls", selector: count(1), default: 10, common: true },
  {
    path: ["max_tool_calls"],
    label: "Most tool calls",
    selector: count(0),
    default: 20,
    common: true,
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
        <section class="card padded">${form(this.hass, GENERAL, binding)}</section>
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

  #tools() {
    const tools = listed(this.data.tools).map(mapping);
    const forms = tools.map((tool, index) => {
      const remove = () => this.draft.edit("definition", (edit) => edit.prune(["tools", index]));
      return toolForm(
        this.hass,
        this.catalog,
        this.binding(["tools", index], tool),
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
