import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { progressBar } from "../jobs/states";
import { call } from "../shared/api";
import { find, get } from "../shared/documents";
import { count, time } from "../shared/format";
import { href } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { View } from "../shared/view";
import { CHANGES, run, scope } from "./books";

interface Report {
  new_transactions: number;
  problems: { source: string; message: string }[];
  finished_at: string;
}

/** A statement file that can be read in more than one way. */
interface Doubt {
  id: string;
  folder: string | null;
  question: string;
  choices: string[];
}

const QUESTIONS: Record<string, string> = {
  date_order: "How are its dates written?",
  sign: "How does it show purchases?",
  decimal_mark: "What marks its decimals?",
};
const ANSWERS: Record<string, string> = {
  dmy: "Day first",
  mdy: "Month first",
  ymd: "Year first",
  purchases_negative: "As negative",
  purchases_positive: "As positive",
  ".": "A point: 12.50",
  ",": "A comma: 12,50",
};

/** How the latest sync is going or went, and what it needs from the user. */
@customElement("wcdcos-sync-status")
export class SyncStatus extends View {
  readonly #job = new Live(
    this,
    ["jobs"],
    async () =>
      (await call(this.hass, "jobs.list", { function: "accounting.sync", limit: 1 })).jobs[0],
  );
  readonly #report = new Live(this, CHANGES, () =>
    get<Report>(this.hass, { scope, collection: "state", id: "last_sync" }),
  );
  readonly #doubts = new Live(this, CHANGES, () =>
    find<Doubt>(this.hass, {
      scope,
      collection: "statement_files",
      where: { question: { in: Object.keys(QUESTIONS) } },
    }),
  );

  override render() {
    const [job, report] = [this.#job.value, this.#report.value];
    const doubts = this.#doubts.value?.documents.filter((doubt) => doubt.folder) ?? [];
    const problems =
      report?.problems.filter(({ source }) => !doubts.some(({ id }) => id === source)) ?? [];
    const link = job && html`<a href=${href("jobs", "run", job.job_id)}>See the run</a>`;
    const syncing = job && !job.finished_at;
    return html`<div class="stack">
      ${
        syncing
          ? html`<div class="alert running stack tight" role="status">
              <p>Syncing. ${link}</p>${job.progress && progressBar(job.progress.done, job.progress.total)}
            </div>`
          : report &&
            html`<p class="muted small">Synced at ${time(this.hass, report.finished_at)}: ${count(this.hass, report.new_transactions, "new transaction")}. ${link}</p>`
      }
      ${job?.state === "failed" ? html`<div class="alert failed">The sync failed: ${job.error?.message} ${link}</div>` : nothing}
      ${syncing ? nothing : doubts.map((doubt) => this.#question(doubt))}
      ${
        problems.length
          ? html`<details class="alert waiting" ?open=${problems.length < 3}>
              <summary>${count(this.hass, problems.length, "problem")} in the last sync</summary>
              <ul>${problems.map(({ source, message }) => html`<li><b>${source}</b>: ${message}</li>`)}</ul>
            </details>`
          : nothing
      }
    </div>`;
  }

  #question({ id, folder, question, choices }: Doubt) {
    const answer = (choice: string) =>
      this.attempt(() => run(this.hass, "settle_account", { account: folder, [question]: choice }));
    return html`<div class="alert waiting row wrap">
      <p class="grow" style="flex-basis: 240px"><b>${id}</b> was not imported yet. ${QUESTIONS[question]}</p>
      ${choices.map((choice) => html`<button @click=${() => answer(choice)}>${ANSWERS[choice] ?? choice}</button>`)}
    </div>`;
  }

  static override styles = pageStyles;
}
