import { mdiAutoFix, mdiClose, mdiFitToScreenOutline, mdiMinus, mdiPlus } from "@mdi/js";
import type { XYPosition } from "@xyflow/system";
import { html, LitElement, nothing, type PropertyValues, svg } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { classMap } from "lit/directives/class-map.js";
import { repeat } from "lit/directives/repeat.js";
import { pageStyles } from "../../shared/layout";
import { icon, iconButton } from "../../shared/parts";
import type { Offer } from "../catalog";
import { DRAG_TYPE } from "../palette";
import { canvasStyles } from "./canvas-styles";
import type { Card } from "./cards";
import { Gestures, type Wire } from "./gestures";
import { EXITS, GRID, type Link, NODE, onGrid, START } from "./graph";
import { curve, route } from "./routing";
import type { Positions, Way } from "./steps";

/** What the user can ask for on the canvas. */
export interface CanvasActions {
  select(names: string[]): void;
  /** Go to the form of the selected node. */
  open(): void;
  move(positions: Positions): void;
  connect(from: string, to: string, way: Way): void;
  disconnect(link: Link): void;
  add(offer: Offer, position: XYPosition): void;
  /** Choose a step that is to come after another, at this spot. */
  addAfter(name: string, way: Way, position: XYPosition): void;
  remove(): void;
  arrange(): void;
}

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Draws nodes and links, and reports what is done to them. It changes nothing itself. */
@customElement("wcdcos-builder-canvas")
export class Canvas extends LitElement {
  @property({ attribute: false }) cards: Record<string, Card> = {};
  @property({ attribute: false }) positions: Positions = {};
  @property({ attribute: false }) links: Link[] = [];
  @property({ attribute: false }) selected: string[] = [];
  @property({ attribute: false }) actions!: CanvasActions;
  @query(".pane") private pane!: HTMLDivElement;
  #gestures: Gestures | undefined;
  readonly #draggable = new WeakSet<Element>();

  fit(): void {
    this.#gestures?.fit(this.positions);
  }

