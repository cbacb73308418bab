import { html, type LitElement, nothing } from "lit";
import { ask } from "../../shared/dialog";
import { type Needs, permissionsInWords } from "../../shared/permissions";
import type { Edit } from "../yaml/edit";
import { type Mapping, mapping } from "../yaml/values";

/** Show what an app would be allowed, and ask for it. */
export function askToGrant(
  host: LitElement,
  app: string,
  missing: Needs,
  manifest: Mapping,
): Promise<boolean> {
  const list = (sentences: string[]) =>
    html`<ul>${sentences.map((it) => html`<li>${it}</li>`)}</ul>`;
  const held = permissionsInWords({
    ...manifest,
    permissions: mapping(manifest.permissions),
  } as Needs);
  return ask(host, {
    title: `Allow the app "${app}" to do this?`,
    body: html`
      ${list(permissionsInWords(missing))}
      ${held.length ? html`<div class="muted"><p>It may already:</p>${list(held)}</div>` : nothing}
      <p class="muted small">
        This is written to apps/${app}/app.yaml, and holds for everything in that app. All else is denied.
      </p>
    `,
    confirm: "Allow and save",
  });
}

export function grant(edit: Edit, { permissions, ...others }: Needs): void {
  const add = (path: string[], wanted: unknown) => {
    if (!Array.isArray(wanted)) edit.set(path, wanted);
    else for (const name of wanted) edit.append(path, name);
  };
  for (const [key, wanted] of Object.entries(others)) add([key], wanted);
  for (const [key, wanted] of Object.entries(permissions)) add(["permissions", key], wanted);
}
