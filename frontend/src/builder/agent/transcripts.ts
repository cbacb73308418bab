import { mdiMessageTextOutline } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { stateBadge } from "../../jobs/states";
import { find } from "../../shared/documents";
import { Live } from "../../shared/live";
import { empty, json, problem } from "../../shared/parts";
import { styles } from "../../shared/styles";
import { View } from "../../shared/view";
import type { Place } from "../api";
import { recentRuns, runActions, runPicker } from "../run-picker";

interface Entry {
  id: string;
  type: string;
  text: string;
  turn: number;
  at: string;
}

const SPEAKERS: Record<string, string> = {
  prompt: "Prompt",
  call: "Tool call",
  approval: "Approval",
  result: "Tool result",
  problem: "Correction",
  remark: "Agent",
  answer: "Answer",
  failure: "Failure",
};

/** An agent's recent runs, and a box for a new prompt. */
@customElement("wcdcos-builder-transcripts")
export class Transcripts extends View {
  @property({ attribute: false }) place!: Place;
  /** Starts a run and gives its id, unless the agent could not be saved. */
  @property({ attribute: false }) start!: (prompt: string) => Promise<string | undefined>;
  @state() private chosen: string | undefined;

  readonly #runs = new Live(this, ["jobs"], () => recentRuns(this.hass, this.place));
  readonly #entries = new Live(
    this,
    ["jobs", "documents"],
    () => this.#load(),
    () => this.#job?.job_id,
  );

  get #job() {
    const runs = this.#runs.value ?? [];
    return runs.find((it) => it.job_id === this.chosen) ?? runs[0];
  }

  async #load(): Promise<Entry[]> {
    const job = this.#job;
    if (!job) return [];
    const query = {
      scope: `process:${job.job_id}`,
      collection: "transcript",
      order_by: "id",
      limit: 1000,
    };
    return (await find<Entry>(this.hass, query)).documents;
  }

  override render() {
    const job = this.#job;
    const choose = (jobId: string) => {
      this.chosen = jobId;
    };
    return html`
      <form class="row" @submit=${this.#ask}>
        <input class="grow" name="prompt" required autocomplete="off" placeholder="Give the agent a task" aria-label="Prompt">
        <button class="primary">Ask</button>
      </form>
      ${
        job
          ? html`
              <div class="row wrap">
                ${runPicker(this.hass, this.#runs.value ?? [], job.job_id, choose)}${runActions(this, job)}
              </div>
              <ol class="stack" aria-label="Transcript">${this.#entries.value?.map((it) => this.#entry(it))}</ol>
              ${problem(this.#entries.error)}
              ${this.#entries.value?.at(-1)?.type === "failure" ? nothing : problem(job.error?.message)}
              ${job.finished_at ? nothing : html`<p>${stateBadge(job.state)}</p>`}
            `
          : empty(
              mdiMessageTextOutline,
              "No runs yet",
              "Write the instructions, add tools, and ask it something. Each run's transcript shows here.",
            )
      }
    `;
  }

  #entry({ id: _, type, text, turn, at: __, ...details }: Entry) {
    const isPlain = ["prompt", "failure"].includes(type);
    return html`<li class="card ${type}">
      <div class="muted small">${SPEAKERS[type] ?? type}${turn ? ` · turn ${turn}` : ""}</div>
      <p>${text}</p>
      ${isPlain ? nothing : html`<details><summary class="muted small">Data</summary>${json(details)}</details>`}
    </li>`;
  }

  async #ask(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const start = async () => {
      const jobId = await this.start(String(new FormData(form).get("prompt")));
      if (!jobId) return;
      this.chosen = jobId;
      form.reset();
    };
    await this.once(() => this.attempt(start));
  }

  static override styles = [
    styles,
    css`
      :host { display: flex; flex-direction: column; gap: 12px; }
      ol { margin: 0; padding: 0; list-style: none; gap: 8px; }
      li { padding: 8px 12px; }
      li p { white-space: pre-wrap; }
      summary { cursor: pointer; }
      .prompt { margin-left: 48px; background: color-mix(in srgb, var(--primary-color) 12%, var(--card-background-color)); }
      .answer { border-color: var(--success-color); }
      .problem { border-color: var(--warning-color); }
      .failure { border-color: var(--error-color); }
    `,
  ];
}