  #reveal(name: string): void {
    const position = this.positions[name];
    if (position) this.#gestures?.reveal(position);
  }

  #revealSelection(): void {
    this.#reveal(this.selected.at(-1) ?? "");
  }

  override focus(): void {
    (this.renderRoot.querySelector<HTMLElement>(".selected") ?? this.pane).focus();
  }

  override firstUpdated(): void {
    this.#gestures = new Gestures(this.pane, {
      redraw: () => this.requestUpdate(),
      resized: () => this.#revealSelection(),
      moved: (positions) => this.actions.move(positions),
      wired: (wire, onNode) => this.#wired(wire, onNode),
    });
    requestAnimationFrame(() => this.fit());
  }

  override updated(changed: PropertyValues<this>): void {
    const before = changed.get("selected");
    if (before && String(before) !== String(this.selected)) this.#revealSelection();
    this.#gestures?.show(this.positions, this.selected);
    for (const node of this.renderRoot.querySelectorAll<HTMLElement>(".node")) {
      if (!this.#draggable.has(node)) this.#gestures?.makeDraggable(node, node.dataset.name ?? "");
      this.#draggable.add(node);
    }
  }

  override render() {
    const [x, y, zoom] = this.#gestures?.transform ?? [0, 0, 1];
    const nodes = Object.keys(this.positions).map((name) => this.#at(name));
    const links = this.links.map((link) => ({
      link,
      ...route(this.#port(link.from, true, link.exit), this.#port(link.to, false), nodes),
    }));
    return html`
      <div
        class="pane"
        role="group"
        aria-label="Canvas"
        tabindex="-1"
        style="background-position: ${x}px ${y}px; background-size: ${GRID * zoom}px ${GRID * zoom}px"
        @click=${(event: Event) => event.target === this.pane && this.actions.select([])}
        @keydown=${this.#onKey}
        @dragover=${(event: DragEvent) => event.dataTransfer?.types.includes(DRAG_TYPE) && event.preventDefault()}
        @drop=${this.#onDrop}
      >
        <div class="drawing" style="transform: translate(${x}px, ${y}px) scale(${zoom})">
          <svg class="links" aria-hidden="true">
            ${links.map(({ link, path }) => svg`<path class=${link.kind} d=${path}></path>`)}${this.#wire()}
          </svg>
          ${links.map(({ link, middle }) => (link.kind === "start" ? nothing : this.#cutter(link, middle)))}
          ${repeat(
            Object.entries(this.cards),
            ([name]) => name,
            ([name, card]) => this.#node(name, card),
          )}
        </div>
      </div>
      <div class="card row controls">
        ${iconButton(mdiPlus, "Zoom in", () => this.#gestures?.zoomBy(1.25))}
        ${iconButton(mdiMinus, "Zoom out", () => this.#gestures?.zoomBy(0.8))}
        ${iconButton(mdiFitToScreenOutline, "Show all", () => this.fit())}
        ${iconButton(mdiAutoFix, "Tidy up", () => this.actions.arrange())}
      </div>
    `;
  }

  #at(name: string): XYPosition {
    return this.#gestures?.dragged[name] ?? this.positions[name] ?? { x: 0, y: 0 };
  }

  #port(name: string, isLower: boolean, exit = EXITS.only): XYPosition {
    const { x, y } = this.#at(name);
    return { x: x + NODE.width * exit, y: y + (isLower ? NODE.height : 0) };
  }

  #node(name: string, card: Card) {
    const { x, y } = this.#at(name);
    const wire = this.#gestures?.wire;
    const selected = this.selected.includes(name);
    const aimed =
      wire !== undefined && wire.node !== name && this.#gestures?.nodeAt(wire.to) === name;
    const port = (upwards: boolean, exit = EXITS.only, answer = "") => {
      const start = (event: MouseEvent | TouchEvent) =>
        this.#gestures?.startWire(event, name, upwards, exit);
      // With the pointer captured, letting go outside the canvas ends the wire too.
      const capture = (event: PointerEvent) =>
        (event.target as Element).setPointerCapture(event.pointerId);
      return html`<div class="port ${upwards ? "target" : "source"} ${answer}" title="Drag to connect" style="left: ${exit * 100}%"
        @pointerdown=${capture} @mousedown=${start} @touchstart=${{ handleEvent: start, passive: true }}
        @click=${(event: Event) => event.stopPropagation()}>${answer && html`<span class="small">${answer}</span>`}</div>`;
    };
    return html`<div
      class="node no-pan ${classMap({ selected, aimed, [card.tone]: true })}"
      data-name=${name}
      role="button"
      tabindex="0"
      aria-label=${card.label}
      aria-pressed=${selected}
      style="transform: translate(${x}px, ${y}px)"
      @click=${(event: MouseEvent) => this.#choose(name, event.shiftKey)}
      @focus=${(event: Event) => (event.target as Element).matches(":focus-visible") && this.#reveal(name)}
    >
      ${card.content}${name === START ? nothing : port(true)}
      ${card.hasTwoExits ? [port(false, EXITS.after, "yes"), port(false, EXITS.else, "no")] : port(false)}
    </div>`;
  }

  #cutter(link: Link, { x, y }: XYPosition) {
    const label = `Disconnect ${link.from} from ${link.to}`;
    return html`<button class="cut no-pan ${classMap({ near: this.selected.includes(link.to) && link.kind !== "reads" })}"
      tabindex="-1" title=${label} aria-label=${label} style="transform: translate(${x}px, ${y}px)"
      @click=${() => this.actions.disconnect(link)}>${icon(mdiClose)}</button>`;
  }

  #wire() {
    const wire = this.#gestures?.wire;
    if (!wire) return nothing;
    const port = this.#port(wire.node, !wire.upwards, wire.exit);
    return svg`<path class="wire" d=${(wire.upwards ? curve(wire.to, port) : curve(port, wire.to)).path}></path>`;
  }

  #choose(name: string, isToggle: boolean): void {
    const others = this.selected.filter((it) => it !== name);
    if (!isToggle) this.actions.select([name]);
    else this.actions.select(others.length < this.selected.length ? others : [...others, name]);
  }

  #remove(): void {
    this.pane.focus();
    this.actions.remove();
  }

  #wired({ node, upwards, exit, to }: Wire, other: string | undefined): void {
    if (other === node) return;
    // A wire that is drawn upwards takes the exit on whose side it is let go.
    const isRight = other && this.cards[other]?.hasTwoExits && to.x > this.#port(other, true).x;
    const way = (upwards ? isRight : exit === EXITS.else) ? "else" : "after";
    if (other) this.actions.connect(upwards ? other : node, upwards ? node : other, way);
    else if (!upwards)
      this.actions.addAfter(node, way, onGrid({ x: to.x - NODE.width / 2, y: to.y }));
  }

  #onDrop(event: DragEvent): void {
    const offer = event.dataTransfer?.getData(DRAG_TYPE);
    if (!offer || !this.#gestures) return;
    event.preventDefault();
    const { x, y } = this.#gestures.pointAt(event);
    const under = this.#gestures.nodeAt({ x, y });
    if (under) this.actions.select([under]);
    this.actions.add(JSON.parse(offer), onGrid({ x: x - NODE.width / 2, y: y - NODE.height / 2 }));
  }

  #onKey(event: KeyboardEvent): void {
    const { name } = (event.target as HTMLElement).dataset;
    const [dx, dy] = ARROWS[event.key] ?? [0, 0];
    if (
      name &&
      !this.selected.includes(name) &&
      (dx || dy || ["Enter", "Delete", "Backspace"].includes(event.key))
    ) {
      this.actions.select([name]);
    }
    if (name && (dx || dy)) {
      const names = this.selected.includes(name) ? this.selected : [name];
      const shifted = (it: string) => ({
        x: this.#at(it).x + dx * GRID,
        y: this.#at(it).y + dy * GRID,
      });
      this.actions.move(Object.fromEntries(names.map((it) => [it, shifted(it)])));
    } else if (name && event.key === " ") this.#choose(name, true);
    else if (name && event.key === "Enter") this.actions.open();
    else if (event.key === "Delete" || event.key === "Backspace") this.#remove();
    else if (event.key === "Escape") this.actions.select([]);
    else if (event.key === "a" && (event.ctrlKey || event.metaKey))
      this.actions.select(Object.keys(this.cards));
    else return;
    event.preventDefault();
  }

  static override styles = [pageStyles, canvasStyles];
}
