/** Comparisons that are made with the mouse, and the templates that they are written as. */

export interface Comparison {
  /** An expression, such as `steps.fetch.status`. */
  left: string;
  test: string;
  /** A number, a text, or a template of one expression. */
  right?: unknown;
}

const EMPTY = "[none, '', [], {}]";
const numeric = (sign: string) => ({
  number: `$A | float ${sign} $B`,
  expression: `$A | float ${sign} $B | float`,
});
// A state is text also when it is a number, and "21.0" is 21. Case counts as little as in a filter.
const equality = (sign: string) => ({
  number: `$A | float(none) ${sign} $B`,
  text: `$A | lower ${sign} $B | lower`,
  expression: `$A | float($A) ${sign} $B | float($B)`,
});
const membership = (word: string) => ({
  text: `$B ${word} $A`,
  expression: `$B ${word} $A`,
  number: `$B | string ${word} ($A if $A is string else $A | map('string'))`,
});

type Sort = "none" | "number" | "text" | "expression";

/** By test, and by what is on its right. */
const FORMS: Record<string, Partial<Record<Sort, string>>> = {
  "is not empty": { none: `$A | default('') not in ${EMPTY}` },
  "is empty": { none: `$A | default('') in ${EMPTY}` },
  equals: equality("=="),
  "does not equal": equality("!="),
  "is below": numeric("<"),
  "is at most": numeric("<="),
  "is above": numeric(">"),
  "is at least": numeric(">="),
  contains: membership("in"),
  "does not contain": membership("not in"),
  "is true": { none: "$A" },
  "is false": { none: "not $A | bool($A)" },
};

export const TESTS = Object.keys(FORMS);

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const EXPRESSION = String.raw`[a-z]\w*(?:\.\w+|\[(?:\d+|${QUOTED})\])*`;
const PATTERNS = {
  none: "",
  number: String.raw`-?\d+(?:\.\d+)?`,
  text: QUOTED,
  expression: EXPRESSION,
};

export const takesValue = (test: string) => !FORMS[test]?.none;

function rightSide({ test, right }: Comparison): [Sort, string] | undefined {
  if (!takesValue(test)) return ["none", ""];
  if (right == null) return undefined;
  if (typeof right === "number") return ["number", String(right)];
  const text = String(right);
  const expression = new RegExp(String.raw`^\{\{ (${EXPRESSION}) \}\}$`).exec(text)?.[1];
  if (expression) return ["expression", expression];
  const isNumber = !FORMS[test]?.text && new RegExp(`^${PATTERNS.number}$`).test(text);
  if (isNumber) return ["number", String(Number(text))];
  // A brace could end the template for whoever looks for the steps that it names.
  return ["text", JSON.stringify(text).replaceAll("}", "\\u007d")];
}

/** Empty while something is missing, or a text stands where only a number can. */
export function comparison(parts: Comparison): string {
  const [sort, right = ""] = rightSide(parts) ?? [];
  const form = parts.left && sort && FORMS[parts.test]?.[sort];
  return form ? `{{ ${form.replace(/\$[AB]/g, (it) => (it === "$A" ? parts.left : right))} }}` : "";
}

/** Undefined for a template that was not made by `comparison`. */
export function comparisonIn(template: unknown): Comparison | undefined {
  for (const [test, forms] of Object.entries(FORMS)) {
    for (const [sort, form] of Object.entries(forms) as [Sort, string][]) {
      const seen = new Set<string>();
      const pattern = `{{ ${form} }}`.replace(/\$([AB])|[|()[\]{}]/g, (sign, name) => {
        if (!name) return `\\${sign}`;
        if (seen.has(name)) return `\\k<${name}>`;
        seen.add(name);
        return `(?<${name}>${name === "A" ? EXPRESSION : PATTERNS[sort]})`;
      });
      const { A: left, B } = new RegExp(`^${pattern}$`).exec(String(template))?.groups ?? {};
      if (!left) continue;
      try {
        return { left, test, right: B && (sort === "expression" ? `{{ ${B} }}` : JSON.parse(B)) };
      } catch {
        return undefined;
      }
    }
  }
  return undefined;
}
