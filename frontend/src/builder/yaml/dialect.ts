import { type Document, isCollection, parseDocument, Scalar, type Tags, visit } from "yaml";
import { TABLES } from "../tables";
import { type Mapping, mapping } from "./values";

/** PyYAML takes these for line breaks or refuses them. They come with pasted text. */
const ESCAPED = /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g;

/** YAML 1.1 as wcdcOS reads it: `on`, `y`, `0123`, `1e3`, phone numbers, dates and times are text. */
function dialect(tags: Tags): Tags {
  return tags.flatMap((tag): Tags => {
    if (typeof tag === "string" || tag.collection) return [tag];
    const narrower = TABLES.scalars[tag.tag.replace(/^.*:/, "")];
    const test = narrower && tag.test ? new RegExp(`^${narrower}${tag.test.source}`) : tag.test;
    const write = tag.stringify;
    const stringify: typeof write = (node, ...rest) => {
      // The package would write every `<<` as the key that merges.
      if (tag.tag.endsWith(":merge")) return node.type === Scalar.PLAIN ? "<<" : '"<<"';
      const text = write?.(node, ...rest) ?? "";
      return typeof node.value === "number" ? text.replace(/^(-?\d+)e/, "$1.0e") : text;
    };
    return [{ ...tag, test, stringify }];
  });
}

export function parse(text: string): Document {
  const document = parseDocument(text, {
    version: "1.1",
    customTags: dialect,
    stringKeys: true,
    intAsBigInt: true,
  });
  if (document.errors[0]) throw document.errors[0];
  return document;
}

export function dataOf(document: Document): Mapping {
  return mapping(
    document.toJS({ reviver: (_, value) => (typeof value === "bigint" ? Number(value) : value) }),
  );
}

export function read(text: string): Mapping {
  return dataOf(parse(text));
}

/** Whether only double quotes are sure to give this text back. */
function needsQuotes({ value, source, type }: Scalar<string>, inFlow: boolean): boolean {
  // The package miscounts the indentation of a block that starts with a space.
  if (value.match(ESCAPED) || /^\n*[ \t]|^\s+$/.test(value)) return true;
  if (source === value || (type && type !== Scalar.PLAIN)) return false;
  if (inFlow && /[?\n]/.test(value)) return true;
  // All that a reader could take for something else starts with a digit or a sign, or is a word.
  return !value.includes("\n") && /^[^\p{L}_/]|^(on|off)$|\t/iu.test(value);
}

/** Print a document with the indentation that `model` has. */
export function print(document: Document, model: string): string {
  visit(document, {
    Scalar(_, node, ancestors) {
      const inFlow = ancestors.some((it) => isCollection(it) && it.flow);
      if (typeof node.value === "string" && needsQuotes(node as Scalar<string>, inFlow)) {
        node.type = Scalar.QUOTE_DOUBLE;
      }
    },
  });
  const text = document.toString({
    indent: /^\w+: *(?:#.*)?\n(?: *(?:#.*)?\n)*( +)[\w-]/m.exec(model)?.[1]?.length ?? 2,
    indentSeq: !/^( *)\w+:[ \t]*(#.*)?\n\1- /m.test(model),
    flowCollectionPadding: false,
    lineWidth: 0,
  });
  return text.replace(ESCAPED, (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
