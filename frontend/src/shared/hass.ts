import type {
  Connection,
  HassConfig,
  HassEntities,
  HassServices,
} from "home-assistant-js-websocket";

/** The part of Home Assistant's `hass` object that is used here. */
export interface Hass {
  connection: Connection;
  connected: boolean;
  config: HassConfig;
  states: HassEntities;
  services: HassServices;
  user: { id: string; name: string; is_admin: boolean };
  locale: {
    language: string;
    number_format: string;
    time_format: string;
    date_format: string;
    time_zone: string;
  };
  themes: { darkMode: boolean; theme: string };
  localize(key: string, values?: Record<string, unknown>): string;
  fetchWithAuth(path: string, init?: RequestInit): Promise<Response>;
}

export const INTEGRATION_PAGE = "/config/integrations/integration/wcdcos";

export function fire(node: EventTarget, type: string, detail?: unknown): void {
  node.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
}

/** Show Home Assistant's own toast. */
export function toast(node: EventTarget, message: string): void {
  fire(node, "hass-notification", { message });
}

/** The address of a page of the panel. Home Assistant follows such links without a reload. */
export function href(...segments: string[]): string {
  return ["/wcdcos", ...segments.map(encodeURIComponent)].join("/");
}

export function navigate(address: string, replace = false): void {
  if (replace) history.replaceState(history.state, "", address);
  else history.pushState(null, "", address);
  fire(window, "location-changed", { replace });
}
