import {
  adoptUserNodes,
  ConnectionMode,
  getViewportForBounds,
  infiniteExtent,
  type NodeBase,
  type NodeLookup,
  PanOnScrollMode,
  type PanZoomInstance,
  Position,
  panBy,
  pointToRendererPoint,
  type Transform,
  XYDrag,
  XYHandle,
  XYPanZoom,
  type XYPosition,
} from "@xyflow/system";
import { GRID, NODE, onGrid } from "./graph";
import type { Positions } from "./steps";

/** A connection that is being drawn, from a node's lower port or, if `upwards`, its upper one. */
export interface Wire {
  node: string;
  upwards: boolean;
  /** The lower port, as a share of the node's width. */
  exit: number;
  to: XYPosition;
}

interface Listener {
  /** The view, a dragged node or the wire has moved. */
  redraw(): void;
  resized(): void;
  moved(positions: Positions): void;
  /** A wire was let go, on a node or at a free spot. */
  wired(wire: Wire, onNode: string | undefined): void;
}

const [MIN_ZOOM, MAX_ZOOM] = [0.2, 1.5];
/** Buttons float over the bottom of the canvas. */
const BUTTONS_HEIGHT = 36;
const LIB = "wcdcos";
const PORTS = [
  { type: "target" as const, position: Position.Top, x: NODE.width / 2, y: 0 },
  { type: "source" as const, position: Position.Bottom, x: NODE.width / 2, y: NODE.height },
];

/** Panning, zooming, dragging and wiring by mouse or touch, through xyflow. */
export class Gestures {
  transform: Transform = [0, 0, 1];
  /** Where the nodes are that are being dragged. */
  dragged: Positions = {};
  wire: Wire | undefined;
  readonly #nodes: NodeLookup = new Map();
  readonly #panZoom: PanZoomInstance;

