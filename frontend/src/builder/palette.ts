import { css, html, LitElement, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { fire } from "../shared/hass";
import { icon } from "../shared/parts";
import { styles } from "../shared/styles";
import type { Offer } from "./catalog";

export const DRAG_TYPE = "application/x-wcdcos-step";

const MOST_LISTED = 150;

/** A searchable list. An offer can be dragged out of it; choosing one fires `offer-chosen`. */
@customElement("wcdcos-builder-palette")
export class Palette extends LitElement {
  @property({ attribute: false }) offers: Offer[] = [];
  @property() label = "";
  @state() private search = "";

  override focus(): void {
    this.renderRoot.querySelector("input")?.select();
    this.renderRoot.querySelector("input")?.focus();
  }

  get #found(): Offer[] {
    const words = this.search.toLowerCase().split(/\s+/);
    return this.offers.filter((it) => {
      const text =
        `${it.title} ${it.about} ${it.words ?? ""} ${Object.keys(it.written)}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }

  override render() {
    const found = this.#found;
    return html`
      <input
        type="search"
        placeholder=${this.label}
        aria-label=${this.label}
        @input=${(event: Event) => {
          this.search = (event.target as HTMLInputElement).value;
        }}
        @keydown=${this.#onKey}
      >
      <div class="list" @keydown=${this.#onKey}>
        ${found.slice(0, MOST_LISTED).map(
          (it, index) => html`
            ${it.group === found[index - 1]?.group ? nothing : html`<h4>${it.group}</h4>`}
            <div
              class="offer row"
              role="button"
              tabindex=${index ? -1 : 0}
              draggable="true"
              title=${it.about}
              @dragstart=${(event: DragEvent) => event.dataTransfer?.setData(DRAG_TYPE, JSON.stringify(it))}
              @click=${() => fire(this, "offer-chosen", it)}
            >
              ${icon(it.icon)}
              <div class="grow">
                <div class="clip">${it.title}</div>
                <div class="clip muted small">${it.about}</div>
              </div>
            </div>
          `,
        )}
        ${found.length ? nothing : html`<p class="muted">Nothing has these words.</p>`}
        ${found.length > MOST_LISTED ? html`<p class="muted small">Search to see the others.</p>` : nothing}
      </div>
    `;
  }

  #onKey(event: KeyboardEvent): void {
    const offers = [...this.renderRoot.querySelectorAll<HTMLElement>(".offer")];
    const index = offers.indexOf(event.target as HTMLElement);
    if (event.key === "ArrowDown") offers[index + 1]?.focus();
    else if (event.key === "ArrowUp") (offers[index - 1] ?? this).focus();
    else if (event.key === "Enter" || (event.key === " " && index >= 0))
      offers[Math.max(index, 0)]?.click();
    else return;
    event.preventDefault();
  }

  static override styles = [
    styles,
    css`
      :host { display: flex; flex-direction: column; min-height: 0; }
      input { margin: 12px 12px 4px; }
      .list { overflow: auto; padding: 0 6px 12px; }
      h4 { margin: 12px 8px 4px; font-size: 12px; font-weight: 500; color: var(--secondary-text-color); }
      p { padding: 12px 8px; }
      .offer { gap: 10px; padding: 5px 8px; border-radius: 8px; line-height: 1.3; cursor: grab; outline-offset: -2px; }
      .offer:hover { background: color-mix(in srgb, var(--primary-color) 12%, transparent); }
      .icon { color: var(--primary-color); }
    `,
  ];
}
