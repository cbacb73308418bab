import { mdiAlarm, mdiArrowLeft, mdiChatOutline, mdiClose, mdiPaperclip, mdiSend } from "@mdi/js";
import { css, html, nothing } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { answerForm } from "../jobs/approvals";
import { call } from "../shared/api";
import { pickFiles } from "../shared/files";
import { time } from "../shared/format";
import { href, toast } from "../shared/hass";
import { Live } from "../shared/live";
import { empty, icon, iconButton, problem } from "../shared/parts";
import { styles } from "../shared/styles";
import { pauseTaps } from "../shared/taps";
import { View } from "../shared/view";
import { type Agent, chat, type Message, type Run, type Thread } from "./api";
import { line, lineStyles, said } from "./lines";

const PAGE = 200;
const MOST_MESSAGES = 1000;
const MOST_FILES = 10;
const MOST_BYTES = 20 * 1024 * 1024;

/** One conversation as it unfolds, and the field to go on with it. */
@customElement("wcdcos-chat-thread")
export class ThreadView extends View {
  @property() agent = "";
  @property() conversation = "";
  @property() heading = "";
  /** Missing if the user can no longer talk to it. */
  @property({ attribute: false }) partner: Agent | undefined;
  @state() private limit = PAGE;
  @state() private files: File[] = [];
  @state() private isSending = false;
  @query(".log") private log?: HTMLElement;
  @query("textarea") private field?: HTMLTextAreaElement;
  #sent: string[] = [];
  #follows = true;

  readonly #thread: Live<Thread> = new Live(
    this,
    ["jobs", "approvals", "documents"],
    async () => {
      const asked = { ...this.#address, limit: this.limit, sent: this.#sent.slice(-20) };
      const thread = await chat(this.hass, "get", asked);
      const tokens = (it?: Thread) => it?.approvals.map(({ token }) => token).join();
      // Another request may now be under the finger.
      if (tokens(this.#thread.value) && tokens(thread) !== tokens(this.#thread.value)) {
        void pauseTaps();
      }
      return thread;
    },
    () => this.limit,
  );

  get #address() {
    return { agent: this.agent, conversation_id: this.conversation };
  }

