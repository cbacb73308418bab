import type { Hass } from "./hass";

/** Syscalls by name, as `[arguments, answer]`. Each part of the panel declares those it uses. */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface Syscalls {}

export function command<T>(hass: Hass, type: string, fields: object = {}): Promise<T> {
  return hass.connection.sendMessagePromise<T>({ type, ...fields });
}

/** Make a syscall as the user who is logged in. */
export function call<Name extends keyof Syscalls>(
  hass: Hass,
  syscall: Name,
  args: Syscalls[Name][0],
): Promise<Syscalls[Name][1]> {
  return command(hass, "wcdcos/call", { syscall, arguments: args });
}

/** What to tell the user about a rejected command. */
export function messageOf(error: unknown): string {
  const { message, error: cause } = Object(error);
  return message ?? cause?.message ?? "The connection to Home Assistant was lost.";
}
