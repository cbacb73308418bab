import { diff3Merge, diffIndices } from "node-diff3";

/** Lines that both sides have changed, each in its own way. */
export interface Clash {
  mine: string;
  theirs: string;
}

export type Side = keyof Clash;

function regions(mine: string, base: string, theirs: string) {
  return diff3Merge(mine.split("\n"), base.split("\n"), theirs.split("\n"));
}

/** Both sets of changes to `base`. Where they clash, the `winner`'s lines stay. */
export function merge(mine: string, base: string, theirs: string, winner: Side): string {
  return regions(mine, base, theirs)
    .flatMap(({ ok, conflict }) => ok ?? (winner === "mine" ? conflict?.a : conflict?.b))
    .join("\n");
}

export function clashes(mine: string, base: string, theirs: string): Clash[] {
  return regions(mine, base, theirs).flatMap(({ conflict }) =>
    conflict ? { mine: conflict.a.join("\n"), theirs: conflict.b.join("\n") } : [],
  );
}

/** A stretch of one list of lines, and the stretch of another that it corresponds to. */
interface Match {
  start: number;
  length: number;
  other: number;
  otherLength: number;
  isEqual: boolean;
}

/** One match for each line that the lists share, and one for each stretch where they differ. */
function align(lines: string[], others: string[]): Match[] {
  const matches: Match[] = [];
  let [start, other] = [0, 0];
  const equalUpTo = (end: number) => {
    while (start < end)
      matches.push({ start: start++, length: 1, other: other++, otherLength: 1, isEqual: true });
  };
  for (const { buffer1, buffer2 } of diffIndices(lines, others)) {
    equalUpTo(buffer1[0]);
    matches.push({ start, length: buffer1[1], other, otherLength: buffer2[1], isEqual: false });
    [start, other] = [start + buffer1[1], other + buffer2[1]];
  }
  equalUpTo(lines.length);
  return matches;
}

const indentOf = (line: string) => line.search(/\S|$/);
const depthOf = (line: string) => indentOf(line) + Number(/^ *- /.test(line));
const isContent = (line: string) => /^\s*[^\s#]/.test(line);

/** Carry the difference between two printed texts over to the text as its author spaced it. */
export function carryOver(written: string, before: string, after: string): string {
  const [typed = [], old = [], next = []] = [written, before, after].map((it) => it.split("\n"));
  const kept = new Map(
    align(old, next).flatMap((it) => (it.isEqual ? [[it.start, it.other]] : [])),
  );
  const squeezed = (lines: string[]) => lines.map((line) => line.replace(/\s/g, ""));

  const untouched = new Map<number, string[]>();
  let unprinted: string[] = [];
  for (const { start, length, other, otherLength } of align(squeezed(old), squeezed(typed))) {
    const lines = [...unprinted, ...typed.slice(other, other + otherLength)];
    unprinted = length ? [] : lines;
    const at = kept.get(start) ?? Number.NaN;
    const offsets = [...Array(length).keys()];
    if (offsets.every((it) => kept.get(start + it) === at + it))
      for (const it of offsets) untouched.set(at + it, it ? [] : lines);
  }

  const shiftAt = (index: number) => {
    const own = untouched.get(index)?.find(isContent);
    return own === undefined ? undefined : indentOf(own) - indentOf(next[index] ?? "");
  };
  // A new line is indented like a line beside it in its block, or else along with its parent.
  const shiftFor = (index: number): number => {
    const depth = depthOf(next[index] ?? "");
    let parent = -1;
    for (const step of [1, -1]) {
      for (let at = index + step; at >= 0 && at < next.length; at += step) {
        const line = next[at] ?? "";
        if (!isContent(line)) continue;
        if (depthOf(line) < depth) {
          parent = step < 0 ? at : -1;
          break;
        }
        const shift = depthOf(line) === depth ? shiftAt(at) : undefined;
        if (shift !== undefined) return shift;
      }
    }
    return parent < 0 ? 0 : (shiftAt(parent) ?? shiftFor(parent));
  };
  const indented = (line: string, index: number) =>
    line && " ".repeat(Math.max(0, indentOf(line) + shiftFor(index))) + line.slice(indentOf(line));
  return next.flatMap((line, index) => untouched.get(index) ?? indented(line, index)).join("\n");
}
