import { css, html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { ask } from "../../shared/dialog";
import { href, navigate, toast } from "../../shared/hass";
import { pageStyles } from "../../shared/layout";
import { icon } from "../../shared/parts";
import { loadSelectors } from "../../shared/selectors";
import { View } from "../../shared/view";
import { addressOf, MANIFEST, write } from "../api";
import { formStyles } from "../forms/parts";
import { freeName } from "../names";
import { Inputs } from "../pipeline/inputs";
import { written } from "../yaml/edit";
import type { Mapping } from "../yaml/values";
import { modelQuestion, STARTERS, type Starter } from "./starters";

/** The agents to start from. One form makes an app that is saved and at work. */
@customElement("wcdcos-builder-agent-starters")
export class StarterTiles extends View {
  /** The names of the apps that there are. */
  @property({ attribute: false }) taken: string[] = [];

  override render() {
    return html`<div class="tiles">
      ${STARTERS.map(
        (it) => html`<div class="card item">
          ${icon(it.icon)}
          <div class="grow">
            <button class="cover" @click=${() => this.once(() => this.attempt(() => this.#offer(it)))}>${it.title}</button>
            <div class="muted small">${it.about}</div>
          </div>
        </div>`,
      )}
    </div>`;
  }

  async #offer(starter: Starter): Promise<unknown> {
    const { hass } = this;
    const model = modelQuestion(hass);
    if (!model) {
      return this.#explain(starter, "a model. Add an integration with an AI Task, such as Ollama,");
    }
    if (starter.needs && !hass.config.components.includes(starter.needs[0])) {
      return this.#explain(starter, `the integration ${starter.needs[1]}. Add it`);
    }
    await loadSelectors();
    const questions = Object.entries({ model, ...starter.questions(hass) });
    const answers = Object.assign(new Inputs(), {
      hass,
      declared: Object.fromEntries(questions.map(([key, { default: _, ...it }]) => [key, it])),
      values: Object.fromEntries(questions.map(([key, it]) => [key, it.default])),
    });
    return ask(this, {
      title: starter.title,
      body: html`${answers}<p class="muted">${starter.note} It becomes an app of its own, which you can change afterwards.</p>`,
      confirm: "Create",
      submit: async () => {
        const { values } = answers;
        const open = questions.find(([key, it]) => it.required !== false && values[key] == null);
        if (open) throw new Error(`Fill in "${open[1].name}".`);
        await this.#create(starter, values);
      },
    });
  }

  #explain({ title }: Starter, what: string) {
    return ask(this, {
      title,
      body: html`<p>It needs ${what} under <a href="/config/integrations">Settings > Devices & services</a>.</p>`,
    });
  }

  async #create(starter: Starter, answers: Mapping): Promise<void> {
    const { name, agent, pipeline, manifest } = starter.make(answers, this.hass);
    const app = freeName(starter.app, this.taken, "");
    const title = `${starter.title} ${app.slice(starter.app.length)}`.trim();
    const file = `agents/${name}.yaml`;
    const texts = {
      [MANIFEST]: written({ api: 1, name: app, ...manifest }),
      [file]: written({ title, model: answers.model, ...agent }),
      ...(pipeline && { "pipelines/run.yaml": written(pipeline) }),
    };
    const versions = Object.fromEntries(Object.keys(texts).map((it) => [it, null]));
    const { problem } = await write(this.hass, app, texts, versions);
    toast(this, problem ? `It was saved, but does not load. ${problem}` : `${title} is ready.`);
    if (pipeline) navigate(addressOf({ app, file: "pipelines/run.yaml" }));
    else navigate(problem ? addressOf({ app, file }) : href("chat", "talk", `${app}.${name}`));
  }

  static override styles = [
    pageStyles,
    formStyles,
    css`.item > .icon { color: var(--primary-color); }`,
  ];
}
