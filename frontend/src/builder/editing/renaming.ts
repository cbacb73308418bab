/** Gives a pipeline or agent another title and, if asked, another file and action. */
import { html, nothing } from "lit";
import { call } from "../../shared/api";
import { ask } from "../../shared/dialog";
import { type Hass, navigate } from "../../shared/hass";
import type { View } from "../../shared/view";
import { addressOf, functionOf, MANIFEST, nameOf, type Place, slug, usesOf, write } from "../api";
import { freeName } from "../names";
import { renameInManifest } from "../pipeline/starters";
import { keepMemories, renameCalls } from "../pipeline/steps";
import { type Edit, edited } from "../yaml/edit";
import { listed } from "../yaml/values";
import type { Draft } from "./draft";

export async function askToRename(host: View, draft: Draft, save: () => Promise<boolean>) {
  const { hass } = host;
  const { place } = draft;
  const data = draft.data("definition") ?? {};
  const { outside } = await usesOf(hass, place);
  // An agent's notes and conversations are stored under its file's name.
  const canMove = !draft.isNew && !data.memory && !data.chat;
  const choice = html`
    <label class="tick"><input type="checkbox" name="move">Also rename its file and its action</label>
    <p class="muted small">
      The action is wcdcos.run_${place.app}_${nameOf(place)}. Triggers, schedules in app.yaml, pipelines and agents follow.
      ${outside.length ? "These do not, and you would have to change them:" : ""}
    </p>
    <ul class="small">${outside.map((it) => html`<li>${it}</li>`)}</ul>
  `;
  let wish: string | undefined;
  await ask(host, {
    title: "Rename",
    body: html`
      <input name="title" required autofocus maxlength="200" autocomplete="off" aria-label="Name" .value=${String(data.title ?? nameOf(place))}>
      ${canMove ? choice : nothing}
    `,
    confirm: "Rename",
    async submit({ title = "", move }) {
      if (!title.trim()) throw new Error("Give it a name.");
      wish = move && freeName(await slug(hass, title), []);
      const [wasSaved, moves] = [!draft.isChanged && !draft.isNew, wish && wish !== nameOf(place)];
      draft.edit("definition", (edit) => {
        edit.set(["title"], title.trim());
        if (moves) keepMemories(edit, nameOf(place));
      });
      // The file then moves with its text unchanged, so the runs that are queued move with it.
      if ((wasSaved || moves) && !(await save())) wish = undefined;
    },
  });
  if (wish && wish !== nameOf(place)) navigate(addressOf(await move(hass, place, wish)), true);
}

async function move(hass: Hass, place: Place, wish: string): Promise<Place> {
  const [{ callers }, { apps }] = await Promise.all([
    usesOf(hass, place),
    call(hass, "apps.list", {}),
  ]);
  const name = freeName(
    wish,
    Object.keys(apps.find((it) => it.name === place.app)?.functions ?? {}),
  );
  const moved = { app: place.app, file: place.file.replace(/[^/]+(?=\.ya?ml$)/, name) };
  const [from, to] = [functionOf(place), functionOf(moved)];

  // Its own app goes first, as the others load only once the new name exists.
  for (const app of new Set([place.app, ...callers.map((it) => it.app)])) {
    const isOwn = app === place.app;
    const names = new Map([[from, to]]);
    if (isOwn) names.set(nameOf(place), name);
    const files = callers.filter((it) => it.app === app).map((it) => it.file);
    const changes: Record<string, (edit: Edit) => void> = {
      ...Object.fromEntries(files.map((it) => [it, (edit: Edit) => renameCalls(edit, names)])),
      [MANIFEST]: (edit) => {
        if (isOwn) renameInManifest(edit, nameOf(place), name);
        const granted = listed(edit.get(["permissions", "run"])).indexOf(from);
        if (granted >= 0) edit.set(["permissions", "run", granted], to);
      },
    };
    const wanted = [...Object.keys(changes), ...(isOwn ? [place.file] : [])];
    const sources = await call(hass, "apps.read", { app, files: wanted });
    const texts: Record<string, string | null> = Object.fromEntries(
      Object.entries(changes).map(([file, it]) => [file, edited(sources[file]?.text ?? "", it)]),
    );
    if (isOwn) {
      texts[moved.file] = edited(sources[place.file]?.text ?? "", (it) => renameCalls(it, names));
      texts[place.file] = null;
    }
    const versions = Object.fromEntries(wanted.map((it) => [it, sources[it]?.version ?? null]));
    await write(hass, app, texts, versions);
  }
  return moved;
}
