import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { call } from "../shared/api";
import { number } from "../shared/format";
import { href } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { problem } from "../shared/parts";
import { View } from "../shared/view";
import { approvalRow, liveApprovals } from "./approvals";
import { jobRow } from "./row";
import { PENDING, total } from "./states";
import type { State } from "./types";

const SECTIONS = {
  failed: { title: "Failed", tone: "failed", states: ["failed"] as State[] },
  running: { title: "Running", tone: "running", states: ["running"] as State[] },
  pending: { title: "Pending", tone: "scheduled", states: PENDING },
};
type Section = keyof typeof SECTIONS;

const DEFAULTS = {
  title: "",
  show: ["approvals", "failed", "running", "pending"],
  rows: 3,
  search: "",
};
const MOST_ROWS = 50;
const LABELS: Record<string, string> = {
  title: "Title",
  show: "Show",
  rows: "Jobs listed of each kind",
  search: "Only jobs with these words",
};

/** The dashboard card. */
@customElement("wcdcos-card")
export class JobsCard extends View {
  @state() private config = DEFAULTS;
  readonly #approvals = liveApprovals(this);
  readonly #sections = new Live(
    this,
    ["jobs"],
    () => this.#load(),
    () => this.config,
  );

  static getStubConfig() {
    return { title: "Jobs", show: DEFAULTS.show, rows: DEFAULTS.rows };
  }

  static getConfigForm() {
    const options = [
      { value: "approvals", label: "Approvals" },
      ...Object.entries(SECTIONS).map(([value, { title }]) => ({ value, label: title })),
    ];
    return {
      schema: [
        { name: "title", selector: { text: {} } },
        { name: "show", selector: { select: { multiple: true, mode: "list", options } } },
        { name: "rows", selector: { number: { min: 0, max: MOST_ROWS, mode: "box" } } },
        { name: "search", selector: { text: {} } },
      ],
      computeLabel: ({ name }: { name: string }) => LABELS[name],
    };
  }

  setConfig(given: Partial<typeof DEFAULTS>): void {
    const set = Object.entries(given).filter(([, value]) => value != null);
    const config = { ...DEFAULTS, ...Object.fromEntries(set) };
    if (!Array.isArray(config.show) || config.show.some((it) => !DEFAULTS.show.includes(it))) {
      throw new Error(`show must be a list of: ${DEFAULTS.show.join(", ")}`);
    }
    if (!Number.isInteger(config.rows) || config.rows < 0 || config.rows > MOST_ROWS) {
      throw new Error(`rows must be a whole number from 0 to ${MOST_ROWS}`);
    }
    this.config = config;
  }

  getCardSize(): number {
    return 2 + this.config.rows;
  }

  getGridOptions() {
    return { columns: 12, min_columns: 6 };
  }

  #load() {
    const { show, rows, search } = this.config;
    const names = (Object.keys(SECTIONS) as Section[]).filter((name) => show.includes(name));
    return Promise.all(
      names.map(async (name) => {
        const { states } = SECTIONS[name];
        const page = await call(this.hass, "jobs.browse", { states, search, limit: rows || 1 });
        return {
          name,
          ...SECTIONS[name],
          jobs: page.jobs.slice(0, rows),
          all: total(page.counts, states),
        };
      }),
    );
  }

  override render() {
    const sections = this.#sections.value ?? [];
    const asks = this.config.show.includes("approvals");
    const approvals = (asks && this.#approvals.value) || [];
    const jobs = sections.flatMap((section) => section.jobs);
    const figure = (title: string, tone: string, value: number, address: string) =>
      html`<a class="figure ${value ? tone : ""}" href=${address}><b>${number(this.hass, value)}</b>${title}</a>`;
    return html`<ha-card class="list" .header=${this.config.title || undefined}>
      <div class="figures">
        ${asks ? figure("Approvals", "waiting", approvals.length, href("jobs", "approvals")) : nothing}
        ${sections.map(({ name, title, tone, all }) => figure(title, tone, all, href("jobs", "list", name)))}
      </div>
      ${problem(this.#sections.error)}
      ${repeat(
        approvals.slice(0, this.config.rows),
        ({ token }) => token,
        (approval) => approvalRow(this, approval),
      )}
      ${repeat(
        jobs,
        (job) => job.job_id,
        (job) => jobRow(this, job),
      )}
    </ha-card>`;
  }

  static override styles = [
    pageStyles,
    css`
      .figures { display: flex; padding: 12px 8px; }
      .figure { flex: 1; display: grid; justify-items: center; font-size: 12px; color: var(--secondary-text-color); }
      .figure b { font-size: 24px; font-weight: 400; color: var(--tone, inherit); }
    `,
  ];
}
