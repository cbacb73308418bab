import { getBezierPath, type XYPosition } from "@xyflow/system";
import { GRID, NODE } from "./graph";

export interface Route {
  path: string;
  middle: XYPosition;
}

export function curve(from: XYPosition, to: XYPosition): Route {
  const [path, x, y] = getBezierPath({
    sourceX: from.x,
    sourceY: from.y,
    targetX: to.x,
    targetY: to.y,
  });
  return { path, middle: { x, y } };
}

/** A link goes around the nodes in its way. Behind them it would seem to end at them. */
export function route(from: XYPosition, to: XYPosition, nodes: XYPosition[]): Route {
  const lineAt = (y: number) => from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y);
  const inTheWay = nodes.filter(({ x, y }) => {
    const ends = [lineAt(y), lineAt(y + NODE.height)];
    return (
      y > from.y &&
      y + NODE.height < to.y &&
      Math.max(...ends) > x &&
      Math.min(...ends) < x + NODE.width
    );
  });
  if (!inTheWay.length) return curve(from, to);
  const [xs, ys] = [inTheWay.map((it) => it.x), inTheWay.map((it) => it.y)];
  const [left, right] = [Math.min(...xs) - GRID, Math.max(...xs) + NODE.width + GRID];
  const x = from.x + to.x < left + right ? left : right;
  const [top, bottom] = [Math.min(...ys), Math.max(...ys) + NODE.height];
  return {
    path: `${curve(from, { x, y: top }).path} V${bottom} ${curve({ x, y: bottom }, to).path}`,
    middle: { x, y: (top + bottom) / 2 },
  };
}
