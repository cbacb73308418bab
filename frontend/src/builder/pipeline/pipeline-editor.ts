import {
  mdiClose,
  mdiContentCopy,
  mdiDeleteOutline,
  mdiPlay,
  mdiPlayOutline,
  mdiPlus,
} from "@mdi/js";
import { html, nothing, type PropertyValues } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { command } from "../../shared/api";
import { ask } from "../../shared/dialog";
import { toast } from "../../shared/hass";
import { Live } from "../../shared/live";
import { icon, iconButton, problem } from "../../shared/parts";
import { type Fault, functionOf, MANIFEST, nameOf } from "../api";
import type { Offer } from "../catalog";
import { Editor } from "../editing/editor";
import { nameInput } from "../forms/parts";
import type { Palette } from "../palette";
import "../palette";
import { recentRuns, runActions, runPicker } from "../run-picker";
import { mapping } from "../yaml/values";
import type { Canvas } from "./canvas";
import { startersOf } from "./starters";
import "./canvas";
import { startCard, stepCard } from "./cards";
import { linksOf, START } from "./graph";
import { Inputs } from "./inputs";
import { referencesFor } from "./references";
import { failureBeforeJob, loadRun, type Run, sourcesOf } from "./run";
import { Samples } from "./samples";
import { startersInBrief, startForm } from "./start-form";
import { inFormsWords, outcome, stepForm } from "./step-form";
import { stepAndFollowers, stepsOf, takenNames } from "./steps";
import { pipelineStyles } from "./styles";
import { Workspace } from "./workspace";

/** A palette, a canvas, and the form of the selected node. */
@customElement("wcdcos-builder-pipeline")
export class PipelineEditor extends Editor {
  /** The run that the canvas shows, if any. */
  @state() private shownRun = "";
  /** Where there is no room for the palette, it is called up. */
  @state() private isAdding = false;
  @query("wcdcos-builder-canvas") private canvas?: Canvas;
  @query("wcdcos-builder-palette") private palette?: Palette;
  #workspace!: Workspace;
  /** The id of the newest run. It is empty if there is none, and undefined until that is known. */
  #newest: string | undefined;

