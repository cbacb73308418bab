/** Deletes a pipeline or agent, after showing what depends on it. */
import { html, nothing } from "lit";
import { call, command } from "../shared/api";
import { ask } from "../shared/dialog";
import { count } from "../shared/format";
import type { Hass } from "../shared/hass";
import type { View } from "../shared/view";
import { addressOf, functionOf, MANIFEST, nameOf, type Place, usesOf, write } from "./api";
import { readStored } from "./editing/draft";
import { keep } from "./editing/unsaved";
import { forget } from "./pipeline/starters";
import { edited } from "./yaml/edit";

export async function askToDelete(host: View, place: Place, title: string): Promise<boolean> {
  const { hass } = host;
  const { callers, outside, runs } = await usesOf(hass, place);
  if (callers.length) {
    const link = (it: Place) =>
      html`<li><a href=${addressOf(it)}>${nameOf(it)}</a> in ${it.app}</li>`;
    return ask(host, {
      title: `${title} is in use`,
      body: html`<p>These run it. Take it out of them first.</p><ul>${callers.map(link)}</ul>`,
    });
  }
  const others = html`<p>These start it, and will fail:</p>
    <ul>${outside.map((it) => html`<li>${it}</li>`)}</ul>`;
  const choice = html`
    <label class="tick"><input type="checkbox" name="cancel" checked>Cancel ${count(hass, runs, "unfinished run")}</label>
    <p class="muted small">Otherwise, runs that have begun go on to their end. The others are cancelled.</p>
  `;
  return ask(host, {
    title: `Delete ${title}?`,
    body: html`
      <p>apps/${place.app}/${place.file} is deleted, with its triggers and schedules. The app's documents stay.</p>
      ${outside.length ? others : nothing}${runs ? choice : nothing}
    `,
    confirm: "Delete",
    danger: true,
    submit: ({ cancel }) => remove(hass, place, Boolean(cancel) || !runs),
  });
}

async function remove(hass: Hass, place: Place, begun: boolean): Promise<void> {
  const { app, file } = place;
  const { texts, versions } = await readStored(hass, place);
  if (versions[file]) {
    const manifest = edited(texts.manifest, (edit) => forget(edit, nameOf(place)));
    const written = await write(hass, app, { [MANIFEST]: manifest, [file]: null }, versions);
    const fields = { function: functionOf(place), begun };
    const left = await command<number>(hass, "wcdcos/builder/stop", fields);
    const files = (await call(hass, "apps.sources", {})).apps[app];
    // Without their app, jobs would hang until its name is used again.
    if (!left && String(files) === MANIFEST)
      await write(hass, app, { [MANIFEST]: null }, written.versions);
    else if (written.problem) {
      keep(hass, place, null);
      throw new Error(
        `The file is deleted, but the app's last good version still runs. ${written.problem}`,
      );
    }
  }
  keep(hass, place, null);
}
