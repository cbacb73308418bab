// Moving files between the browser and a scope.
import { action, command } from "./api";
import type { Hass } from "./hass";

const LARGEST = 100 * 1024 * 1024;

/** Hand a file to Home Assistant. Gives the id that an action takes it by. */
export async function sendFile(hass: Hass, file: File): Promise<string> {
  if (file.size > LARGEST)
    throw new Error(`"${file.name}" is past the limit of 100 MiB for a file.`);
  const body = new FormData();
  body.append("file", file);
  const response = await hass.fetchWithAuth("/api/file_upload", { method: "POST", body });
  if (!response.ok) throw new Error(`"${file.name}" was not uploaded: ${await response.text()}`);
  return (await response.json()).file_id;
}

/** Store a file in a folder, under another name if its own is taken. Gives its path. */
export async function upload(
  hass: Hass,
  scope: string,
  folder: string,
  file: File,
): Promise<string> {
  const data = { scope, file: await sendFile(hass, file), ...(folder && { folder }) };
  return (await action<{ path: string }>(hass, "upload_file", data, true)).path;
}

export async function download(hass: Hass, scope: string, path: string): Promise<void> {
  const segments = [scope, ...path.split("/")].map(encodeURIComponent);
  const address = `/api/wcdcos/files/${segments.join("/")}`;
  const signed = await command<{ path: string }>(hass, "auth/sign_path", { path: address });
  // The path comes back decoded, which would break a name with # or ? in it.
  const href = address + signed.path.slice(signed.path.lastIndexOf("?"));
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

/** Open the browser's file picker. */
export function pickFiles(chosen: (files: File[]) => unknown): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => chosen([...(input.files ?? [])]);
  input.click();
}