  readonly #runs = new Live(this, ["jobs"], () => recentRuns(this.hass, this.place));
  /** The shown run or else the latest, whose results the fields offer to pick from. */
  readonly #run: Live<Run | undefined> = new Live(
    this,
    ["jobs"],
    async () =>
      this.#runId ? loadRun(this.hass, this.#runId, this.#repeated, this.#run.value) : undefined,
    () => this.#runId,
  );

  get #runId(): string | undefined {
    return this.shownRun || this.#runs.value?.[0]?.job_id;
  }

  get #repeated(): string[] {
    const steps = this.draft ? stepsOf(this.data) : {};
    return Object.keys(steps).filter((it) => steps[it]?.repeat);
  }

  get #shown(): Run | undefined {
    return this.#run.value?.job.job_id === this.shownRun ? this.#run.value : undefined;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    for (const type of CLIPBOARD_EVENTS) document.addEventListener(type, this.#onClipboard);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const type of CLIPBOARD_EVENTS) document.removeEventListener(type, this.#onClipboard);
  }

  override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    this.#followNewRuns();
    if (!this.draft) return;
    this.#workspace ??= new Workspace(this.draft, {
      selected: () => {
        this.isAdding = false;
        this.requestUpdate();
      },
      showForm: () => this.#focusForm(),
      showPalette: () => this.#showPalette(),
      showAll: () => this.#afterDrawing(() => this.canvas?.fit()),
      say: (message) => toast(this, message),
    });
  }

  /** A run that begins while the editor is open shows by itself, unless an older one was chosen. */
  #followNewRuns(): void {
    if (!this.#runs.value) return;
    const [was, newest] = [this.#newest, this.#runs.value[0]?.job_id ?? ""];
    if (was !== undefined && was !== newest && ["", was].includes(this.shownRun))
      this.shownRun = newest;
    this.#newest = newest;
  }

  protected override explain(fault: Fault): string {
    const [section, name = "", ...path] = fault.path;
    const step = section === "steps" && stepsOf(this.data)[name];
    const worded = step && inFormsWords({ ...fault, path }, this.catalog, step).cause;
    return worded && worded !== fault.cause ? `${name}: ${worded}` : fault.cause;
  }

  #faultsOf(name: string): Fault[] {
    const step = stepsOf(this.data)[name] ?? {};
    return this.faultsAt(["steps", name]).map((it) => inFormsWords(it, this.catalog, step));
  }

  protected override buttons() {
    return html`<button class="primary" @click=${() => this.once(() => this.#runIt())}>${icon(mdiPlay)}Run</button>`;
  }

  protected override content() {
    const [workspace, run, steps] = [this.#workspace, this.#shown, stepsOf(this.data)];
    const cards = Object.fromEntries([
      [
        START,
        startCard(this.data, startersInBrief(this.hass, this.draft), this.#generalFaults[0], run),
      ],
      ...Object.entries(steps).map(([name, step]) => [
        name,
        stepCard(name, step, this.#faultsOf(name)[0], run),
      ]),
    ]);
    const [only, second] = workspace.selection;
    const showRun = (jobId: string) => {
      this.shownRun = jobId;
    };
    return html`<div class="desk ${this.isAdding ? "adding" : ""}">
      <section class="palette" aria-label="Palette" @keydown=${this.#closeOnEscape}>
        <wcdcos-builder-palette label="Search steps" .offers=${this.offers("step")}
          @offer-chosen=${this.#addChosen}></wcdcos-builder-palette>
      </section>
      <div class="middle">
        <wcdcos-builder-canvas .cards=${cards} .positions=${workspace.positions} .links=${linksOf(this.data)}
          .selected=${workspace.selection} .actions=${workspace}></wcdcos-builder-canvas>
        <div class="row wrap runs">
          ${runPicker(this.hass, this.#runs.value ?? [], this.shownRun, showRun, "Show a run…")}
          ${run ? runActions(this, run.job) : nothing}
        </div>
        ${Object.keys(steps).length ? nothing : html`<p class="hint muted">Add the first step: drag it here from the list, or choose it there.</p>`}
        <button class="primary adder" @click=${this.#showPalette}>${icon(mdiPlus)}Add a step</button>
      </div>
      ${only && !second ? this.#inspector(only) : nothing}
    </div>`;
  }

  get #generalFaults() {
    return this.faults
      .filter((it) => it.file === MANIFEST || it.path[0] !== "steps" || it.path.length < 2)
      .map((it) => (it.file === MANIFEST ? { ...it, cause: `${MANIFEST}: ${it.cause}` } : it));
  }

  #inspector(name: string) {
    const workspace = this.#workspace;
    const heading =
      name === START
        ? html`<h3 class="grow">Start</h3>`
        : html`
            ${nameInput(this.hass, "Name of the step", name, takenNames(stepsOf(this.data), name), (to) => workspace.rename(name, to))}
            ${iconButton(mdiPlayOutline, "Run only this step, with the last run's data", () => this.once(() => this.#runStep(name)))}
            ${iconButton(mdiContentCopy, "Duplicate", () => workspace.paste(workspace.copy()))}
            ${iconButton(mdiDeleteOutline, "Delete", () => workspace.remove())}
          `;
    return html`<aside aria-label="Settings" @keydown=${this.#closeOnEscape}>
      <div class="row heading">${heading}${iconButton(mdiClose, "Close", () => workspace.select([]))}</div>
      ${keyed(name, html`<div class="stack form">${name === START ? this.#startForm() : this.#stepForm(name)}</div>`)}
    </aside>`;
  }

  get #samples(): Samples {
    const triggers = startersOf(this.draft.data("manifest") ?? {}, "triggers", nameOf(this.place));
    return new Samples(
      this.data,
      this.#run.value,
      triggers.map(([, it]) => it),
      this.hass.states,
    );
  }

  #references(step?: string) {
    return referencesFor(this.data, step, this.#samples);
  }

  #startForm() {
    const own = { ...this.binding([], this.data), references: this.#references() };
    const manifest = this.binding([], this.draft.data("manifest") ?? {}, "manifest");
    return [
      this.#shown && outcome(this.#shown.job),
      startForm(this.hass, this.draft, own, manifest, this.#generalFaults),
    ];
  }

  #stepForm(name: string) {
    const steps = stepsOf(this.data);
    const binding = {
      ...this.binding(["steps", name], steps[name] ?? {}),
      references: this.#references(name),
      faults: this.#faultsOf(name),
    };
    const later = stepAndFollowers(this.data, name);
    const own = this.#shown?.steps.get(name);
    return [
      problem(failureBeforeJob(this.#shown, name)),
      own && outcome(own.job, own),
      stepForm(
        this.hass,
        this.catalog,
        binding,
        Object.fromEntries(Object.entries(steps).filter(([it]) => !later.has(it))),
        this.#samples,
      ),
    ];
  }

  async #runStep(step: string): Promise<void> {
    if (!(await this.ensureSaved())) return;
    const last = this.#run.value;
    const names = [...Object.keys(mapping(this.data.inputs)), "trigger"];
    const given = Object.entries(last?.job.arguments ?? {}).filter(([key]) => names.includes(key));
    await this.attempt(async () => {
      this.shownRun = await command(this.hass, "wcdcos/builder/run_step", {
        function: functionOf(this.place),
        step,
        runs: sourcesOf(last),
        arguments: Object.fromEntries(given),
      });
    });
  }

  async #runIt(): Promise<void> {
    if (!(await this.ensureSaved())) return;
    const declared = mapping(this.data.inputs);
    const last = Object.entries(this.#run.value?.job.arguments ?? {}).filter(
      ([key]) => key in declared,
    );
    const inputs = Object.assign(new Inputs(), {
      hass: this.hass,
      declared,
      values: Object.fromEntries(last),
    });
    const submit = async () => {
      this.shownRun = await this.start(inputs.values);
    };
    if (!Object.keys(declared).length) await this.attempt(submit);
    else
      await ask(this, {
        title: `Run ${this.name}`,
        body: inputs,
        confirm: "Start",
        submit,
      });
  }

  #addChosen(event: CustomEvent<Offer>): void {
    this.#workspace.add(event.detail);
    this.#focusForm();
  }

  #showPalette(): void {
    this.isAdding = true;
    this.#afterDrawing(() => this.palette?.focus());
  }

  #focusForm(): void {
    this.#afterDrawing(() =>
      this.renderRoot.querySelector<HTMLElement>(".heading button:last-of-type")?.focus(),
    );
  }

  #afterDrawing(action: () => void): void {
    this.requestUpdate();
    requestAnimationFrame(action);
  }

  #closeOnEscape(event: KeyboardEvent): void {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    this.isAdding = false;
    this.canvas?.focus();
  }

  readonly #onClipboard = (event: ClipboardEvent): void => {
    if (!this.canvas?.matches(":focus-within") || !event.clipboardData) return;
    event.preventDefault();
    if (event.type === "paste") this.#workspace.paste(event.clipboardData.getData("text/plain"));
    else event.clipboardData.setData("text/plain", this.#workspace.copy());
    if (event.type === "cut") this.#workspace.remove();
  };

  static override styles = [...Editor.styles, pipelineStyles];
}

const CLIPBOARD_EVENTS = ["copy", "cut", "paste"] as const;
