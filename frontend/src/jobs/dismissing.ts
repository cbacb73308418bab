import { call } from "../shared/api";
import { count } from "../shared/format";
import { toast } from "../shared/hass";
import type { View } from "../shared/view";
import type { BulkPage, Filter } from "./types";

/** Take failed jobs off the lists and counts. Nothing is lost, so it does not ask. */
export async function dismiss(host: View, which: Filter & { job_ids?: string[] }): Promise<void> {
  let [page, changed] = [undefined as BulkPage | undefined, 0];
  do {
    page = await call(host.hass, "jobs.bulk", { action: "dismiss", ...which, ...page?.next });
    changed += page.changed;
  } while (page.next);
  const done = `Dismissed ${count(host.hass, changed, "job")}.`;
  toast(host, changed ? done : (page.reason ?? "Nothing to dismiss."));
}
