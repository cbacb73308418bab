import { type Document, isCollection, parseDocument, Scalar, type Tags, visit } from "yaml";
import { type Mapping, mapping } from "./values";

/** PyYAML takes these for line breaks or refuses them. They come with pasted text. */
const ESCAPED = /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g;

/** YAML 1.1 as wcdcOS reads it: `on`, `y`, dates and times are text. */
function dialect(tags: Tags): Tags {
  return tags.flatMap((tag): Tags => {
    if (typeof tag === "string" || tag.collection) return [tag];
    if (tag.format === "TIME" || tag.tag.endsWith(":timestamp")) return [];
    if (!tag.tag.endsWith(":bool")) return [tag];
    const isTrue = tag.test?.test("true");
    return [
      { ...tag, test: isTrue ? /^(?:[Yy]es|YES|[Tt]rue|TRUE)$/ : /^(?:[Nn]o|NO|[Ff]alse|FALSE)$/ },
    ];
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

/** Print a document with the indentation that `model` has. */
export function print(document: Document, model: string): string {
  visit(document, {
    Scalar(_, node, ancestors) {
      if (typeof node.value !== "string") return;
      if (node.value.match(ESCAPED) || /^\s+$/.test(node.value)) node.type = Scalar.QUOTE_DOUBLE;
      if (node.type && node.type !== Scalar.PLAIN) return;
      // PyYAML refuses these without quotes, and other readers mistake "on" and 07:30.
      const inFlow = ancestors.some((it) => isCollection(it) && it.flow);
      const refused = /^(=|[^\n]*\t.*)$/.test(node.value) || (inFlow && /^:|\?/.test(node.value));
      const mistakable = /^(on|off|[\d:.-]+)$/i.test(node.value);
      if (node.source !== node.value && (refused || mistakable)) node.type = Scalar.QUOTE_DOUBLE;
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
