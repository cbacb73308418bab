import type { XYPosition } from "@xyflow/system";
import { nameOf } from "../api";
import type { Offer } from "../catalog";
import type { Draft } from "../editing/draft";
import { kindKey } from "../kinds";
import { read } from "../yaml/dialect";
import { type Edit, written } from "../yaml/edit";
import { listed, type Mapping, mapping } from "../yaml/values";
import type { CanvasActions } from "./canvas";
import { arranged, EXITS, type Link, positionsOf, START, spotBelow } from "./graph";
import {
  addSteps,
  connect,
  connectToExit,
  disconnect,
  hasTwoExits,
  keepMemories,
  type Positions,
  place,
  removeSteps,
  renameStep,
  stepAndFollowers,
  stepsOf,
  type Way,
} from "./steps";

interface Screen {
  /** The selection has changed. */
  selected(): void;
  showForm(): void;
  showPalette(): void;
  showAll(): void;
  say(message: string): void;
}

/** The selection, and what the user's commands do to the draft. */
export class Workspace implements CanvasActions {
  #selection: string[] = [];
  /** Where the next step from the palette goes, after a wire was let go at a free spot. */
  #pending: { after: string; way: Way; position: XYPosition } | undefined;
  #placed: { data: Mapping; positions: Positions } | undefined;

  constructor(
    private readonly draft: Draft,
    private readonly screen: Screen,
  ) {}

  get #data(): Mapping {
    return this.draft.data("definition") ?? {};
  }

  get positions(): Positions {
    const data = this.#data;
    if (this.#placed?.data !== data) this.#placed = { data, positions: positionsOf(data) };
    return this.#placed.positions;
  }

  /** Without the steps that an undo has taken away. */
  get selection(): string[] {
    return this.#selection.filter((it) => Object.hasOwn(this.positions, it));
  }

  get #selectedSteps(): string[] {
    return this.selection.filter((it) => it !== START);
  }

  select(names: string[]): void {
    [this.#selection, this.#pending] = [names, undefined];
    this.screen.selected();
  }

  open(): void {
    this.screen.showForm();
  }

  move(positions: Positions): void {
    this.#redraw((edit) => place(edit, positions), `move ${Object.keys(positions)}`);
  }

  arrange(): void {
    this.draft.edit("definition", (edit) => place(edit, arranged(this.#data)));
    this.screen.showAll();
  }

  connect(from: string, to: string, way: Way): void {
    const step = stepsOf(this.#data)[to];
    if (!step || from === START || listed(step[way]).includes(from)) return;
    if (stepAndFollowers(this.#data, to).has(from)) {
      this.screen.say(`"${from}" already waits for "${to}", so they would wait for each other.`);
    } else {
      const join = hasTwoExits(stepsOf(this.#data)[from]) ? connectToExit : connect;
      this.#redraw((edit) => join(edit, from, to, way));
    }
  }

  disconnect({ from, to, kind }: Link): void {
    if (kind === "after" || kind === "else")
      this.#redraw((edit) => disconnect(edit, from, to, kind));
    else
      this.screen.say(`"${to}" uses the result of "${from}". Take that out of its fields first.`);
  }

  /** Without a position, the step goes after the selected one. */
  add(offer: Offer, position?: XYPosition): void {
    if (offer.isOption) {
      this.#addOption(offer);
      return;
    }
    const after = position ? undefined : (this.#pending?.after ?? this.selection.at(-1));
    const step = {
      ...offer.written,
      [this.#pending?.way ?? "after"]: after === START ? undefined : after,
    };
    const exit = hasTwoExits(stepsOf(this.#data)[after ?? ""]) ? EXITS.after : EXITS.only;
    const spot =
      position ?? this.#pending?.position ?? spotBelow(this.positions, after ?? START, exit);
    this.#insert({ [offer.name]: step }, () => spot);
  }

  #addOption({ title, written }: Offer): void {
    const name = this.#selectedSteps.at(-1);
    if (!name) {
      this.screen.say(`Select the step that "${title}" is for, or drop it onto that step.`);
      return;
    }
    this.draft.edit("definition", (edit) => {
      for (const [key, value] of Object.entries(written))
        edit.set(["steps", name, key], edit.get(["steps", name, key]) ?? value);
    });
    this.select([name]);
  }

  addAfter(after: string, way: Way, position: XYPosition): void {
    this.#pending = { after, way, position };
    this.screen.showPalette();
  }

  remove(): void {
    const names = this.#selectedSteps;
    if (names.length) this.#redraw((edit) => removeSteps(edit, names));
    this.select([]);
  }

  rename(from: string, to: string): void {
    this.draft.edit("definition", (edit) => {
      if (from in stepsOf(this.draft.saved)) keepMemories(edit, nameOf(this.draft.place), from);
      renameStep(edit, from, to);
    });
    this.select([to]);
  }

  /** The selected steps as YAML, which can be pasted into a file too. */
  copy(): string {
    const steps = stepsOf(this.#data);
    const chosen = this.#selectedSteps.map((name) => [name, steps[name]]);
    return chosen.length ? written(Object.fromEntries(chosen)) : "";
  }

  paste(text: string): void {
    let steps: Record<string, Mapping> = {};
    try {
      const data = read(text);
      steps = stepsOf({ steps: data.steps ?? data });
    } catch {
      // Text that is not YAML holds no steps, which is said below.
    }
    const all = Object.values(steps);
    if (!all.length || !all.every((it) => kindKey(it, "step"))) {
      this.screen.say("The clipboard holds no steps.");
      return;
    }
    this.#insert(steps, (edit, name) => {
      const data = mapping(edit.get([]));
      return positionsOf(data)[name] ?? spotBelow(this.positions, START);
    });
  }

  #insert(steps: Record<string, Mapping>, spotFor: (edit: Edit, name: string) => XYPosition): void {
    let names: string[] = [];
    this.#redraw((edit) => {
      names = [...addSteps(edit, steps).values()];
      for (const name of names) place(edit, { [name]: spotFor(edit, name) });
    });
    this.select(names);
  }

  /** Every node is first pinned where it is, so that none jumps because of the change. */
  #redraw(change: (edit: Edit) => void, group?: string): void {
    const { positions } = this;
    const pinned = (edit: Edit) => {
      place(edit, positions);
      change(edit);
    };
    this.draft.edit("definition", pinned, group);
  }
}
