import { mdiMessageOutline, mdiSend } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { jobLink } from "../jobs/reasons";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import { number, time } from "../shared/format";
import { href } from "../shared/hass";
import { exactJson } from "../shared/json";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, icon, iconButton, json, problem, section } from "../shared/parts";
import { loadPeople, nameOf } from "../shared/people";
import { View } from "../shared/view";

interface Listener {
  job_id: string;
  channel: string;
  function: string;
  accepts: Record<string, unknown>;
}

declare module "../shared/api" {
  interface Syscalls {
    "messages.channels": [
      { channel?: string },
      {
        channels?: { channel: string; messages: number }[];
        messages?: { sender: string; at: string; message: unknown }[];
      },
    ];
    "messages.interfaces": [object, { interfaces: Listener[] }];
    "messages.publish": [{ channel: string; message: unknown }, null];
  }
}

const MOST_LISTENERS = 50;

@customElement("wcdcos-channels")
export class Channels extends View {
  @property() chosen: string | undefined;
  readonly #people = new Live(this, [], () => loadPeople(this.hass));
  readonly #listeners = new Live(this, ["jobs"], () => call(this.hass, "messages.interfaces", {}));
  readonly #bus = new Live(
    this,
    ["messages"],
    () => this.#load(),
    () => this.chosen,
  );

  async #load() {
    const { channels = [] } = await call(this.hass, "messages.channels", {});
    const open = this.chosen ?? channels[0]?.channel;
    const { messages = [] } = open
      ? await call(this.hass, "messages.channels", { channel: open })
      : {};
    return { channels, open, messages };
  }

  override render() {
    const { value, error } = this.#bus;
    if (!value) return problem(error);
    const { channels, open, messages } = value;
    const listeners = this.#listeners.value?.interfaces.slice(0, MOST_LISTENERS) ?? [];
    return html`<div class="columns menu">
      <div class="stack">
        <div class="card list">
          ${channels.map(
            ({ channel, messages }) => html`<div class="item">
              <a class="cover grow clip" href=${href("system", "channels", channel)} aria-current=${channel === open}>${channel}</a>
              <span class="muted small">${number(this.hass, messages)}</span>
            </div>`,
          )}
          <footer><button @click=${() => this.#publish(open)}>${icon(mdiSend)}Publish</button></footer>
        </div>
        ${listeners.length ? html`<div class="card list"><header><h4>Jobs that accept messages</h4></header>${listeners.map((it) => this.#listener(it))}</div>` : nothing}
      </div>
      <div class="card list">
        ${messages.length ? nothing : empty(mdiMessageOutline, "No messages", "Publish one here, with the action wcdcos.publish_message, or from an app.")}
        ${messages.map(
          ({ sender, at, message }) => html`<div class="padded">
            ${section(`${time(this.hass, at)} · ${nameOf(sender, this.#people.value)}`, json(message))}
          </div>`,
        )}
      </div>
    </div>`;
  }

  #listener({ job_id, channel, accepts, ...job }: Listener) {
    return html`<div class="item">
      <div class="grow"><p>${job.function} ${jobLink(job_id)}</p><p class="muted small">${Object.keys(accepts).join(", ")}</p></div>
      ${iconButton(mdiSend, `Send a message to ${job_id}`, () => this.#publish(channel, accepts))}
    </div>`;
  }

  #publish(channel = "", accepts?: object): void {
    void ask(this, {
      title: "Publish a message",
      body: html`<label>Channel <input name="channel" required .value=${channel} /></label>
        ${accepts && section("It accepts", json(accepts))}
        <label>Message as JSON <textarea name="text" rows="6" spellcheck="false">{}</textarea></label>`,
      confirm: "Publish",
      submit: async ({ channel = "", text = "" }) =>
        call(this.hass, "messages.publish", { channel, message: exactJson(text) }),
    });
  }

  static override styles = pageStyles;
}
