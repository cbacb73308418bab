// The dialogs that install, update, roll back, export and remove an app.
import { html, type LitElement, nothing } from "lit";
import { action } from "../shared/api";
import { ask } from "../shared/dialog";
import { sendFile } from "../shared/files";
import { count } from "../shared/format";
import { type Hass, href, navigate, toast } from "../shared/hass";
import { facts, section } from "../shared/parts";
import { askList } from "./asks";
import { type Offer, type Outcome, type Package, versionOf } from "./installs";

type Host = LitElement & { hass: Hass };

const WARNINGS: Record<string, string> = {
  another_source:
    "An app of this name is or was here, and this one comes from somewhere else. It takes that app's place.",
  edited:
    "The installed app has been edited here. This replaces those edits; Roll back restores them.",
};

export async function install(host: Host): Promise<void> {
  let outcome: Outcome | undefined;
  await ask(host, {
    title: "Install an app",
    body: html`<label>Address of a git repository or an archive
        <input name="url" inputmode="url" autocapitalize="off" placeholder="https://" /></label>
      <label>Version (optional)<input name="version" placeholder="A tag, branch or commit" /></label>
      <label>Or a zip file<input name="file" type="file" accept=".zip,.tar,.gz,.tgz" /></label>
      <label>Folder, if it holds several apps (optional)<input name="folder" /></label>
      <p class="muted small">Nothing of it runs until you have seen what it asks for.</p>`,
    confirm: "Fetch",
    async submit(fields) {
      const file = fields.file as unknown as File;
      const url = fields.url?.trim();
      if (Boolean(url) === Boolean(file.name)) throw new Error("Give either an address or a file.");
      const source = url ? { url } : { file: await sendFile(host.hass, file) };
      const { version, folder } = fields;
      const data = { ...source, ...(version && { version }), ...(folder && { folder }) };
      outcome = await action<Outcome>(host.hass, "install_app", data, true);
    },
  });
  if (outcome) await follow(host, outcome);
}

export async function update(host: Host, app: string, { source, folder }: Package): Promise<void> {
  let outcome: Outcome | undefined;
  await ask(host, {
    title: `Update ${app}`,
    body: html`<label>Address<input name="url" required .value=${source ?? ""} /></label>
      <label>Version (optional)<input name="version" placeholder="The newest of the default branch" /></label>
      <p class="muted small">An update that asks for no more is installed at once.</p>`,
    confirm: "Update",
    async submit({ url, version }) {
      const data = { url, ...(version && { version }), ...(folder && { folder }) };
      outcome = await action<Outcome>(host.hass, "install_app", data, true);
    },
  });
  if (outcome) await follow(host, outcome);
}

export async function rollBack(host: Host, app: string, previous: Package): Promise<void> {
  let outcome: Outcome | undefined;
  await ask(host, {
    title: `Roll ${app} back?`,
    body: html`<p>It goes back to the version before${versionOf(previous) && ` (${versionOf(previous)})`}. Its data stays as it is now.</p>`,
    confirm: "Roll back",
    async submit() {
      outcome = await action<Outcome>(host.hass, "roll_back_app", { app }, true);
    },
  });
  if (outcome) await follow(host, outcome);
}

async function follow(host: Host, outcome: Outcome): Promise<void> {
  const { app, status, problem } = outcome;
  navigate(href("system", "apps", app));
  if (status === "needs_acceptance") return review(host, app, outcome);
  const name = `${app} ${outcome.version}`.trim();
  if (problem) toast(host, `${name} did not load. ${problem}`);
  else
    toast(
      host,
      status === "unchanged" ? `${name} was installed already.` : `${name} is installed.`,
    );
}

function inheritance(hass: Hass, { inherits }: Offer) {
  const { documents, files, secrets, connections, jobs } = inherits;
  const items = [
    ...Object.entries(documents).map(([name, n]) => `${count(hass, n, "document")} in ${name}`),
    ...(files ? [count(hass, files, "file")] : []),
    ...secrets.map((name) => `The secret ${name}`),
    ...connections.map((name) => `The connection ${name}`),
    ...(jobs ? [count(hass, jobs, "unfinished job")] : []),
  ];
  return items.length
    ? section("It would inherit", html`<ul>${items.map((it) => html`<li>${it}</li>`)}</ul>`)
    : nothing;
}

export async function review(host: Host, app: string, offer: Offer): Promise<void> {
  const { reason, more, requirements, digest } = offer;
  const isUpdate = reason === "asks_for_more" || reason === "edited";
  const all = askList(offer.asks, true);
  let outcome: Outcome | undefined;
  await ask(host, {
    title: isUpdate ? `Accept this version of ${app}?` : `Accept ${app}?`,
    body: html`${facts({ From: offer.source ?? "A file", Version: versionOf(offer), "It says": offer.description })}
      ${WARNINGS[reason] ? html`<p class="alert waiting">${WARNINGS[reason]}</p>` : nothing}
      ${isUpdate ? nothing : inheritance(host.hass, offer)}
      ${
        isUpdate && more?.length
          ? html`${section("It newly asks to", askList(more, false))}<details><summary>All that it asks for</summary><div class="stack tight">${all}</div></details>`
          : section("It asks to", all)
      }
      ${requirements.length ? section("Packages that are fetched for it", html`<code>${requirements.join("  ·  ")}</code>`) : nothing}`,
    confirm: "Accept",
    async submit() {
      outcome = await action<Outcome>(host.hass, "accept_app", { app, digest }, true);
    },
  });
  if (outcome) await follow(host, outcome);
}

export async function remove(host: Host, app: string, hasFolder: boolean): Promise<void> {
  await ask(host, {
    title: `Remove ${app}?`,
    body: html`<p>Its jobs are cancelled${hasFolder ? " and may clean up. Its folder is deleted, so export it first if this is your only copy" : ""}. Its entities, schedules and user are removed.</p>
      <label style="flex-direction: row; gap: 8px"><input type="checkbox" name="erase" />
        Also delete its documents, files, past jobs, settings, connections and secrets</label>`,
    confirm: "Remove",
    danger: true,
    async submit({ erase }) {
      const data = { app, delete_data: Boolean(erase) };
      const { status } = await action<{ status: string }>(host.hass, "remove_app", data, true);
      toast(
        host,
        status === "removed" ? `${app} was removed.` : `${app} goes once its jobs have cleaned up.`,
      );
    },
  });
}

export async function exportApp(hass: Hass, app: string): Promise<void> {
  const response = await hass.fetchWithAuth(`/api/wcdcos/apps/${encodeURIComponent(app)}.zip`);
  if (!response.ok) throw await response.json();
  const address = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href: address, download: `${app}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
