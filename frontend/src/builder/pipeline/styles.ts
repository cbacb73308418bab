import { css } from "lit";

export const pipelineStyles = css`
  .desk { display: grid; grid-template: minmax(0, 1fr) / auto minmax(0, 1fr) auto; }
  .palette, aside { display: grid; min-height: 0; background: var(--card-background-color); }
  .palette { width: 250px; grid-template: minmax(0, 1fr) / minmax(0, 1fr); border-right: var(--line); }
  aside { width: 380px; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr); border-left: var(--line); }
  .heading { gap: 0; padding: 8px 8px 8px 16px; border-bottom: var(--line); }
  .heading .name { margin-right: 8px; font-weight: 500; }
  .form { padding: 16px; overflow: hidden auto; }
  .form > * { flex: none; }
  .days { gap: 4px; }
  .days .chip { padding: 0 6px; font-size: 12px; }
  .address { user-select: all; }
  .outcome { padding-bottom: 16px; border-bottom: var(--line); }
  .outcome pre { max-height: 200px; }

  .middle { position: relative; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr); }
  wcdcos-builder-canvas { grid-row: 2; }
  .runs { grid-row: 1; padding: 6px 12px; background: var(--card-background-color); border-bottom: var(--line); }
  .runs:not(:has(*)) { display: none; }
  .hint { position: absolute; top: 50%; width: 100%; padding: 0 32px; text-align: center; pointer-events: none; }
  .adder { display: none; position: absolute; right: 12px; bottom: 12px; }

  @container (width < 900px) {
    .desk { grid-template: minmax(0, 1fr) / minmax(0, 1fr); }
    .desk:has(aside), .desk.adding { grid-template-rows: minmax(0, 1fr) 68%; --controls: none; }
    .middle { grid-area: 1 / 1; }
    .palette, aside { grid-area: 2 / 1; width: auto; border: 0; border-top: var(--line); }
    .desk:not(.adding) .palette, .adding aside, .desk:has(aside) .runs, .adding .hint { display: none; }
    .desk:not(.adding) .adder { display: inline-flex; }
  }
`;
