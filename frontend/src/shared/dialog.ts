import { html, type LitElement, render } from "lit";
import { messageOf } from "./api";
import { problem } from "./parts";
import { pauseTaps } from "./taps";

export interface Question {
  title: string;
  body: unknown;
  /** The main button. Without one, the dialog only shows its body. */
  confirm?: string;
  danger?: boolean;
  /** Gets the named fields. If it throws, the dialog stays open and shows why. */
  submit?(fields: Record<string, string>): Promise<unknown>;
}

/** Open a dialog in `host`, which has the shared styles. Resolves to whether it was confirmed. */
export function ask(host: LitElement, question: Question): Promise<boolean> {
  const dialog = document.createElement("dialog");
  dialog.ariaLabel = question.title;
  const submit = async (event: SubmitEvent) => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target as HTMLFormElement));
    draw(true);
    try {
      await question.submit?.(fields as Record<string, string>);
      dialog.close("confirmed");
    } catch (error) {
      draw(false, messageOf(error));
    }
  };
  const draw = (busy: boolean, error?: string) =>
    render(
      html`<form class="stack" @submit=${submit}>
        <h2>${question.title}</h2>
        ${question.body} ${problem(error)}
        <div class="row">
          <span class="grow"></span>
          <button type="button" @click=${() => dialog.close()}>${question.confirm ? "Back" : "Close"}</button>
          ${
            question.confirm &&
            html`<button class=${question.danger ? "danger" : "primary"} ?disabled=${busy}>${question.confirm}</button>`
          }
        </div>
      </form>`,
      dialog,
    );
  draw(false);
  // In front of what the host renders, so that its next update leaves the dialog alone.
  host.renderRoot.prepend(dialog);
  dialog.showModal();
  void pauseTaps();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "confirmed");
    }),
  );
}
