import type { ReactiveControllerHost } from "lit";
import { call } from "../../shared/api";
import type { Hass } from "../../shared/hass";
import { MANIFEST, type Place, type Texts, write } from "../api";
import { read } from "../yaml/dialect";
import { type Edit, edited, written } from "../yaml/edit";
import { type Clash, clashes, merge, type Side } from "../yaml/merging";
import { type Mapping, same } from "../yaml/values";
import { History } from "./history";
import { keep, recall, type Stored, type Unsaved } from "./unsaved";

type Host = ReactiveControllerHost & { hass: Hass };

const PARTS = ["definition", "manifest"] as const;

/** The files on the disk. One that does not exist yet has the text that a new one starts with. */
export async function readStored(hass: Hass, { app, file }: Place): Promise<Stored> {
  const sources = await call(hass, "apps.read", { app, files: [file, MANIFEST] });
  const blank = file.startsWith("agents/") ? 'instructions: ""\n' : "steps: {}\n";
  return {
    texts: {
      definition: sources[file]?.text ?? blank,
      manifest: sources[MANIFEST]?.text ?? written({ api: 1, name: app }),
    },
    versions: {
      [file]: sources[file]?.version ?? null,
      [MANIFEST]: sources[MANIFEST]?.version ?? null,
    },
  };
}

/** A definition while it is being edited. Its text is the only model: all else is read from it. */
export class Draft {
  history: History<Texts>;
  /** What is on the disk, once that is known to differ from what this draft began with. */
  theirs: Stored | undefined;
  #base: Stored;
  /** What the browser holds, as far as this tab knows. */
  #kept: Unsaved | null;
  #parsed: Partial<Record<keyof Texts, { text: string; data?: Mapping }>> = {};

  constructor(
    private readonly host: Host,
    readonly place: Place,
    stored: Stored,
  ) {
    const unsaved = recall(host.hass, place);
    this.#kept = unsaved;
    this.#base = unsaved?.base ?? stored;
    this.history = new History(unsaved?.texts ?? stored.texts);
    this.compareWith(stored);
  }

  get texts(): Texts {
    return this.history.present;
  }

  get isNew(): boolean {
    return this.#base.versions[this.place.file] === null;
  }

  /** The definition as it is saved. */
  get saved(): Mapping {
    try {
      return this.isNew ? {} : read(this.#base.texts.definition);
    } catch {
      return {};
    }
  }

  get isChanged(): boolean {
    return !same(this.texts, this.#base.texts);
  }

  /** Undefined while the text is not YAML. */
  data(part: keyof Texts): Mapping | undefined {
    const text = this.texts[part];
    if (this.#parsed[part]?.text !== text) {
      try {
        this.#parsed[part] = { text, data: read(text) };
      } catch {
        this.#parsed[part] = { text };
      }
    }
    return this.#parsed[part]?.data;
  }

  edit(part: keyof Texts, change: (edit: Edit) => void, group?: string): void {
    this.setText(part, edited(this.texts[part], change), group);
  }

  setText(part: keyof Texts, text: string, group?: string): void {
    if (text === this.texts[part]) return;
    this.history.push({ ...this.texts, [part]: text }, group);
    this.#changed();
  }

  travel(direction: "undo" | "redo"): void {
    this.history[direction]();
    this.#changed();
  }

  /** Returns why the app did not load, if it did not. */
  async save(): Promise<string | null> {
    const { texts, place } = this;
    const files = { [MANIFEST]: texts.manifest, [place.file]: texts.definition };
    const { versions, problem } = await write(
      this.host.hass,
      place.app,
      files,
      this.#base.versions,
    );
    this.#base = { texts, versions };
    this.theirs = undefined;
    this.#changed();
    return problem;
  }

  /** Follow the disk if there is nothing to lose. Otherwise the user decides. */
  compareWith(stored: Stored): void {
    if (same(stored.versions, this.#base.versions)) {
      this.theirs = undefined;
    } else if (!this.isChanged || same(stored.texts, this.texts)) {
      [this.#base, this.history, this.theirs] = [stored, new History(stored.texts), undefined];
    } else {
      this.theirs = stored;
    }
    this.#changed();
  }

  /** The tabs of a browser share one draft, so that none can erase another's. */
  followOtherTab(): void {
    this.#kept = recall(this.host.hass, this.place);
    const { base, texts } = this.#kept ?? { base: this.#base, texts: this.#base.texts };
    if (same(base.versions, this.#base.versions)) this.history.push(texts, "other tab");
    else [this.#base, this.history, this.theirs] = [base, new History(texts), undefined];
    this.host.requestUpdate();
  }

  /** Where these changes and those on the disk touch the same lines. */
  get clashes(): Clash[] {
    const theirs = this.theirs?.texts ?? this.#base.texts;
    return PARTS.flatMap((it) => clashes(this.texts[it], this.#base.texts[it], theirs[it]));
  }

  /** Take in what is on the disk now. All that Undo leads to gets it too, or it would be erased. */
  keepBoth(winner: Side): void {
    const [base, theirs] = [this.#base.texts, this.theirs];
    if (!theirs) return;
    const merged = (texts: Texts, side: Side): Texts => ({
      definition: merge(texts.definition, base.definition, theirs.texts.definition, side),
      manifest: merge(texts.manifest, base.manifest, theirs.texts.manifest, side),
    });
    const chosen = merged(this.texts, winner);
    this.history.rewrite((texts) => merged(texts, "theirs"));
    if (!same(chosen, this.texts)) this.history.push(chosen);
    [this.#base, this.theirs] = [theirs, undefined];
    this.#changed();
  }

  discard(): void {
    this.keepBoth("theirs");
    this.history.push(this.#base.texts);
    this.#changed();
  }

  #changed(): void {
    this.host.requestUpdate();
    const work = this.isChanged ? { texts: this.texts, base: this.#base } : null;
    if (!same(work, this.#kept)) keep(this.host.hass, this.place, work);
    this.#kept = work;
  }
}