  constructor(
    private readonly pane: HTMLDivElement,
    private readonly listener: Listener,
  ) {
    this.#panZoom = XYPanZoom({
      domNode: pane,
      minZoom: MIN_ZOOM,
      maxZoom: MAX_ZOOM,
      viewport: { x: 0, y: 0, zoom: 1 },
      translateExtent: infiniteExtent,
      onDraggingChange: (dragging) => pane.classList.toggle("panning", dragging),
    });
    // When a form opens beside the canvas, the middle of the drawing stays the middle.
    let width = pane.clientWidth;
    new ResizeObserver(() => {
      if (width && pane.clientWidth) void this.panBy({ x: (pane.clientWidth - width) / 2, y: 0 });
      width = pane.clientWidth;
      listener.resized();
    }).observe(pane);
    this.#panZoom.update({
      lib: LIB,
      noPanClassName: "no-pan",
      noWheelClassName: "no-wheel",
      preventScrolling: true,
      panOnDrag: true,
      panOnScroll: true,
      panOnScrollMode: PanOnScrollMode.Free,
      panOnScrollSpeed: 1,
      paneDragThreshold: 3,
      zoomOnPinch: true,
      zoomOnScroll: false,
      zoomOnDoubleClick: false,
      zoomActivationKeyPressed: false,
      userSelectionActive: false,
      connectionInProgress: false,
      onTransformChange: (transform) => {
        this.transform = transform;
        listener.redraw();
      },
    });
  }

  show(positions: Positions, selected: string[]): void {
    const nodes = Object.entries(positions).map(([id, position]) => ({
      id,
      position,
      data: {},
      measured: NODE,
      handles: PORTS,
      selected: selected.includes(id),
    }));
    adoptUserNodes<NodeBase>(nodes, this.#nodes, new Map());
  }

  /** The point of the drawing that is under the pointer. */
  pointAt({ clientX, clientY }: MouseEvent): XYPosition {
    const { left, top } = this.pane.getBoundingClientRect();
    return pointToRendererPoint({ x: clientX - left, y: clientY - top }, this.transform);
  }

  zoomBy(factor: number): void {
    void this.#panZoom.scaleBy(factor, { duration: 150 });
  }

  fit(positions: Positions): void {
    const xs = Object.values(positions).map((it) => it.x);
    const ys = Object.values(positions).map((it) => it.y);
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const bounds = {
      x,
      y,
      width: Math.max(...xs) - x + NODE.width,
      height: Math.max(...ys) - y + NODE.height,
    };
    const view = getViewportForBounds(
      bounds,
      this.pane.clientWidth,
      this.pane.clientHeight - BUTTONS_HEIGHT,
      MIN_ZOOM,
      1,
      "24px",
    );
    // A short pipeline starts at the top, which leaves room to add to it.
    void this.#panZoom.setViewport({ ...view, y: Math.min(view.y, GRID * 2 - y * view.zoom) });
  }

  /** Pan just enough to show all of a node. */
  reveal(position: XYPosition): void {
    const [left, top, zoom] = this.transform;
    const shift = (start: number, size: number, room: number) =>
      Math.max(GRID - start, Math.min(0, room - GRID - start - size * zoom));
    void this.panBy({
      x: shift(left + position.x * zoom, NODE.width, this.pane.clientWidth),
      y: shift(top + position.y * zoom, NODE.height, this.pane.clientHeight - BUTTONS_HEIGHT),
    });
  }

  readonly panBy = (delta: XYPosition) =>
    panBy({
      delta,
      panZoom: this.#panZoom,
      transform: this.transform,
      translateExtent: infiniteExtent,
      width: this.pane.clientWidth,
      height: this.pane.clientHeight,
    });

  makeDraggable(element: Element, nodeId: string): void {
    XYDrag({
      getStoreItems: () => ({
        nodes: [],
        edges: [],
        nodeLookup: this.#nodes,
        domNode: this.pane,
        transform: this.transform,
        nodeExtent: infiniteExtent,
        nodeOrigin: [0, 0],
        snapGrid: [GRID, GRID],
        snapToGrid: true,
        nodesDraggable: true,
        nodeDragThreshold: 3,
        autoPanOnNodeDrag: true,
        multiSelectionActive: false,
        selectNodesOnDrag: false,
        panBy: this.panBy,
        unselectNodesAndEdges: () => undefined,
        updateNodePositions: (items, isDragging) => {
          const positions = Object.fromEntries(
            [...items].map(([id, it]) => [id, onGrid(it.position)]),
          );
          this.dragged = isDragging ? positions : {};
          if (!isDragging) this.listener.moved(positions);
          this.listener.redraw();
        },
      }),
    }).update({ domNode: element, nodeId, noDragClassName: "port" });
  }

  startWire(event: MouseEvent | TouchEvent, node: string, upwards: boolean, exit: number): void {
    const ports = this.#nodes.get(node)?.internals.handleBounds;
    XYHandle.onPointerDown(event, {
      lib: LIB,
      flowId: null,
      domNode: this.pane,
      handleDomNode: event.currentTarget as Element,
      nodeId: node,
      handleId: null,
      isTarget: upwards,
      nodeLookup: this.#nodes,
      connectionMode: ConnectionMode.Strict,
      connectionRadius: 0,
      dragThreshold: 4,
      autoPanOnConnect: true,
      panBy: this.panBy,
      getTransform: () => this.transform,
      getFromHandle: () => ports?.[upwards ? "target" : "source"]?.[0] ?? null,
      updateConnection: ({ pointer }) => {
        if (pointer)
          this.wire = { node, upwards, exit, to: pointToRendererPoint(pointer, this.transform) };
        this.listener.redraw();
      },
      onConnectEnd: () => this.wire && this.listener.wired(this.wire, this.nodeAt(this.wire.to)),
      cancelConnection: () => {
        this.wire = undefined;
        this.listener.redraw();
      },
    });
  }

  /** All of a node is a target for a wire, and so is a margin around it. */
  nodeAt({ x, y }: XYPosition): string | undefined {
    const within = (offset: number, size: number) => offset >= -GRID && offset <= size + GRID;
    return [...this.#nodes.values()].find(
      ({ position }) => within(x - position.x, NODE.width) && within(y - position.y, NODE.height),
    )?.id;
  }
}
