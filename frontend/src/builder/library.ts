import { mdiDeleteOutline, mdiPlus, mdiRobotOutline, mdiSitemapOutline } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import { navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, icon, iconButton, problem } from "../shared/parts";
import { loadSelectors } from "../shared/selectors";
import { View } from "../shared/view";
import { addressOf, nameOf, type Place, slug } from "./api";
import { askToDelete } from "./deleting";
import { readStored } from "./editing/draft";
import { keep, recall, unsavedPlaces } from "./editing/unsaved";
import { declaredFields } from "./forms/fields";
import { formStyles } from "./forms/parts";
import { freeName } from "./names";
import { Inputs } from "./pipeline/inputs";
import "./agent/starter-tiles";
import { type Start, TEMPLATES, type Template } from "./templates";
import { read } from "./yaml/dialect";
import { edited } from "./yaml/edit";

const LONGEST_APP_NAME = 28;

/** All pipelines and agents, to open, add and delete. */
@customElement("wcdcos-builder-library")
export class Library extends View {
  readonly #known = new Live(this, ["apps"], async () => {
    const [sources, { apps }] = await Promise.all([
      call(this.hass, "apps.sources", {}),
      call(this.hass, "apps.list", {}),
    ]);
    return { files: sources.apps, apps };
  });

  get #places(): Place[] {
    const saved = Object.entries(this.#known.value?.files ?? {}).flatMap(([app, files]) =>
      files
        .filter((file) => /^(pipelines|agents)\/\w+\.ya?ml$/.test(file))
        .map((file) => ({ app, file })),
    );
    return [...saved, ...unsavedPlaces(this.hass).filter((it) => !this.#isSaved(it))];
  }

  get #taken(): string[] {
    const apps = (this.#known.value?.apps ?? []).map((it) => it.name);
    return [...apps, ...this.#places.map((it) => it.app)];
  }

  #isSaved({ app, file }: Place): boolean {
    return this.#known.value?.files[app]?.includes(file) ?? false;
  }

  override render() {
    if (!this.#known.value) return problem(this.#known.error);
    const places = this.#places;
    const advice =
      "Start with New pipeline: drag steps onto a canvas, connect them and run them. " +
      "An agent is a model with instructions and tools.";
    return html`
      <div class="row wrap">
        <h2 class="grow">Pipelines and agents</h2>
        <button @click=${() => this.#create("agent")}>${icon(mdiPlus)}New agent</button>
        <button class="primary" @click=${() => this.#create("pipeline")}>${icon(mdiPlus)}New pipeline</button>
      </div>
      <div class="card list">
        ${places.length ? places.map((it) => this.#row(it)) : empty(mdiSitemapOutline, "Nothing here yet", advice)}
      </div>
      <h3>Start from an agent</h3>
      <wcdcos-builder-agent-starters .hass=${this.hass} .taken=${this.#taken}></wcdcos-builder-agent-starters>
      <h3>Start from a template</h3>
      <div class="tiles">
        ${TEMPLATES.map(
          (it) => html`<div class="card item">
            ${icon(it.icon)}
            <div class="grow">
              <button class="cover" @click=${() => this.attempt(() => this.#create("pipeline", it))}>${it.title}</button>
              <div class="muted small">${it.about}</div>
            </div>
          </div>`,
        )}
      </div>
    `;
  }

  #titleOf(place: Place): string {
    const app = this.#known.value?.apps.find((it) => it.name === place.app);
    let title: unknown = app?.functions?.[nameOf(place)]?.title;
    try {
      title = read(recall(this.hass, place)?.texts.definition ?? "").title ?? title;
    } catch {
      // A draft need not be YAML.
    }
    return String(title ?? nameOf(place));
  }

  #row(place: Place) {
    const name = this.#titleOf(place);
    const app = this.#known.value?.apps.find((it) => it.name === place.app);
    const about = app?.functions?.[nameOf(place)]?.description;
    return html`<div class="item">
        ${icon(place.file.startsWith("agents/") ? mdiRobotOutline : mdiSitemapOutline)}
        <div class="grow">
          <a class="cover clip" href=${addressOf(place)}>${name} <span class="muted small">in ${place.app}</span></a>
          <div class="clip muted small">${about}</div>
        </div>
        ${app?.problem ? html`<span class="badge failed" title=${app.problem.message}>Does not load</span>` : nothing}
        ${recall(this.hass, place) ? html`<span class="badge waiting">Not saved</span>` : nothing}
      ${iconButton(mdiDeleteOutline, `Delete ${name} in ${place.app}`, () => this.#delete(place))}
    </div>`;
  }

  async #create(kind: "pipeline" | "agent", template?: Template): Promise<void> {
    const { hass } = this;
    if (template) await loadSelectors();
    const declared = template?.questions(hass) ?? {};
    const defaults = declaredFields(declared).map((it) => [it.path[0], it.default]);
    const answers = Object.assign(new Inputs(), {
      hass,
      declared: Object.fromEntries(
        Object.entries(declared).map(([key, { default: _, ...it }]) => [key, it]),
      ),
      values: Object.fromEntries(defaults),
    });
    await ask(this, {
      title: template?.title ?? `New ${kind}`,
      body: html`
        <input name="name" required autofocus maxlength="200" autocomplete="off" placeholder="Name" aria-label="Name" .value=${template?.title ?? ""}>
        ${template ? answers : nothing}
        <p class="muted">It becomes an app of its own, with only the permissions that it needs.</p>
      `,
      confirm: "Create",
      submit: async ({ name = "" }) => {
        const open = Object.keys(declared).find((key) => answers.values[key] == null);
        const blank = name.trim() ? open && declared[open]?.name : "Name";
        if (blank) throw new Error(`Fill in "${blank}".`);
        await this.#begin(kind, name.trim(), template?.make(answers.values, hass));
      },
    });
  }

  /** Open a draft that is not saved yet. */
  async #begin(kind: string, title: string, start?: Start): Promise<void> {
    const latin = await slug(this.hass, title);
    const run = freeName(latin, []);
    const place = {
      app: freeName(latin, this.#taken, "", LONGEST_APP_NAME),
      file: `${kind}s/${run}.yaml`,
    };
    const base = await readStored(this.hass, place);
    const { trigger, schedule, ...keys } = start ?? {};
    const definition = edited(base.texts.definition, (edit) => {
      for (const [key, value] of Object.entries({ title, ...keys })) edit.set([key], value);
    });
    const manifest = edited(base.texts.manifest, (edit) => {
      if (trigger) edit.append(["triggers"], { ...trigger, run });
      if (schedule) edit.append(["schedules"], { run, ...schedule });
    });
    keep(this.hass, place, { texts: { definition, manifest }, base });
    navigate(addressOf(place));
  }

  async #delete(place: Place): Promise<void> {
    await this.attempt(() => askToDelete(this, place, this.#titleOf(place)));
    await this.#known.refresh();
  }

  static override styles = [
    pageStyles,
    formStyles,
    css`
      :host { display: flex; flex-direction: column; gap: 16px; max-width: 900px; margin: auto; padding: 16px; }
      h2.grow { min-width: 260px; }
      .item > .icon { color: var(--primary-color); }
    `,
  ];
}
