import type { Reference } from "../forms/fields";
import { isMapping, type Mapping, mapping, valueAt } from "../yaml/values";
import type { Samples } from "./samples";
import { stepAndFollowers, stepsOf } from "./steps";

const MOST_FIELDS = 25;
const MOST_DEPTH = 3;

type Part = [path: string, sample: unknown];

/** What goes after an expression to give its field. */
export function pathTo(key: string): string {
  return /^[A-Za-z]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

/** The fields of a value, as far as a sample shows them. Each path goes after an expression. */
function partsOf(sample: unknown, depth = MOST_DEPTH): Part[] {
  if (!depth) return [];
  const parts: Part[] = Array.isArray(sample)
    ? sample.slice(0, 1).map((item) => ["[0]", item])
    : Object.entries(mapping(sample))
        .slice(0, MOST_FIELDS)
        .map(([key, it]) => [pathTo(key), it]);
  return parts.flatMap(([path, value]): Part[] => [
    [path, value],
    ...partsOf(value, depth - 1).map(([rest, it]): Part => [path + rest, it]),
  ]);
}

function tree(group: string, label: string, expression: string, sample?: unknown): Reference[] {
  const stem = group === "Inputs" ? label : "";
  return [
    { group, label, expression, sample },
    ...partsOf(sample).map(([path, it]) => ({
      group,
      label: (stem + path).replace(/^\./, ""),
      expression: expression + path,
      sample: it,
    })),
  ];
}

/** All that a step's templates can read without making a cycle. With no `name`, the result's. */
export function referencesFor(
  data: Mapping,
  name: string | undefined,
  samples: Samples,
): Reference[] {
  const steps = stepsOf(data);
  const own = (name && steps[name]) || {};
  const barred = name ? stepAndFollowers(data, name) : new Set();
  const results = Object.entries(steps)
    .filter(([other]) => !barred.has(other) || (other === name && own.repeat))
    .flatMap(([other, step]) => [
      ...tree(other, "Whole result", `steps.${other}`, samples.of(`{{ steps.${other} }}`)),
      ...(step.on_error === "continue" ? tree(other, "Error", `errors.${other}`) : []),
    ]);
  const inputs = Object.keys(mapping(data.inputs)).flatMap((input) =>
    tree("Inputs", input, `inputs.${input}`, samples.of(`{{ inputs.${input} }}`)),
  );
  const trigger = samples.trigger
    ? tree("Trigger", "All its data", "trigger", samples.trigger)
    : [];
  const perItem = own.for_each
    ? [
        ...tree("This item", "Whole item", "item", valueAt(samples.of(own.for_each), [0])),
        ...tree("This item", "Its number, from 0", "index"),
      ]
    : [];
  const perRound = own.repeat ? tree("This round", "Its number, from 0", "index") : [];
  return [...perItem, ...inputs, ...results, ...trigger, ...perRound];
}

/** The fields of the items of a list, as the list steps name them. */
export function fieldsOfItems(list: unknown): string[] {
  const fields = (item: unknown, depth: number): string[] =>
    Object.entries(mapping(item)).flatMap(([key, it]) =>
      depth && isMapping(it) ? fields(it, depth - 1).map((rest) => `${key}.${rest}`) : key,
    );
  const items = Array.isArray(list) ? list.flat().slice(0, MOST_FIELDS) : [];
  return [...new Set(items.flatMap((it) => fields(it, MOST_DEPTH)))];
}
