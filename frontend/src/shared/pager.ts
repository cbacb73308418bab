import { mdiChevronLeft, mdiChevronRight } from "@mdi/js";
import { html, type LitElement, nothing } from "lit";
import { icon } from "./parts";

/** Walks through the pages of a query by their cursors. Another query starts at its first. */
export class Pager {
  #cursors: string[] = [];
  #query = "";

  constructor(private readonly host: LitElement) {}

  /** The query, with the cursor of the page that is open. */
  at<Query extends object>(query: Query): Query & { cursor?: string } {
    if (JSON.stringify(query) !== this.#query) {
      [this.#query, this.#cursors] = [JSON.stringify(query), []];
    }
    return { ...query, cursor: this.#cursors.at(-1) };
  }

  render(next: string | null | undefined, summary = "") {
    const turn = (cursors: string[]) => {
      this.#cursors = cursors;
      this.host.requestUpdate();
      this.host.scrollIntoView({ block: "start" });
    };
    const pages = this.#cursors;
    if (!next && !pages.length)
      return summary ? html`<footer class="muted">${summary}</footer>` : nothing;
    return html`<footer class="row">
      <span class="grow muted">${summary}</span>
      <button class="round" aria-label="Previous page" ?disabled=${!pages.length}
        @click=${() => turn(pages.slice(0, -1))}>${icon(mdiChevronLeft)}</button>
      <span class="muted">Page ${pages.length + 1}</span>
      <button class="round" aria-label="Next page" ?disabled=${!next || next === pages.at(-1)}
        @click=${() => next && turn([...pages, next])}>${icon(mdiChevronRight)}</button>
    </footer>`;
  }
}