  /** While it is the only one, what is written answers it. */
  get #question() {
    const [only, second] = this.#thread.value?.approvals.filter((it) => it.question) ?? [];
    return second || this.files.length ? undefined : only;
  }

  override firstUpdated(): void {
    if (matchMedia("(pointer: fine)").matches) this.field?.focus();
  }

  override updated(): void {
    if (this.#follows) this.log?.scrollTo(0, this.log.scrollHeight);
  }

  override render() {
    const { value, error } = this.#thread;
    const noteScroll = ({ currentTarget }: Event) => {
      const log = currentTarget as HTMLElement;
      this.#follows = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    };
    return html`
      <header class="row">
        <a class="button round back" href=${href("chat", "talk")} aria-label="All conversations">${icon(mdiArrowLeft)}</a>
        <h3 class="grow clip">${this.heading}</h3>
      </header>
      <div class="log" role="log" aria-label="Conversation" @scroll=${noteScroll}>
        ${value && this.#log(value)} ${problem(error)}
      </div>
      ${this.partner ? this.#composer() : html`<p class="muted padded">You cannot talk to this agent. It was removed, or is not open to you.</p>`}
    `;
  }

  #log({ messages, runs, approvals, has_earlier }: Thread) {
    if (!messages.length && !runs.length) {
      return empty(mdiChatOutline, "A new conversation", this.partner?.description);
    }
    const byRun = new Map<string, Message[]>();
    for (const it of messages) byRun.set(it.job_id, [...(byRun.get(it.job_id) ?? []), it]);
    const open = new Map(runs.map((it) => [it.job_id, it]));
    const isLater = (id: string) => !byRun.has(id) && open.get(id)?.follow_up;
    const began = (id: string) =>
      Date.parse(byRun.get(id)?.[0]?.at ?? open.get(id)?.created_at ?? "");
    // A follow-up is numbered when it is set, and belongs where it ran.
    const ids = [...new Set([...byRun.keys(), ...open.keys()])];
    const shown = ids.filter((it) => !isLater(it)).sort((one, other) => began(one) - began(other));
    const earlier = () => {
      [this.limit, this.#follows] = [this.limit + PAGE, false];
    };
    return html`
      ${has_earlier && this.limit < MOST_MESSAGES ? html`<button class="earlier" @click=${earlier}>Show earlier messages</button>` : nothing}
      ${repeat(
        shown,
        (id) => id,
        (id) => {
          const [own = [], run] = [byRun.get(id), open.get(id)];
          const asks = approvals.filter((it) => it.run === id);
          return html`
            ${run && !own.length ? said(run.prompt) : own.map((it) => line(it, own, run))}
            ${repeat(
              asks,
              ({ token }) => token,
              (it) => html`<div class="alert waiting request row wrap">
                <div class="grow" style="flex-basis: 240px">
                  ${it.question ? nothing : html`<p><b>${it.title}</b></p>`}
                  <p style="white-space: pre-wrap">${it.message}</p>
                </div>
                ${answerForm(this, it)}
              </div>`,
            )}
            ${run && this.#status(run, asks.length > 0)}
          `;
        },
      )}
      ${runs.filter((it) => isLater(it.job_id) && !it.finished_at).map((it) => this.#followUp(it))}
    `;
  }

  #status(run: Run, asksUser: boolean) {
    if (run.state === "cancelled") return html`<p class="muted small">Stopped.</p>`;
    if (run.finished_at) return problem(run.error?.message);
    let words = "Working. It goes on if you leave this page.";
    if (asksUser) words = "Waiting for your answer.";
    else if (run.is_held) words = "Waiting for somebody else to answer a request.";
    else if (run.is_stuck) words = "Waiting until the agent's app is fixed.";
    return html`<div class="row muted small" role="status">${words}${this.#stop(run, "Stop")}</div>`;
  }

  #followUp(run: Run) {
    return html`<div class="row muted small">
      ${icon(mdiAlarm)}<p>Follow-up at ${time(this.hass, run.due_at)}: ${run.prompt}</p>${this.#stop(run, "Cancel")}
    </div>`;
  }

  #stop({ job_id }: Run, label: string) {
    const stop = () => this.attempt(() => chat(this.hass, "stop", { ...this.#address, job_id }));
    return html`<button class="slim" @click=${stop}>${label}</button>`;
  }

  #composer() {
    const sendOnEnter = (event: KeyboardEvent) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.field?.form?.requestSubmit();
    };
    const detach = (file: File) => () => {
      this.files = this.files.filter((it) => it !== file);
    };
    return html`<form class="composer" @submit=${this.#send}>
      <div class="row wrap">
        ${this.files.map((it) => html`<span class="badge"><span class="clip">${it.name}</span>${iconButton(mdiClose, `Remove ${it.name}`, detach(it))}</span>`)}
      </div>
      <div class="row" style="align-items: end">
        ${iconButton(mdiPaperclip, "Attach a picture or PDF", () => pickFiles((files) => this.#attach(files)))}
        <textarea class="grow" rows="1" placeholder=${this.#question ? "Answer the question" : "Message"} aria-label="Message" ?readonly=${this.isSending}
          @keydown=${sendOnEnter} @paste=${(event: ClipboardEvent) => this.#attach([...(event.clipboardData?.files ?? [])])}></textarea>
        <button class="primary send" aria-label="Send" ?disabled=${this.isSending}>${icon(mdiSend)}</button>
      </div>
    </form>`;
  }

  #attach(more: File[]): void {
    const files = [...this.files, ...more];
    const odd = more.find((it) => !/^image\/|^application\/pdf$/.test(it.type));
    if (odd) toast(this, `"${odd.name}" is neither a picture nor a PDF.`);
    else if (
      files.length > MOST_FILES ||
      files.reduce((sum, it) => sum + it.size, 0) > MOST_BYTES
    ) {
      toast(this, `A message takes at most ${MOST_FILES} attachments, of 20 MiB in all.`);
    } else this.files = files;
  }

  async #send(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const text = this.field?.value.trim() || (this.files.length ? "See the attachment." : "");
    if (!text || this.isSending) return;
    this.isSending = true;
    await this.attempt(async () => {
      const token = this.#question?.token;
      if (token) await call(this.hass, "approvals.answer", { token, approve: true, text });
      else {
        const files = await Promise.all(this.files.map((it) => this.#upload(it)));
        this.#sent.push((await chat(this.hass, "send", { ...this.#address, text, files })).job_id);
      }
      [this.files, this.#follows] = [[], true];
      form.reset();
      void this.#thread.refresh();
    });
    this.isSending = false;
  }

  async #upload(file: File): Promise<string> {
    const body = new FormData();
    body.append("file", file);
    const response = await this.hass.fetchWithAuth("/api/file_upload", { method: "POST", body });
    if (!response.ok) throw new Error(`"${file.name}" was not uploaded: ${await response.text()}`);
    return (await response.json()).file_id;
  }

  static override styles = [
    styles,
    lineStyles,
    css`
      :host { display: flex; flex-direction: column; min-height: 0; }
      header { min-height: 48px; padding: 0 16px; border-bottom: var(--line); }
      .back { display: none; margin-inline-start: -8px; }
      .log { flex: 1; display: flex; flex-direction: column; gap: 8px; padding: 16px; overflow: hidden auto; }
      .log > * { flex: none; }
      .earlier { align-self: center; }
      .request { max-width: 720px; }
      .slim { min-height: 28px; padding: 0 12px; }
      .composer { padding: 8px; border-top: var(--line); }
      .composer .badge { max-width: 100%; margin-bottom: 8px; padding-inline-end: 0; }
      .badge .round { min-height: 28px; }
      textarea { max-height: 160px; line-height: 22px; field-sizing: content; resize: none; border-radius: 18px; }
      .send { width: 36px; padding: 0; }
      @container (max-width: 760px) {
        .back { display: inline-flex; }
        .log { padding: 12px 8px; }
      }
    `,
  ];
}
