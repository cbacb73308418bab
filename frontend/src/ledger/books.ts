// What the accounting app keeps, and how to ask it for changes.
import { html } from "lit";
import { action } from "../shared/api";
import type { Topic } from "../shared/changes";
import type { Hass } from "../shared/hass";

export const scope = "app:accounting";
export const CHANGES: Topic[] = [`documents/${scope}`];
export const TRANSACTIONS = { scope, collection: "transactions" };

export const STATUSES = {
  matched: { title: "Has receipt", tone: "succeeded" },
  suggested: { title: "To review", tone: "waiting" },
  unmatched: { title: "No receipt", tone: "queued" },
  pending: { title: "Not looked at yet", tone: "running" },
};

export interface Transaction {
  id: string;
  account: string;
  date: string;
  amount: string;
  currency: string | null;
  description: string;
  status: keyof typeof STATUSES;
  shop: string;
  summary: string | null;
  items?: string[];
  receipt_ids?: string[];
  reasons?: string[];
  hold: boolean;
  note: string | null;
  confirmed: boolean;
}

export interface Receipt {
  id: string;
  subject: string;
  sender: string;
  merchant: string;
  date: string | null;
  total: string | null;
  currency: string | null;
  items: { name: string; quantity: number; amount: string | null }[];
}

/** Run one of the app's exports, and wait for its result. */
export async function run<T>(hass: Hass, name: string, data: object): Promise<T> {
  return (await action<{ result: T }>(hass, `run_accounting_${name}`, data, true)).result;
}

export function statusBadge({ status }: Transaction) {
  return html`<span class="badge ${STATUSES[status]?.tone}">${STATUSES[status]?.title ?? status}</span>`;
}
