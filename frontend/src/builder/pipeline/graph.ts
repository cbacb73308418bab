import { Graph, layout } from "@dagrejs/dagre";
import type { XYPosition } from "@xyflow/system";
import { listed, type Mapping, mapping, valueAt } from "../yaml/values";
import { hasTwoExits, type Positions, stepsBefore, stepsOf, type Way } from "./steps";

/** The node that stands for the pipeline itself. No step can have this name. */
export const START = "_start";
export const NODE = { width: 260, height: 100 };
export const GRID = 20;

const GAP = 2 * GRID;

export interface Link {
  from: string;
  to: string;
  /** `after` or `else` names the step, a template only `reads` it, or it waits for the `start`. */
  kind: Way | "reads" | "start";
  /** Where it leaves `from`, as a share of the node's width. */
  exit: number;
}

/** Where the ports of a node are, as a share of its width. */
export const EXITS = { only: 0.5, after: 0.25, else: 0.75 };

export function linksOf(data: Mapping): Link[] {
  const steps = stepsOf(data);
  return Object.entries(steps).flatMap(([to, step]): Link[] => {
    // A step that repeats may read its own result.
    const before = stepsBefore(step).filter((it) => Object.hasOwn(steps, it) && it !== to);
    if (!before.length) return [{ from: START, to, kind: "start", exit: EXITS.only }];
    return before.flatMap((from): Link[] => {
      const ways = (["after", "else"] as const).filter((it) => listed(step[it]).includes(from));
      if (!ways.length) return [{ from, to, kind: "reads", exit: EXITS.only }];
      return ways.map((kind) => ({
        from,
        to,
        kind,
        exit: EXITS[hasTwoExits(steps[from]) ? kind : "only"],
      }));
    });
  });
}

export function onGrid({ x, y }: XYPosition): XYPosition {
  return { x: Math.round(x / GRID) * GRID || 0, y: Math.round(y / GRID) * GRID || 0 };
}

/** A place for every node, from the top down. */
export function arranged(data: Mapping): Positions {
  const graph = new Graph().setGraph({ nodesep: GAP, ranksep: GAP });
  const names = [START, ...Object.keys(stepsOf(data))];
  for (const name of names) graph.setNode(name, { ...NODE });
  for (const { from, to } of linksOf(data)) graph.setEdge(from, to, {});
  layout(graph);
  const origin = graph.node(START);
  return Object.fromEntries(
    names.map((name) => {
      const { x, y } = graph.node(name);
      return [name, onGrid({ x: x - origin.x, y: y - origin.y })];
    }),
  );
}

/** The first free spot in the row below a node. */
export function spotBelow(positions: Positions, name: string, exit = EXITS.only): XYPosition {
  const above = positions[name] ?? { x: 0, y: 0 };
  const spot = {
    x: above.x + Math.sign(exit - EXITS.only) * (NODE.width / 2 + 30),
    y: above.y + NODE.height + GAP,
  };
  const covers = ({ x, y }: XYPosition) =>
    Math.abs(x - spot.x) < NODE.width && Math.abs(y - spot.y) < NODE.height;
  while (Object.values(positions).some(covers)) spot.x += NODE.width + GAP;
  return spot;
}

/** Where the file puts each node. One that it does not place goes below what it waits for. */
export function positionsOf(data: Mapping): Positions {
  const positions: Positions = {};
  for (const name of [START, ...Object.keys(stepsOf(data))]) {
    const { x, y } = mapping(valueAt(data, ["layout", name]));
    if (Number.isFinite(x) && Number.isFinite(y)) positions[name] = { x: Number(x), y: Number(y) };
  }
  const [top] = Object.values(positions).sort((one, other) => one.y - other.y);
  if (!top) return arranged(data);
  positions[START] ??= { x: top.x, y: top.y - NODE.height - GAP };
  for (const { from, to, exit } of linksOf(data)) {
    if (!Object.hasOwn(positions, to)) positions[to] = spotBelow(positions, from, exit);
  }
  return positions;
}
