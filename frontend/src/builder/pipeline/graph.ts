import { Graph, layout } from "@dagrejs/dagre";
import type { XYPosition } from "@xyflow/system";
import { type Mapping, mapping, valueAt } from "../yaml/values";
import { type Positions, stepsBefore, stepsOf, stepsRead } from "./steps";

/** The node that stands for the pipeline itself. No step can have this name. */
export const START = "_start";
export const NODE = { width: 260, height: 100 };
export const GRID = 20;

const GAP = 2 * GRID;

export interface Link {
  from: string;
  to: string;
  /** `after` names the step, a template `reads` it, or the step waits only for the `start`. */
  kind: "after" | "reads" | "start";
}

export function linksOf(data: Mapping): Link[] {
  const steps = stepsOf(data);
  return Object.entries(steps).flatMap(([to, step]): Link[] => {
    const before = stepsBefore(step).filter((it) => Object.hasOwn(steps, it));
    if (!before.length) return [{ from: START, to, kind: "start" }];
    const read = stepsRead(step);
    return before.map((from) => ({ from, to, kind: read.includes(from) ? "reads" : "after" }));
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
export function spotBelow(positions: Positions, name: string): XYPosition {
  const above = positions[name] ?? { x: 0, y: 0 };
  const spot = { x: above.x, y: above.y + NODE.height + GAP };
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
  for (const { from, to } of linksOf(data)) {
    if (!Object.hasOwn(positions, to)) positions[to] = spotBelow(positions, from);
  }
  return positions;
}
