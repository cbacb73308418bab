import { mdiShieldSearch } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { jobLink } from "../jobs/reasons";
import { call } from "../shared/api";
import { time } from "../shared/format";
import { href, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { Pager } from "../shared/pager";
import { chip, choice, empty, problem } from "../shared/parts";
import { loadPeople, nameOf } from "../shared/people";
import { View } from "../shared/view";

interface Entry {
  at: string;
  who: string;
  syscall: string;
  scope: string | null;
  job_id: string | null;
  outcome: "allowed" | "denied";
  detail: Record<string, unknown>;
}

declare module "../shared/api" {
  interface Syscalls {
    "audit.list": [
      { job_id?: string; who?: string; outcome?: string; limit: number; cursor?: string },
      { entries: Entry[]; cursor: string | null },
    ];
  }
}

@customElement("wcdcos-audit")
export class Audit extends View {
  @property() jobId: string | undefined;
  @state() private who = "";
  @state() private outcome = "";
  readonly #pager = new Pager(this);
  readonly #people = new Live(this, [], () => loadPeople(this.hass));
  readonly #apps = new Live(this, ["apps"], () => call(this.hass, "apps.list", {}));
  readonly #page = new Live(
    this,
    ["jobs", "documents", "files", "messages"],
    () => call(this.hass, "audit.list", this.#query),
    () => this.#query,
  );

  get #query() {
    return this.#pager.at({
      job_id: this.jobId,
      who: this.who || undefined,
      outcome: this.outcome || undefined,
      limit: 50,
    });
  }

  override render() {
    const page = this.#page.value;
    const people = this.#people.value ?? [];
    const callers = [
      ...people.filter((it) => !it.system_generated).map(({ id }) => `user:${id}`),
      ...(this.#apps.value?.apps ?? []).map(({ name }) => `app:${name}`),
      ...["automations", "voice", "system"],
    ].map((caller): [string, string] => [caller, nameOf(caller, people)]);
    return html`<div class="stack">
      <div class="row wrap">
        ${Object.entries({ "": "All", allowed: "Allowed", denied: "Denied" }).map(
          ([outcome, title]) =>
            chip(title, outcome === this.outcome, () => {
              this.outcome = outcome;
            }),
        )}
        ${choice("Who", [["", "Anybody"], ...callers], this.who, (it) => {
          this.who = it;
        })}
        ${this.jobId && chip(`Job ${this.jobId} ×`, true, () => navigate(href("system", "audit")))}
      </div>
      ${problem(this.#page.error)}
      ${
        page &&
        html`<div class="card list">
          ${page.entries.length ? nothing : empty(mdiShieldSearch, "No entries", "Every change, denial and read of a secret is listed here. Try another filter.")}
          ${page.entries.map((entry) => this.#row(entry))} ${this.#pager.render(page.cursor)}
        </div>`
      }
    </div>`;
  }

  #row({ at, who, syscall, scope, job_id, outcome, detail }: Entry) {
    const details = Object.entries(detail).map(
      ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    );
    return html`<div class="item">
      <div class="grow">
        <p>
          ${outcome === "denied" ? html`<span class="badge failed">Denied</span>` : nothing}
          ${nameOf(who, this.#people.value)} <code>${syscall}</code> ${job_id && jobLink(job_id)}
        </p>
        <p class="muted small">${[scope, ...details].filter(Boolean).join(" · ").slice(0, 600)}</p>
      </div>
      <span class="end muted small">${time(this.hass, at)}</span>
    </div>`;
  }

  static override styles = pageStyles;
}
