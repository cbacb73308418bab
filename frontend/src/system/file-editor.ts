import { html } from "lit";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import type { View } from "../shared/view";

type Place = { scope: string; path: string };

declare module "../shared/api" {
  interface Syscalls {
    "files.open": [Place, { size: number; sha256: string }];
    "files.read": [Place & { offset: number; sha256: string }, string];
    "files.stage": [{ scope: string; data: string }, string];
    "files.write": [Place & { upload: string }, null];
  }
}

/** What one `files.read` gives. */
const LARGEST = 512 * 1024;

/** Edit a file as text. One that is not UTF-8 is refused, since saving would garble it. */
export async function editFile(host: View, place: Place): Promise<void> {
  const { hass } = host;
  const { size, sha256 } = await call(hass, "files.open", place);
  if (size > LARGEST) throw new Error("This file is too large to edit here. Download it.");
  const bytes = Uint8Array.from(
    atob(await call(hass, "files.read", { ...place, offset: 0, sha256 })),
    (it) => it.charCodeAt(0),
  );
  const before = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  if (before.includes("\ufffd") || before.includes("\0"))
    throw new Error("This file is not UTF-8 text. Download it.");
  await ask(host, {
    title: place.path,
    body: html`<label>Content <textarea name="text" rows="18" spellcheck="false" .value=${before}></textarea></label>`,
    confirm: "Save",
    async submit({ text = "" }) {
      const after = new TextEncoder().encode(
        text.replace(/\r?\n/g, before.includes("\r\n") ? "\r\n" : "\n"),
      );
      if (after.length > 4 * LARGEST)
        throw new Error("This is too much text to save here. Upload it as a file.");
      if ((await call(hass, "files.open", place)).sha256 !== sha256) {
        throw new Error(
          "The file has changed since you opened it. Copy your changes and open it again.",
        );
      }
      const data = btoa(Array.from(after, (byte) => String.fromCharCode(byte)).join(""));
      const upload = await call(hass, "files.stage", { scope: place.scope, data });
      await call(hass, "files.write", { ...place, upload });
    },
  });
}
