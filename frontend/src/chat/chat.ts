import { mdiChatOutline, mdiDeleteOutline, mdiPlus } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { ask } from "../shared/dialog";
import { time } from "../shared/format";
import { href, navigate } from "../shared/hass";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { empty, icon, iconButton, problem, subpages } from "../shared/parts";
import { View } from "../shared/view";
import { type Agent, chat, type Summary } from "./api";
import "./notes";
import "./thread";
import "./usage";

const PAGES = { talk: "Conversations", notes: "My notes", usage: "Usage" };

/** `randomUUID` is missing where Home Assistant is reached without HTTPS. */
function newId(): string {
  const parts = [...crypto.getRandomValues(new Uint32Array(3))];
  return `panel-${parts.map((it) => it.toString(36)).join("")}`;
}

@customElement("wcdcos-chat")
export class Chat extends View {
  /** A page, and for `talk` an agent and a conversation's id. */
  @property({ attribute: false }) path: string[] = [];
  readonly #known = new Live(this, ["apps", "jobs"], () => chat(this.hass, "list", {}));

  override willUpdate(): void {
    const [page, agent, id] = this.path;
    // With its id in the address, a new conversation outlives a reload of the page.
    if (page === "talk" && agent && !id) navigate(href("chat", page, agent, newId()), true);
  }

  override render() {
    const [page = "talk"] = this.path;
    return html`<div class="page stack">
      ${subpages("chat", PAGES, page)}
      ${
        page === "notes"
          ? html`<wcdcos-chat-notes .hass=${this.hass}></wcdcos-chat-notes>`
          : page === "usage"
            ? html`<wcdcos-chat-usage .hass=${this.hass}></wcdcos-chat-usage>`
            : this.#talk()
      }
    </div>`;
  }

  #talk() {
    const { value, error } = this.#known;
    if (!value) return problem(error);
    const { agents, conversations } = value;
    const [, agent, id] = this.path;
    if (!agents.length && !conversations.length && !id) return this.#nobody();
    const known = conversations.find((it) => it.agent === agent && it.conversation_id === id);
    const partner = agents.find((it) => it.agent === agent);
    return html`<div class="desk ${id ? "open" : ""}">
      <div class="side stack">
        ${agents.length ? html`<div class="card list">${agents.map((it) => this.#agent(it))}</div>` : nothing}
        ${
          conversations.length
            ? html`<div class="card list" role="list" aria-label="Conversations">
                ${conversations.map((it) => this.#summary(it, it === known))}
              </div>`
            : nothing
        }
      </div>
      ${
        id
          ? keyed(
              `${agent}/${id}`,
              html`<wcdcos-chat-thread class="card" .hass=${this.hass} .agent=${agent} .conversation=${id}
                .heading=${partner?.title ?? known?.with ?? agent} .partner=${partner}></wcdcos-chat-thread>`,
            )
          : html`<div class="card idle">
              ${empty(mdiChatOutline, "Whom do you want to talk to?", "Choose an agent, or go on with a conversation. Only you can read yours here.")}
            </div>`
      }
    </div>`;
  }

  #nobody() {
    const advice = this.hass.user.is_admin
      ? html`Start with the house assistant in the <a href=${href("builder")}>builder</a>, or switch on “People can talk to it” for an agent of your own.`
      : "An administrator can make one in the builder, and allow you to talk to it.";
    return html`<div class="card">${empty(mdiChatOutline, "There is no agent to talk to yet", advice)}</div>`;
  }

  #agent({ agent, title, description }: Agent) {
    return html`<div class="item">
      <span style="color: var(--primary-color)">${icon(mdiPlus)}</span>
      <div class="grow">
        <a class="cover clip" href=${href("chat", "talk", agent)} aria-label="New conversation with ${title}">${title}</a>
        <div class="clip muted small">${description || "Begin a conversation"}</div>
      </div>
    </div>`;
  }

  #summary(it: Summary, isOpen: boolean) {
    return html`<div class="item" role="listitem">
      <div class="grow">
        <a class="cover clip" href=${href("chat", "talk", it.agent, it.conversation_id)} aria-current=${isOpen}>${it.title}</a>
        <div class="clip muted small">${it.with} · ${time(this.hass, it.at)}</div>
      </div>
      ${iconButton(mdiDeleteOutline, `Delete the conversation ${it.title}`, () => this.#delete(it, isOpen))}
    </div>`;
  }

  #delete({ agent, conversation_id, title }: Summary, isOpen: boolean) {
    return ask(this, {
      title: "Delete this conversation?",
      body: html`<p>“${title}” is deleted, and its unfinished work and follow-ups are stopped. Your notes stay.</p>`,
      confirm: "Delete",
      danger: true,
      submit: async () => {
        await chat(this.hass, "delete", { agent, conversation_id });
        if (isOpen) navigate(href("chat", "talk"), true);
        await this.#known.refresh();
      },
    });
  }

  static override styles = [
    pageStyles,
    css`
      :host, .page { height: 100%; }
      .subpages { flex: none; }
      .desk { flex: 1; min-height: 0; display: grid; grid-template: minmax(0, 1fr) / 320px minmax(0, 1fr); gap: 12px; }
      .side { overflow: auto; }
      .side > * { flex: none; }
      .idle { display: grid; }
      @container (max-width: 760px) {
        .desk { grid-template-columns: minmax(0, 1fr); }
        .open > .side, .idle { display: none; }
      }
    `,
  ];
}
