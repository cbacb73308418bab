// The list as a CSV file, with the columns of the app's `export_csv`. It is made here, so that
// whoever may read the ledger can export it, and needs no right to the app's files.
import { find } from "../shared/documents";
import type { Hass } from "../shared/hass";
import type { Transaction } from "./books";
import { type Filter, queryOf } from "./filter";

const COLUMNS = [
  ...["date", "account", "amount", "currency", "description", "shop", "status", "summary", "items"],
  ...["note", "receipts", "id", "category", "counts_as"],
];

function line(values: Record<string, unknown>): string {
  const cells = COLUMNS.map((name) => {
    const text = [values[name] ?? ""].flat().join("; ");
    const runs = name !== "amount" && /^\s*[=+\-@]/.test(text);
    return `"${runs ? "'" : ""}${text.replaceAll('"', '""')}"`;
  });
  return `${cells.join(",")}\r\n`;
}

function countsAs({ transfer, refund, amount }: Transaction): string {
  if (transfer || refund) return transfer ? "transfer" : "refund";
  return amount.startsWith("-") ? "spending" : "income";
}

export async function downloadCsv(hass: Hass, filter: Filter): Promise<void> {
  const query = { ...(await queryOf(hass, filter)), order_by: "date", limit: 1000 };
  // Without the byte order mark, Excel takes UTF-8 for another encoding.
  const lines = ["\ufeff", line(Object.fromEntries(COLUMNS.map((name) => [name, name])))];
  let cursor: string | undefined;
  do {
    const page = await find<Transaction>(hass, { ...query, cursor });
    lines.push(...page.documents.map((row) => line({ ...row, counts_as: countsAs(row) })));
    cursor = page.cursor ?? undefined;
  } while (cursor);
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "transactions.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
