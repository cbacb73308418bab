import type { Hass } from "./hass";
import { pauseTapsIfTapped } from "./taps";

/** Syscalls by name, as `[arguments, answer]`. Each part of the panel declares those it uses. */
export interface Syscalls {
  "access.allowed": [{ targets: Record<string, string[]> }, Record<string, string[]>];
}

export function command<T>(hass: Hass, type: string, fields: object = {}): Promise<T> {
  const answer = hass.connection.sendMessagePromise<T>({ type, ...fields });
  pauseTapsIfTapped(answer);
  return answer;
}

/** Make a syscall as the user who is logged in. */
export function call<Name extends keyof Syscalls>(
  hass: Hass,
  syscall: Name,
  args: Syscalls[Name][0],
): Promise<Syscalls[Name][1]> {
  return command(hass, "wcdcos/call", { syscall, arguments: args });
}

export async function may(hass: Hass, capability: string, target = "*"): Promise<boolean> {
  if (hass.user.is_admin) return true;
  const allowed = await call(hass, "access.allowed", { targets: { [capability]: [target] } });
  return Boolean(allowed[capability]?.length);
}

/** Call one of wcdcOS's actions in Home Assistant. With `response`, wait for what it answers. */
export async function action<T>(
  hass: Hass,
  name: string,
  data: object,
  response = false,
): Promise<T> {
  const fields = { domain: "wcdcos", service: name, service_data: data, return_response: response };
  return (await command<{ response: T }>(hass, "call_service", fields)).response;
}

/** Whether a command failed only because Home Assistant or wcdcOS is away for the moment. */
export function isOutage(error: unknown): boolean {
  const { code } = Object(error);
  return typeof code !== "string" || code === "unavailable" || code === "unknown_command";
}

/** What to tell the user about a rejected command. */
export function messageOf(error: unknown): string {
  const { code, message } = Object(error);
  if (code === "unknown_command") return "Waiting for wcdcOS to start.";
  return message ?? "The connection to Home Assistant was lost.";
}
