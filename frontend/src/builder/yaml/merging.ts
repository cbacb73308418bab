import { diff3Merge } from "node-diff3";
import { same } from "./values";

function regions(mine: string, base: string, theirs: string) {
  return diff3Merge(mine.split("\n"), base.split("\n"), theirs.split("\n"));
}

/** Both sets of changes to `base`, unless they touch the same lines. */
export function merge(mine: string, base: string, theirs: string): string | undefined {
  const found = regions(mine, base, theirs);
  return found.every((it) => it.ok) ? found.flatMap((it) => it.ok).join("\n") : undefined;
}

/** Carry the difference between two printed texts over to the text as its author spaced it. */
export function carryOver(written: string, before: string, after: string): string {
  return regions(written, before, after)
    .flatMap(({ ok, conflict }) => {
      if (!conflict) return ok;
      const { a, o, b } = conflict;
      const added = b.length - o.length;
      if (same(b.slice(0, o.length), o)) return [...a, ...b.slice(o.length)];
      if (added > 0 && same(b.slice(added), o)) return [...b.slice(0, added), ...a];
      return a.length === o.length ? b.map((line) => a[o.indexOf(line)] ?? line) : b;
    })
    .join("\n");
}
