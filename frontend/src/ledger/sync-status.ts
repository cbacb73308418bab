import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { progressBar } from "../jobs/states";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import { find, get } from "../shared/documents";
import { count, time } from "../shared/format";
import { href } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { View } from "../shared/view";
import { CHANGES, fileName, type Rights, run, scope } from "./books";
import { ASKING } from "./questions";

interface Report {
  new_transactions: number;
  problems: { source: string; message: string }[];
  finished_at: string;
}

/** How the latest sync is going or went. */
@customElement("wcdcos-sync-status")
export class SyncStatus extends View {
  @property({ attribute: false }) rights: Rights = new Set();
  readonly #job = new Live(
    this,
    ["jobs"],
    async () =>
      (await call(this.hass, "jobs.list", { function: "accounting.sync", limit: 1 })).jobs[0],
  );
  readonly #report = new Live(this, CHANGES, () =>
    get<Report>(this.hass, { scope, collection: "state", id: "last_sync" }),
  );
  readonly #doubts = new Live(this, CHANGES, () => find(this.hass, ASKING));

  override render() {
    const [job, report] = [this.#job.value, this.#report.value];
    const doubts = this.#doubts.value?.documents ?? [];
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
            html`<p class="muted small">Synced at ${time(this.hass, report.finished_at)}${report.new_transactions ? `: ${count(this.hass, report.new_transactions, "new transaction")}` : ""}. ${link}</p>`
      }
      ${job?.state === "failed" ? html`<div class="alert failed">The sync failed: ${job.error?.message} ${link}</div>` : nothing}
      ${
        problems.length
          ? html`<details class="alert waiting" ?open=${problems.length < 3}>
              <summary>${count(this.hass, problems.length, "problem")} in the last sync</summary>
              <ul>${problems.map(({ source, message }) => html`<li><b>${source}</b>: ${message} ${this.#removal(source)}</li>`)}</ul>
            </details>`
          : nothing
      }
    </div>`;
  }

  /** Statements are removed under Accounts, where their rows show. */
  #removal(path: string) {
    if (!path.startsWith("mail/") || !this.rights.has("remove_file")) return nothing;
    const confirm = () =>
      ask(this, {
        title: `Remove ${fileName(path)}?`,
        body: html`<p>This deletes the file, and the receipts that only it gave. Those that you have confirmed stay.</p>`,
        confirm: "Remove",
        danger: true,
        submit: () => run(this.hass, "remove_file", { path }),
      });
    return html`<button class="danger" @click=${confirm}>Remove file</button>`;
  }

  static override styles = pageStyles;
}
