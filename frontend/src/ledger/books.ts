// What the accounting app keeps, and how to ask it for changes.
import { html } from "lit";
import { action, call } from "../shared/api";
import type { Topic } from "../shared/changes";
import { find } from "../shared/documents";
import type { Hass } from "../shared/hass";

export const scope = "app:accounting";
export const CHANGES: Topic[] = [`documents/${scope}`];
export const TRANSACTIONS = { scope, collection: "transactions" };

export const SET_ASIDE = { scope, collection: "set_aside" };

export const CATEGORIES = [
  ...[
    "groceries",
    "eating out",
    "housing",
    "utilities",
    "transport",
    "health",
    "household",
    "shopping",
  ],
  ...["leisure", "travel", "pets", "insurance", "fees and taxes", "cash", "other"],
];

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
  edits: Record<string, unknown>;
  rejected?: string[];
  receipts: string[];
  removed: "deleted" | "merged" | null;
  category?: string;
  transfer?: boolean;
  transfer_with?: string | null;
  refund?: boolean;
}

export interface Account {
  id: string;
  name: string;
  currency?: string | null;
  feeds: string[];
  removed?: boolean;
}

export interface SampleRow {
  date: string;
  description: string;
  amount: string;
  currency: string | null;
}

/** Some rows of a file, as each answer to a question reads them. */
export type Samples = Record<string, SampleRow[]>;

export interface Repeats {
  account: string;
  rows: number;
}

export interface StatementFile {
  id: string;
  folder: string | null;
  accounts: string[];
  rows?: number;
  first?: string | null;
  last?: string | null;
  problems: string[];
  skipped?: string[];
  question: string | null;
  choices: string[];
  samples?: Samples;
  repeats?: Repeats | null;
  gone?: boolean;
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

const EXPORTS = [
  ...["sync", "totals", "confirm_match", "reject_match", "link_receipt", "edit_transaction"],
  ...["set_category", "mark_transfer", "mark_refund", "settle_account", "set_currency"],
  ...["preview_file", "import_file", "move_file", "remove_file"],
  ...["preview_receipts", "import_receipts"],
  ...["rename_account", "merge_accounts", "remove_account", "restore_account"],
];

/** The exports that the user may run, and `upload` if they may do all that that takes. */
export type Rights = ReadonlySet<string>;

export async function rightsOf(hass: Hass): Promise<Rights> {
  if (hass.user.is_admin) return new Set([...EXPORTS, "upload"]);
  const targets = { run: EXPORTS.map((name) => `accounting.${name}`), "files.write": [scope] };
  const allowed = await call(hass, "access.allowed", { targets });
  const rights = new Set(allowed.run?.map((name) => name.replace("accounting.", "")));
  const steps = [
    "preview_file",
    "import_file",
    "preview_receipts",
    "import_receipts",
    "remove_file",
  ];
  if (allowed["files.write"]?.length && steps.every((it) => rights.has(it))) rights.add("upload");
  return rights;
}

/** All of a small collection. */
export async function all<T>(hass: Hass, collection: string, order_by: string): Promise<T[]> {
  const documents: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await find<T>(hass, { scope, collection, order_by, limit: 1000, cursor });
    documents.push(...page.documents);
    cursor = page.cursor ?? undefined;
  } while (cursor);
  return documents;
}

/** The default categories, and those that the user has added. */
export async function categoriesIn(hass: Hass): Promise<string[]> {
  const used = await call(hass, "documents.sum", {
    ...TRANSACTIONS,
    field: "id",
    by: ["category"],
  });
  return [...new Set([...CATEGORIES, ...used.flatMap(({ key }) => key.category ?? [])])].sort();
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function statusBadge({ status }: Transaction) {
  return html`<span class="badge ${STATUSES[status]?.tone}">${STATUSES[status]?.title ?? status}</span>`;
}
