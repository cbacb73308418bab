import { type Document, isScalar, type Scalar, visit } from "yaml";
import { parse } from "./dialect";

function keysOf(document: Document): Scalar[] {
  const keys: Scalar[] = [];
  visit(document, { Pair: (_, { key }) => void (isScalar(key) && keys.push(key)) });
  return keys;
}

/**
 * A document in which the comment lines right above a key belong to that key. The package gives
 * some of them to the entry before, or to the whole mapping, so they would go with the wrong entry.
 */
export function parseWithComments(text: string): Document {
  const document = parse(text);
  const comments = new Map<number, string>();
  let [stripped, taken] = ["", 0];
  for (const [index, { range }] of keysOf(document).entries()) {
    const start = range ? text.lastIndexOf("\n", range[0]) + 1 : 0;
    const indent = text.slice(start, range?.[0]);
    if (indent.trim()) continue;
    const lines: string[] = [];
    let top = start;
    while (top > taken) {
      const above = top > 1 ? text.lastIndexOf("\n", top - 2) + 1 : 0;
      if (!text.startsWith(`${indent}#`, above)) break;
      lines.unshift(text.slice(above + indent.length + 1, top - 1) || " ");
      top = above;
    }
    if (lines.length) comments.set(index, lines.join("\n"));
    [stripped, taken] = [stripped + text.slice(taken, top), start];
  }
  if (!comments.size) return document;
  const bare = parse(stripped + text.slice(taken));
  for (const [index, key] of keysOf(bare).entries()) {
    const parts = [key.commentBefore, comments.get(index)];
    key.commentBefore = parts.filter(Boolean).join("\n\n") || undefined;
  }
  return bare;
}
