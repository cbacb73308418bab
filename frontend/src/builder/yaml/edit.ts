import {
  type Alias,
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  Scalar,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { parseWithComments } from "./comments";
import { dataOf, print, read } from "./dialect";
import { carryOver } from "./merging";
import { isMapping, type Mapping, type Path, same, valueAt } from "./values";

/** A new key goes before the keys that follow it here, and otherwise last. */
const ORDER = [
  "title",
  "description",
  "inputs",
  "instructions",
  "steps",
  "result",
  "concurrency",
  "layout",
];

/** Changes to a YAML document that leave its comments, its order and all other keys alone. */
export class Edit {
  readonly #anchored = new Map<Alias, Node | undefined>();

  constructor(private readonly document: Document) {
    visit(document, {
      Alias: (_, alias) => void this.#anchored.set(alias, alias.resolve(document)),
    });
  }

  get(path: Path): unknown {
    return valueAt(dataOf(this.document), path);
  }

  /** With `undefined`, remove the key. `flow` puts a new mapping on one line. */
  set(path: Path, value: unknown, flow = false): void {
    this.#assign(path, this.get(path), value, flow);
  }

  /** Remove a key, and each mapping or list below `keep` that this leaves empty. */
  prune(path: Path, keep = 0): void {
    this.set(path, undefined);
    const parent = path.slice(0, -1);
    if (parent.length > keep && !Object.keys(this.get(parent) ?? {}).length) {
      this.prune(parent, keep);
    }
  }

  append(path: Path, value: unknown): void {
    const list = this.get(path);
    if (Array.isArray(list)) this.set([...path, list.length], value);
    else this.set(path, list == null ? [value] : [list, value]);
  }

  rename(path: Path, name: string): void {
    if (this.get(path) === undefined) return;
    const pair = pairOf(this.#parentOf(path), path.at(-1));
    if (pair) pair.key.value = name;
  }

  /** Rewrite every text value. */
  rewrite(change: (text: string) => string): void {
    visit(this.document, {
      Scalar(key, node) {
        if (key !== "key" && typeof node.value === "string") node.value = change(node.value);
      },
    });
  }

  /** Goes down into mappings and lists, so that the comments on their unchanged parts stay. */
  #assign(path: Path, old: unknown, value: unknown, flow: boolean): void {
    if (same(old, value)) return;
    if (isMapping(old) && isMapping(value)) {
      for (const key of new Set([...Object.keys(value), ...Object.keys(old)])) {
        this.#assign([...path, key], valueAt(old, [key]), valueAt(value, [key]), false);
      }
    } else if (Array.isArray(old) && Array.isArray(value)) {
      this.#assignList(path, [...old], value);
    } else if (value === undefined) {
      const parent = this.#parentOf(path);
      const [first, second] = path.length === 1 ? (parent.items as Pair<Scalar>[]) : [];
      // The comment at the top is about the whole file.
      if (second && first?.key.value === path[0] && first?.key.commentBefore)
        second.key.commentBefore = [first.key.commentBefore, second.key.commentBefore ?? []]
          .flat()
          .join("\n");
      parent.delete(path.at(-1));
      this.#keepAnchors();
      // A key that comes from `<<` can only be overridden.
      if (isMap(parent) && this.get(path) !== undefined) this.#put(path, this.#create(null));
    } else {
      this.#put(path, this.#create(value, flow));
    }
  }

  #assignList(path: Path, old: unknown[], value: unknown[]): void {
    while (old.length > value.length) {
      const gone = old.findIndex((item, index) => !same(item, value[index]));
      this.#assign([...path, gone], old.splice(gone, 1)[0], undefined, false);
    }
    for (const [index, item] of value.entries()) {
      this.#assign([...path, index], old[index], item, false);
    }
  }

  #create(value: unknown, flow = false): Node {
    const node = this.document.createNode(value, { flow, aliasDuplicateObjects: false });
    visit(node, {
      Scalar(_, text) {
        // As a key, it would be read as a merge before it is ever printed.
        if (text.value === "<<") text.type = Scalar.QUOTE_DOUBLE;
      },
      Seq(_, list) {
        list.flow ||= list.items.every(isScalar) && JSON.stringify(list).length < 60;
      },
    });
    return node;
  }

  #put(path: Path, node: Node): void {
    const [parent, key] = [this.#parentOf(path), path.at(-1) as string];
    const old = parent.get(key, true);
    if (isNode(old)) {
      node.comment = old.comment;
      node.commentBefore = old.commentBefore;
      node.spaceBefore = old.spaceBefore;
      if (isScalar(old) && isScalar(node) && typeof old.value === typeof node.value && old.value) {
        const hasLines = String(node.value).includes("\n");
        node.type = hasLines && !old.type?.startsWith("BLOCK") ? undefined : old.type;
        node.anchor = old.anchor;
      }
    }
    if (!parent.items.length) parent.flow = false;
    if (!isMap(parent) || parent.has(key)) {
      parent.set(key, node);
      this.#keepAnchors();
      return;
    }
    const later = path.length === 1 ? ORDER.slice(ORDER.indexOf(key)) : [];
    const next = parent.items.findIndex((it) => later.includes(String(it.key)));
    // What stands at the top of the file stays there, with the comment above it.
    const first = parent.items[0]?.key;
    const start = isNode(first) && first.commentBefore ? 1 : 0;
    const index = next < 0 ? parent.items.length : Math.max(next, start);
    parent.items.splice(index, 0, this.document.createPair(this.#create(key), node));
  }

  /** When an anchor has gone, its first alias takes over what it stood for. */
  #keepAnchors(): void {
    visit(this.document, {
      Alias: (_, alias) => (alias.resolve(this.document) ? undefined : this.#anchored.get(alias)),
    });
  }

  /** The collection that holds `path`. An alias on the way becomes a copy, and a gap is filled. */
  #parentOf(path: Path): YAMLMap | YAMLSeq {
    if (!isMap(this.document.contents)) this.document.contents = this.#create({});
    let node = this.document.contents as YAMLMap | YAMLSeq;
    for (const [index, key] of path.slice(0, -1).entries()) {
      if (!isCollection(node.get(key, true))) {
        const place = path.slice(0, index + 1);
        const shared = this.get(place);
        const empty = typeof path[index + 1] === "number" ? [] : {};
        this.#put(place, this.#create(shared && typeof shared === "object" ? shared : empty));
      }
      node = node.get(key) as YAMLMap | YAMLSeq;
    }
    return node;
  }
}

function pairOf(parent: YAMLMap | YAMLSeq, key: unknown): Pair<Scalar> | undefined {
  if (isSeq(parent)) return undefined;
  return (parent.items as Pair<Scalar>[]).find((it) => it.key.value === key);
}

/** The text of a new file. */
export function written(data: Mapping): string {
  return edited("", (edit) => edit.set([], data));
}

/** Apply changes to a text. Lines that they do not concern stay as they were typed. */
export function edited(text: string, change: (edit: Edit) => void): string {
  const document = parseWithComments(text);
  const before = print(document, text);
  change(new Edit(document));
  const after = print(document, text);
  const spaced = carryOver(text, before, after);
  try {
    return same(read(spaced), read(after)) ? spaced : after;
  } catch {
    return after;
  }
}
