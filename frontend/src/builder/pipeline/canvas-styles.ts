import { css } from "lit";
import { NODE } from "./graph";

export const canvasStyles = css`
  :host { position: relative; min-width: 0; min-height: 0; }
  .pane {
    position: absolute; inset: 0; overflow: clip; cursor: grab; user-select: none; outline: none;
    background-image: radial-gradient(color-mix(in srgb, var(--secondary-text-color) 35%, transparent) 1px, transparent 1px);
  }
  .pane.panning { cursor: grabbing; }
  .drawing, .links, .node, .cut { position: absolute; top: 0; left: 0; transform-origin: 0 0; }

  .links { overflow: visible; width: 1px; height: 1px; }
  .links path { fill: none; stroke: var(--secondary-text-color); stroke-width: 2; }
  .links .reads, .links .wire { stroke: var(--primary-color); }
  .links .else { stroke: var(--warning-color); }
  .links .start { stroke-dasharray: 2 5; stroke-linecap: round; }
  .links .wire { stroke-dasharray: 6 4; }
  .cut {
    width: 22px; min-height: 22px; margin: -11px; opacity: 0; border: var(--line);
    color: var(--error-color); padding: 0;
  }
  .cut, .cut:hover { background: var(--card-background-color); }
  .cut:hover, .cut:focus-visible, .cut.near { opacity: 1; }
  .cut .icon, .mark .icon { width: 14px; height: 14px; }

  .node {
    width: ${NODE.width}px; height: ${NODE.height}px; cursor: pointer; border-radius: 12px;
    background: var(--card-background-color); box-shadow: 0 1px 4px rgb(0 0 0 / 0.12);
    border: 1.5px solid var(--tone, color-mix(in srgb, var(--secondary-text-color) 45%, transparent));
  }
  .node.faulty { --tone: var(--error-color); }
  .node.skipped { border-style: dashed; color: var(--secondary-text-color); }
  .node.selected, .node.aimed { box-shadow: 0 0 0 4px color-mix(in srgb, var(--primary-color) 45%, transparent); }
  .node:focus-visible { outline-offset: 4px; }
  .head { height: 52px; padding: 0 10px; line-height: 1.3; }
  .head b { display: block; font-weight: 500; }
  .kind {
    display: grid; place-items: center; width: 32px; height: 32px; border-radius: 8px; flex: none;
    color: var(--primary-color); background: color-mix(in srgb, currentColor 14%, transparent);
  }
  .mark { color: var(--secondary-text-color); margin-right: -4px; }
  .body { height: 42px; padding: 5px 12px 0; overflow: hidden; line-height: 17px; border-top: var(--line); }
  .body p { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; }
  .body .bar { margin-top: 4px; }
  .error { color: color-mix(in srgb, var(--error-color) 80%, var(--primary-text-color)); }

  /* The port is larger than its dot, for a finger. */
  .port { position: absolute; left: 50%; width: 44px; height: 24px; margin: -12px -22px; cursor: crosshair; touch-action: none; }
  .port.target { top: 0; }
  .port.source { bottom: 0; }
  .port::after {
    content: ""; position: absolute; inset: 6px 16px; border-radius: 50%;
    background: var(--card-background-color); border: 2px solid var(--answer, var(--secondary-text-color));
  }
  .port span { position: absolute; padding: 0 2px; line-height: 14px; border-radius: 4px; background: var(--primary-background-color); top: 13px; left: 30px; font-weight: 500; color: var(--answer); }
  .port.no span { left: auto; right: 30px; }
  .port.yes { --answer: var(--success-color); }
  .port.no { --answer: var(--warning-color); }
  .port:hover::after { inset: 4px 14px; border-color: var(--primary-color); }

  .controls { display: var(--controls, flex); position: absolute; left: 12px; bottom: 12px; gap: 0; border-radius: 20px; }
`;
