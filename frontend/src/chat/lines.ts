/** How each message of a conversation looks. What a model wrote is shown as text, never as HTML. */
import { mdiAlarm, mdiPaperclip, mdiWrenchOutline } from "@mdi/js";
import { css, html, nothing } from "lit";
import { icon, json, problem, section } from "../shared/parts";
import type { Message, Run } from "./api";

const field = (value: unknown, name: string): unknown => Object(value)[name];

/** Models stress words with two stars, whatever they are told. */
function words(text: string) {
  return text.split(/\*\*(\S.*?)\*\*/).map((part, at) => (at % 2 ? html`<b>${part}</b>` : part));
}

export function said(text: string, attachments: string[] = []) {
  return html`<div class="bubble mine"><p>${text}</p>
    ${attachments.map((it) => html`<div class="small muted">${icon(mdiPaperclip)}${it}</div>`)}
  </div>`;
}

export function heard(text: string) {
  return html`<div class="bubble"><p>${words(text)}</p></div>`;
}

/** `all` are the messages of its run. `run` is missing once that has said its last word. */
export function line(message: Message, all: Message[], run?: Run) {
  const whole = (value: unknown) => (typeof value === "string" ? value : message.text);
  switch (message.type) {
    case "prompt":
      return message.follow_up
        ? html`<p class="muted small">${icon(mdiAlarm)} Follow-up: ${message.text}</p>`
        : said(whole(message.prompt), message.attachments);
    case "remark":
      return heard(message.text);
    case "answer":
      return heard(whole(field(message.answer, "answer")));
    case "failure":
      return problem(message.text);
    case "call":
      return toolCall(message, all, run);
    case "problem":
      // The others correct the model, which then tries again.
      return message.reply == null ? html`<p class="muted small">${message.text}</p>` : nothing;
    default:
      return nothing;
  }
}

function toolCall(call: Message, all: Message[], run?: Run) {
  const its = (type: string) => all.find((it) => it.type === type && it.call === call.entry);
  const [approval, outcome] = [its("approval"), its("result")];
  const answer = field(outcome?.result, "answer");
  if (call.tool === "ask_user" && typeof answer === "string") {
    return [heard(String(field(call.arguments, "question"))), said(answer)];
  }
  let [tone, state] = ["running", "Under way"];
  if (!run || run.finished_at) [tone, state] = ["cancelled", "No result"];
  else if (run.is_held && !approval) [tone, state] = ["waiting", "Waiting"];
  if (approval?.approved === false) [tone, state] = ["cancelled", "Not approved"];
  else if (outcome) [tone, state] = outcome.error ? ["failed", "Failed"] : ["succeeded", "Done"];
  const given = Object.values(Object(call.arguments)).flat();
  return html`<details class="call">
    <summary class="row">
      ${icon(mdiWrenchOutline)}
      <span class="grow clip">${call.tool?.replace(/^.*__/, "")}
        <span class="muted">${given.filter((it) => typeof it !== "object").join(", ")}</span>
      </span>
      <span class="badge ${tone}">${approval?.approved ? `Approved · ${state}` : state}</span>
    </summary>
    <div class="stack">
      ${section("Arguments", json(call.arguments))}
      ${outcome?.error ? problem(outcome.error.message) : outcome?.result != null ? section("Result", json(outcome.result)) : nothing}
    </div>
  </details>`;
}

export const lineStyles = css`
  .bubble {
    align-self: start; max-width: min(85%, 720px); padding: 8px 14px; border-radius: 16px;
    background: color-mix(in srgb, var(--primary-text-color) 7%, transparent);
  }
  .bubble p { white-space: pre-wrap; }
  .mine { align-self: end; background: color-mix(in srgb, var(--primary-color) 16%, transparent); }
  .small .icon { width: 16px; height: 16px; }
  .call { max-width: 720px; border: var(--line); border-radius: 8px; font-size: 13px; }
  .call summary { padding: 6px 10px; cursor: pointer; }
  .call summary .icon { width: 16px; height: 16px; color: var(--secondary-text-color); }
  .call > .stack { padding: 4px 10px 10px; }
`;
