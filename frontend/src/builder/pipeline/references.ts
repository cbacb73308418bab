import type { Reference } from "../forms/fields";
import { BY_ROLE, kindKey } from "../kinds";
import { isMapping, type Mapping, mapping, valueAt } from "../yaml/values";
import type { Run } from "./run";
import { stepAndFollowers, stepsOf } from "./steps";

const MOST_FIELDS = 25;
const MOST_DEPTH = 3;

type Part = [path: string, sample: unknown];

/** The fields of a value, as far as a sample shows them. Each path goes after an expression. */
function partsOf(sample: unknown, depth = MOST_DEPTH): Part[] {
  if (!depth) return [];
  const parts: Part[] = Array.isArray(sample)
    ? sample.slice(0, 1).map((item) => ["[0]", item])
    : Object.entries(mapping(sample))
        .slice(0, MOST_FIELDS)
        .map(([key, it]) => [
          /^[A-Za-z]\w*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
          it,
        ]);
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

/** A step's result in the last run, or failing that the fields that its kind always gives. */
function resultOf(name: string, step: Mapping, run: Run | undefined): unknown {
  const gives = BY_ROLE.step[kindKey(step, "step") ?? ""]?.gives;
  const literal = isMapping(step.value) || Array.isArray(step.value) ? step.value : undefined;
  const one = run?.steps.get(name)?.job.result ?? gives ?? literal;
  return step.for_each === undefined || one === undefined ? one : [one];
}

/** All that a step's templates can read without making a cycle. With no `name`, the result's. */
export function referencesFor(
  data: Mapping,
  name: string | undefined,
  run: Run | undefined,
  hasTrigger: boolean,
): Reference[] {
  const steps = stepsOf(data);
  const barred = name ? stepAndFollowers(data, name) : new Set();
  const results = Object.entries(steps)
    .filter(([other]) => !barred.has(other))
    .flatMap(([other, step]) => [
      ...tree(other, "Whole result", `steps.${other}`, resultOf(other, step, run)),
      ...(step.on_error === "continue" ? tree(other, "Error", `errors.${other}`) : []),
    ]);
  const given = run?.job.arguments;
  const inputs = Object.keys(mapping(data.inputs)).flatMap((input) =>
    tree("Inputs", input, `inputs.${input}`, valueAt(given, [input])),
  );
  const trigger = hasTrigger
    ? tree("Trigger", "All its data", "trigger", valueAt(given, ["trigger"]))
    : [];

  const items = name && steps[name]?.for_each;
  const source = [...inputs, ...results].find((it) => items === `{{ ${it.expression} }}`);
  const first = valueAt(Array.isArray(items) ? items : source?.sample, [0]);
  const perItem = items
    ? [
        ...tree("This item", "Whole item", "item", first),
        ...tree("This item", "Its number, from 0", "index"),
      ]
    : [];
  return [...perItem, ...inputs, ...trigger, ...results];
}
