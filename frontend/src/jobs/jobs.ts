import { mdiAccountCheckOutline } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { href, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { empty, problem, subpages } from "../shared/parts";
import { View } from "../shared/view";
import { type Approval, approvalRow, liveApprovals } from "./approvals";
import "./job-list";
import "./run";
import "./schedules";

@customElement("wcdcos-jobs")
export class Jobs extends View {
  @property({ attribute: false }) path: string[] = [];
  readonly #approvals = liveApprovals(this);

  override render() {
    const [page = "list", detail] = this.path;
    const waiting = this.#approvals.value?.length;
    const titles = {
      list: "Jobs",
      schedules: "Schedules",
      approvals: html`Approvals ${waiting ? html`<span class="badge waiting">${waiting}</span>` : nothing}`,
    };
    return html`<div class="page stack">
      ${subpages("jobs", titles, page === "run" ? "list" : page)} ${this.#page(page, detail)}
    </div>`;
  }

  #page(page: string, detail: string | undefined) {
    if (page === "run")
      return html`<wcdcos-run .hass=${this.hass} .jobId=${detail ?? ""}></wcdcos-run>`;
    if (page === "schedules") return html`<wcdcos-schedules .hass=${this.hass}></wcdcos-schedules>`;
    if (page !== "approvals")
      return html`<wcdcos-job-list .hass=${this.hass} .show=${detail ?? "runs"} @show=${this.#remember}></wcdcos-job-list>`;
    const { error } = this.#approvals;
    // A notification links to the job that asks.
    const isLinked = ({ job_id }: Approval) => Number(job_id === detail);
    const value =
      this.#approvals.value && [...this.#approvals.value].sort((a, b) => isLinked(b) - isLinked(a));
    const advice = html`A job asks here before it goes on. Add the step <code>wcdcos.confirm</code> to a sequence, or “Ask a person” to a pipeline.`;
    return html`${problem(error)}
      ${
        value &&
        html`<div class="card list">
          ${repeat(
            value,
            ({ token }) => token,
            (approval) => approvalRow(this, approval),
          )}
          ${value.length ? nothing : empty(mdiAccountCheckOutline, "Nothing waits for your answer", advice)}
        </div>`
      }`;
  }

  /** With the filter in the address, going back from a run finds the list as it was left. */
  #remember({ detail }: CustomEvent<string>): void {
    navigate(href("jobs", "list", detail), true);
  }

  static override styles = pageStyles;
}
