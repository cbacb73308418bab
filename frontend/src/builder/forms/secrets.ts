import { html, nothing } from "lit";
import { command } from "../../shared/api";
import { ask } from "../../shared/dialog";
import type { View } from "../../shared/view";
import { slug } from "../api";
import { freeName } from "../names";
import type { Secrets } from "./fields";

export interface SecretUse {
  secret: string;
  prefix?: string;
}

/** Choose one of the app's secrets or name a new one, and set its value. */
export async function chooseSecret(
  host: View,
  { app, names, set }: Secrets,
  current: Partial<SecretUse>,
  hasPrefix: boolean,
): Promise<SecretUse | undefined> {
  let chosen: SecretUse | undefined;
  const prefix = html`<label>Text before it
    <input name="prefix" placeholder="Such as Bearer" autocomplete="off" .value=${current.prefix ?? ""}>
  </label>`;
  await ask(host, {
    title: "Use a secret",
    body: html`
      <label>Name of the secret
        <input name="name" required autofocus list="secrets" autocomplete="off" .value=${current.secret ?? ""}>
      </label>
      <datalist id="secrets">${names.map((it) => html`<option value=${it}>${set.includes(it) ? "Set" : "Not set"}</option>`)}</datalist>
      <label>Its value <input name="value" type="password" autocomplete="new-password"></label>
      <p class="muted small">
        Home Assistant stores the value at once, apart from the file, and never shows it again.
        Leave it empty to keep the one that is set.
      </p>
      ${hasPrefix ? prefix : nothing}
    `,
    confirm: "Use it",
    async submit({ name: typed = "", value, prefix = "" }) {
      const name = names.includes(typed) ? typed : freeName(await slug(host.hass, typed), []);
      if (value) await command(host.hass, "wcdcos/builder/secret", { app, name, value });
      // A scheme such as Bearer is always followed by a space, which nobody can see in a form.
      chosen = {
        secret: name,
        prefix: prefix.replace(/^(bearer|basic|token)$/i, "$1 ") || undefined,
      };
    },
  });
  return chosen;
}
