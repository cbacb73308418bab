import { mdiArrowLeft, mdiCodeTags, mdiPencilOutline, mdiRedo, mdiUndo } from "@mdi/js";
import { css, html, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { approvalRow, liveApprovals } from "../../jobs/approvals";
import { call, command, messageOf } from "../../shared/api";
import { onChange } from "../../shared/changes";
import { href } from "../../shared/hass";
import { pageStyles } from "../../shared/layout";
import { Live } from "../../shared/live";
import { icon, iconButton, json, problem, section } from "../../shared/parts";
import { loadSelectors } from "../../shared/selectors";
import { View } from "../../shared/view";
import { check, type Fault, functionOf, MANIFEST, nameOf, type Place, type Texts } from "../api";
import { Catalog } from "../catalog";
import type { Binding } from "../forms/fields";
import { formStyles } from "../forms/parts";
import type { Side } from "../yaml/merging";
import { listed, type Mapping, type Path, startsWith } from "../yaml/values";
import { Draft, readStored } from "./draft";
import { askToGrant, grant } from "./granting";
import { askToRename } from "./renaming";
import "./source";
import { keyOf } from "./unsaved";

/** What the editors of pipelines and agents share: the draft, its checks, undo, and saving. */
export abstract class Editor extends View {
  @property({ attribute: false }) place!: Place;
  @state() protected draft!: Draft;
  @state() private failure: string | undefined;
  @state() private showsSource = false;
  @state() private isSaving = false;
  #stopWatching: (() => void) | undefined;

  readonly #apps = new Live(this, ["apps"], () => call(this.hass, "apps.list", {}));
  readonly #approvals = liveApprovals(this);
  readonly #verdict = new Live(
    this,
    ["apps"],
    async () => this.draft && check(this.hass, this.place, this.draft.texts),
    () => this.draft?.texts,
  );

  /** The editor proper, for a definition that is valid YAML. */
  protected abstract content(): unknown;

  protected buttons(): unknown {
    return nothing;
  }

  protected explain(fault: Fault): string {
    return fault.cause;
  }

  protected get data(): Mapping {
    return this.draft.data("definition") ?? {};
  }

  protected get name(): string {
    return String((this.draft && this.data.title) || nameOf(this.place));
  }

  protected get faults(): Fault[] {
    return this.#verdict.value?.errors ?? [];
  }

  protected get catalog(): Catalog {
    return new Catalog(this.hass, this.#apps.value?.apps ?? [], this.place);
  }

  /** For a palette. There are hundreds, so they are not made again at each keystroke. */
  protected offers(role: "step" | "tool") {
    return guard([this.hass.services, this.#apps.value], () => this.catalog.offers(role));
  }

  /** The faults below `start`, worded and placed as seen from there. */
  protected faultsAt(start: Path): Fault[] {
    return this.faults
      .filter((it) => it.file === this.place.file && startsWith(it.path, start))
      .map((it) => ({
        ...it,
        path: it.path.slice(start.length),
        cause: it.cause.replace(`"${start.join(".")}.`, '"').replace(", not ''.", "."),
      }));
  }

  /** For a form that edits what is at `start`. */
  protected binding(start: Path, data: Mapping, part: keyof Texts = "definition"): Binding {
    return {
      data,
      faults:
        part === "definition"
          ? this.faultsAt(start)
          : this.faults.filter((it) => it.file === MANIFEST),
      secrets: {
        app: this.place.app,
        names: listed(this.draft.data("manifest")?.secrets).map(String),
        set: this.#apps.value?.apps.find((it) => it.name === this.place.app)?.secrets_set ?? [],
      },
      change: (own, value) => {
        const path = [...start, ...own];
        this.draft.edit(
          part,
          (edit) => (value === undefined ? edit.prune(path, start.length) : edit.set(path, value)),
          String(path),
        );
      },
    };
  }

  override connectedCallback(): void {
    super.connectedCallback();
    window.addEventListener("keydown", this.#onKey);
    window.addEventListener("storage", this.#onStorage);
    this.#stopWatching = onChange(this.hass.connection, ["apps"], () => this.#readDisk());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    window.removeEventListener("keydown", this.#onKey);
    window.removeEventListener("storage", this.#onStorage);
    this.#stopWatching?.();
  }

  override firstUpdated(): void {
    void this.#readDisk();
  }

  override willUpdate(_: PropertyValues): void {
    this.showsSource ||= Boolean(this.draft) && !this.#isYaml;
  }

  get #needsSaving(): boolean {
    return this.draft.isChanged || this.draft.isNew || Boolean(this.#verdict.value?.missing);
  }

  get #loadFailure(): string | undefined {
    const cause = this.#apps.value?.apps.find((it) => it.name === this.place.app)?.problem?.message;
    return cause && `The app did not load as it is saved. ${cause}`;
  }

  get #isYaml(): boolean {
    return Boolean(this.draft.data("definition") && this.draft.data("manifest"));
  }

  override render() {
    const { draft, place } = this;
    const approvals = this.#approvals.value?.filter(
      (it) => it.function.split(":")[0] === functionOf(place),
    );
    return html`
      <header class="row wrap">
        <a class="button round" href=${href("builder")} aria-label="All pipelines and agents">${icon(mdiArrowLeft)}</a>
        <div class="grow title">
          <div class="row">
            <h2 class="clip">${this.name}</h2>
            ${draft && this.#isYaml ? iconButton(mdiPencilOutline, "Rename", () => this.attempt(() => askToRename(this, draft, () => this.ensureSaved()))) : nothing}
          </div>
          <div class="clip muted small">apps/${place.app}/${place.file}</div>
        </div>
        ${draft ? this.#tools() : nothing}
      </header>
      <div class="notices">
        ${problem(this.failure)}${draft?.theirs ? this.#conflict() : nothing}
        ${problem(this.#loadFailure)}
        ${approvals?.map((it) => approvalRow(this, it))}
      </div>
      ${
        draft && this.showsSource
          ? html`<wcdcos-builder-source .hass=${this.hass} .draft=${draft} .faults=${this.faults}></wcdcos-builder-source>`
          : draft && this.content()
      }
    `;
  }

  #tools() {
    const { history, isChanged, isNew } = this.draft;
    const travel = (direction: "undo" | "redo", label: string, path: string, can: boolean) =>
      html`<button class="round" title=${label} aria-label=${label} ?disabled=${!can}
        @click=${() => this.draft.travel(direction)}>${icon(path)}</button>`;
    return html`
      <div class="row tools">
        ${travel("undo", "Undo", mdiUndo, history.canUndo)}${travel("redo", "Redo", mdiRedo, history.canRedo)}
        <button class="round" title="YAML" aria-label="YAML" aria-pressed=${this.showsSource} ?disabled=${!this.#isYaml}
          @click=${() => {
            this.showsSource = !this.showsSource;
          }}>${icon(mdiCodeTags)}</button>
      </div>
      <div class="row actions">
        ${isChanged && !isNew ? html`<button class="quiet" @click=${() => this.draft.discard()}>Discard</button>` : nothing}
        <button ?disabled=${this.isSaving || !this.#needsSaving} @click=${this.save}>
          ${this.#needsSaving ? "Save" : "Saved"}
        </button>
        ${this.buttons()}
      </div>
    `;
  }

  #conflict() {
    const { draft } = this;
    const { clashes } = draft;
    const keep = (winner: Side, label: string) =>
      html`<button @click=${() => draft.keepBoth(winner)}>${label}</button>`;
    return html`<div class="alert waiting stack" role="alert">
      <div class="row wrap">
        <p class="grow">
          The file was changed elsewhere after you opened it, so your changes cannot be saved over it.
          ${clashes.length ? "Both change the lines below. All other changes of both are kept." : ""}
        </p>
        ${clashes.length ? [keep("mine", "Keep my lines"), keep("theirs", "Keep the file's lines")] : keep("mine", "Keep both changes")}
        <button @click=${() => draft.discard()}>Load the file</button>
      </div>
      ${clashes.map(
        ({ mine, theirs }) => html`<div class="clash">
          ${section("Mine", json(mine || "(removed)"))}${section("The file's", json(theirs || "(removed)"))}
        </div>`,
      )}
    </div>`;
  }

  /** Check, ask for permissions and write. Returns whether the draft is now what runs. */
  protected async save(): Promise<boolean> {
    if (this.isSaving) return false;
    this.isSaving = true;
    let isLive = false;
    const worked = await this.attempt(async () => {
      const { draft, place } = this;
      const { errors, missing } = await check(this.hass, place, draft.texts);
      if (errors[0]) throw new Error(`Not saved. ${this.explain(errors[0])}`);
      if (missing) {
        if (!(await askToGrant(this, place.app, missing, draft.data("manifest") ?? {}))) return;
        draft.edit("manifest", (edit) => grant(edit, missing));
      }
      const cause = await draft.save();
      if (cause) throw new Error(`Saved, but the app did not load. ${cause}`);
      isLive = true;
    });
    this.isSaving = false;
    if (!worked) await this.#readDisk();
    return isLive;
  }

  /** Save if need be. Returns whether a run would now do what the editor shows. */
  protected async ensureSaved(): Promise<boolean> {
    // Saving loads the app again. While that fails, a run would use its last good version.
    return this.#needsSaving || this.#loadFailure ? this.save() : true;
  }

  protected async start(values: Mapping): Promise<string> {
    const fields = { function: functionOf(this.place), arguments: values };
    return (await command<[string]>(this.hass, "wcdcos/run", fields))[0];
  }

  /** Open the files or, once they are open, see whether they have changed. */
  async #readDisk(): Promise<void> {
    if (this.isSaving) return;
    try {
      const [stored] = await Promise.all([
        readStored(this.hass, this.place),
        loadSelectors(),
        this.hass.loadBackendTranslation("services"),
        this.hass.loadFragmentTranslation("config"),
      ]);
      if (!this.draft) this.draft = new Draft(this, this.place, stored);
      else if (!this.isSaving) this.draft.compareWith(stored);
      this.failure = undefined;
    } catch (error) {
      this.failure = messageOf(error);
    }
  }

  readonly #onStorage = ({ key }: StorageEvent): void => {
    if (!this.draft || key !== keyOf(this.hass, this.place)) return;
    this.draft.followOtherTab();
    void this.#readDisk();
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    if (!this.draft || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
    const key = event.key.toLowerCase();
    const target = event.composedPath()[0] as HTMLElement;
    const isTyping = target.isContentEditable || target.matches("input, textarea");
    if (key === "s") void this.save();
    else if (isTyping || !["y", "z"].includes(key)) return;
    else this.draft.travel(key === "y" || event.shiftKey ? "redo" : "undo");
    event.preventDefault();
  };

  static override styles = [
    pageStyles,
    formStyles,
    css`
      :host {
        display: grid; grid-template: auto auto minmax(0, 1fr) / minmax(0, 1fr); height: 100%;
      }
      header { padding: 6px 12px; gap: 4px 8px; background: var(--card-background-color); border-bottom: var(--line); }
      h2 { font-size: 16px; font-weight: 500; line-height: 1.3; }
      .title .row { gap: 2px; }
      .title .round { width: 28px; min-height: 24px; }
      .title .icon { width: 16px; }
      .clash { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 12px; }
      .tools { gap: 0; }
      .round[aria-pressed="true"] { color: var(--primary-color); }
      .quiet:not(:hover) { background: none; }
      .notices { max-height: 40vh; overflow: auto; }
      .notices .item { background: var(--card-background-color); border-bottom: var(--line); }
      .notices .alert { border-radius: 0; }
      .notices .alert p { min-width: 240px; }
      ul { line-height: 1.7; }
      @container (width < 600px) {
        .actions { width: 100%; justify-content: end; }
      }
    `,
  ];
}
