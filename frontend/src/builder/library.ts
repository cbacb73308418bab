import { mdiDeleteOutline, mdiPlus, mdiRobotOutline, mdiSitemapOutline } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import { href, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, icon, iconButton, problem } from "../shared/parts";
import { View } from "../shared/view";
import { MANIFEST, nameOf, type Place, write } from "./api";
import { readStored } from "./editing/draft";
import { keep, recall, unsavedPlaces } from "./editing/unsaved";
import { freeName } from "./names";
import { forget } from "./pipeline/starters";
import { edited } from "./yaml/edit";

const LONGEST_APP_NAME = 28;

const addressOf = ({ app, file }: Place) => href("builder", app, ...file.split("/"));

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
    `;
  }

  #row(place: Place) {
    const name = nameOf(place);
    const app = this.#known.value?.apps.find((it) => it.name === place.app);
    const about = app?.functions?.[name]?.description;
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

  #create(kind: "pipeline" | "agent"): Promise<boolean> {
    return ask(this, {
      title: `New ${kind}`,
      body: html`
        <input name="name" required autofocus autocomplete="off" placeholder="Name" aria-label="Name">
        <p class="muted">It becomes an app of its own, with only the permissions that it needs.</p>
      `,
      confirm: "Create",
      submit: async ({ name = "" }) => {
        if (!/[a-z]/i.test(name)) throw new Error("A name needs letters from a to z.");
        const taken = [
          ...(this.#known.value?.apps ?? []).map((it) => it.name),
          ...this.#places.map((it) => it.app),
        ];
        const app = freeName(name, taken, "", LONGEST_APP_NAME);
        navigate(addressOf({ app, file: `${kind}s/${freeName(name, [])}.yaml` }));
      },
    });
  }

  #delete(place: Place): Promise<boolean> {
    const { app, file } = place;
    return ask(this, {
      title: `Delete ${nameOf(place)}?`,
      body: html`<p>
        apps/${app}/${file} is deleted, with its triggers and schedules, and its unfinished runs fail.
        The app's documents stay.
      </p>`,
      confirm: "Delete",
      danger: true,
      submit: async () => {
        if (this.#isSaved(place)) {
          const { texts, versions } = await readStored(this.hass, place);
          const isLast = this.#known.value?.files[app]?.length === 2;
          const manifest = isLast
            ? null
            : edited(texts.manifest, (edit) => forget(edit, nameOf(place)));
          await write(this.hass, app, { [MANIFEST]: manifest, [file]: null }, versions);
        }
        keep(this.hass, place, null);
        await this.#known.refresh();
      },
    });
  }

  static override styles = [
    pageStyles,
    css`
      :host { display: flex; flex-direction: column; gap: 16px; max-width: 900px; margin: auto; padding: 16px; }
      h2.grow { min-width: 260px; }
      .item > .icon { color: var(--primary-color); }
    `,
  ];
}
