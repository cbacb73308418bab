import { mdiDeleteOutline, mdiNoteTextOutline, mdiPencilOutline, mdiPlus } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { action } from "../shared/api";
import { ask } from "../shared/dialog";
import { time } from "../shared/format";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, icon, iconButton, problem, searchBox } from "../shared/parts";
import { View } from "../shared/view";
import { loadFunctions } from "./agents";

interface Note {
  agent: string;
  topic: string;
  note: string;
  at: string | null;
}

/** What agents have noted about the user. */
@customElement("wcdcos-chat-notes")
export class Notes extends View {
  @state() private search = "";
  readonly #functions = new Live(this, ["apps"], () => loadFunctions(this.hass));
  readonly #notes = new Live(
    this,
    ["apps", "jobs"],
    async () => (await action<{ notes: Note[] }>(this.hass, "get_notes", {}, true)).notes,
  );

  get #keepers(): string[] {
    const functions = Object.entries(this.#functions.value ?? {});
    return functions.filter(([, it]) => it.memory).map(([name]) => name);
  }

  #title(agent: string): string {
    return this.#functions.value?.[agent]?.title ?? agent;
  }

  override render() {
    const { value, error } = this.#notes;
    if (!value) return problem(error);
    const words = this.search.toLowerCase().split(/\s+/);
    const found = value.filter((it) =>
      words.every((word) => `${it.topic} ${it.note}`.toLowerCase().includes(word)),
    );
    const search = (text: string) => {
      this.search = text;
    };
    const none = value.length
      ? empty(mdiNoteTextOutline, "No note has these words", "")
      : empty(
          mdiNoteTextOutline,
          "No agent has noted anything for you",
          "Tell one to remember something. It then knows that in every run for you, and in none for others.",
        );
    return html`
      <div class="row wrap">
        ${searchBox("Search your notes", search)}
        ${this.#keepers.length ? html`<button @click=${() => this.#edit()}>${icon(mdiPlus)}Add a note</button>` : nothing}
      </div>
      ${problem(error)}
      <div class="card list">${found.length ? found.map((it) => this.#row(it)) : none}</div>
    `;
  }

  #row(it: Note) {
    return html`<div class="item">
      <div class="grow">
        <p><b>${it.topic}</b></p>
        <p style="white-space: pre-wrap">${it.note}</p>
        <p class="muted small">${this.#title(it.agent)}${it.at && ` · ${time(this.hass, it.at)}`}</p>
      </div>
      ${this.#keepers.includes(it.agent) ? iconButton(mdiPencilOutline, `Change the note ${it.topic}`, () => this.#edit(it)) : nothing}
      ${iconButton(mdiDeleteOutline, `Delete the note ${it.topic}`, () => this.#delete(it))}
    </div>`;
  }

  #edit(old?: Note) {
    return ask(this, {
      title: old ? "Change the note" : "Add a note",
      body: html`
        ${
          old
            ? nothing
            : html`<label>Agent<select name="agent">
                ${this.#keepers.map((it) => html`<option value=${it}>${this.#title(it)}</option>`)}
              </select></label>`
        }
        <label>Topic<input name="topic" required maxlength="80" autocomplete="off" .value=${old?.topic ?? ""}></label>
        <label>Note<textarea name="note" required maxlength="500" rows="5" style="font: inherit" .value=${old?.note ?? ""}></textarea></label>
      `,
      confirm: "Save",
      submit: async ({ agent = old?.agent, topic: typed = "", note }) => {
        const topic = typed.trim();
        const isNew = topic !== old?.topic;
        if (isNew && this.#notes.value?.some((it) => it.agent === agent && it.topic === topic)) {
          throw new Error(`There is already a note on "${topic}". Change that one.`);
        }
        await action(this.hass, "set_note", { agent, topic, note });
        if (old && isNew) await action(this.hass, "delete_note", { agent, topic: old.topic });
        await this.#notes.refresh();
      },
    });
  }

  #delete({ agent, topic, note }: Note) {
    return ask(this, {
      title: `Delete the note "${topic}"?`,
      body: html`<p>${note}</p>`,
      confirm: "Delete",
      danger: true,
      submit: async () => {
        await action(this.hass, "delete_note", { agent, topic });
        await this.#notes.refresh();
      },
    });
  }

  static override styles = [
    pageStyles,
    css`:host { display: flex; flex-direction: column; gap: 12px; padding-bottom: 16px; }`,
  ];
}
