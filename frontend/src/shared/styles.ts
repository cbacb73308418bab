import { css } from "lit";

/** Plain elements in the look of Home Assistant, from its theme's variables. */
export const styles = css`
  :host {
    display: block;
    color: var(--primary-text-color);
    --line: 1px solid var(--divider-color);
    --radius: var(--ha-card-border-radius, 12px);
  }
  * { box-sizing: border-box; }
  a, button, input[type="checkbox"] { pointer-events: var(--wcdcos-taps); }
  :focus-visible { outline: 2px solid var(--primary-color); outline-offset: 1px; }
  a { color: var(--primary-color); text-decoration: none; }
  h2, h3 { margin: 0; overflow-wrap: anywhere; }
  h2 { font-size: 20px; font-weight: 400; }
  h3 { font-size: 16px; font-weight: 500; }
  h4 { margin: 0; font-size: 12px; font-weight: 500; color: var(--secondary-text-color); }
  ul { margin: 0; padding-inline-start: 20px; overflow-wrap: anywhere; }
  dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 2px 16px; margin: 0; }
  dt { color: var(--secondary-text-color); }
  dd { margin: 0; overflow-wrap: anywhere; }
  p { margin: 0; overflow-wrap: anywhere; }
  pre, code { font: 12px/1.5 var(--ha-font-family-code, monospace); overflow-wrap: anywhere; }
  pre {
    margin: 0; padding: 8px 12px; max-height: 360px; overflow: auto; white-space: pre-wrap;
    border-radius: 8px; background: var(--primary-background-color);
  }
  .icon { width: 20px; height: 20px; flex: none; fill: currentColor; vertical-align: middle; }
  .muted { color: var(--secondary-text-color); }
  .small { font-size: 12px; }
  .grow { flex: 1; min-width: 0; }
  .clip { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .row { display: flex; align-items: center; gap: 8px; }
  .wrap { flex-wrap: wrap; }
  .stack { display: flex; flex-direction: column; gap: 12px; min-width: 0; }
  .tight { gap: 4px; }
  .card {
    min-width: 0; border-radius: var(--radius);
    background: var(--ha-card-background, var(--card-background-color));
    border: var(--ha-card-border-width, 1px) solid var(--ha-card-border-color, var(--divider-color));
    box-shadow: var(--ha-card-box-shadow, none);
  }
  .padded { padding: 16px; }

  /* The name of a job's state, as a class, sets --tone. */
  .blocked, .queued, .cancelled { --tone: var(--secondary-text-color); }
  .scheduled { --tone: var(--purple-color, #926bc7); }
  .running { --tone: var(--info-color); }
  .waiting { --tone: var(--warning-color); }
  .succeeded { --tone: var(--success-color); }
  .failed { --tone: var(--error-color); }
  .badge, .alert {
    background: color-mix(in srgb, var(--tone, var(--secondary-text-color)) 14%, transparent);
  }
  .badge {
    display: inline-flex; align-items: center; gap: 4px; padding: 2px 10px; border-radius: 12px;
    font-size: 12px; font-weight: 500; white-space: nowrap;
    color: color-mix(in srgb, var(--tone, currentColor) 65%, var(--primary-text-color));
  }
  .badge .icon { width: 14px; height: 14px; }
  .alert { padding: 10px 14px; border-radius: 8px; overflow-wrap: anywhere; }

  button, .button {
    display: inline-flex; align-items: center; justify-content: center; gap: 6px; flex: none;
    min-height: 36px; padding: 0 16px; border: 0; border-radius: 18px; cursor: pointer;
    font: inherit; font-weight: 500; color: var(--primary-color);
    background: color-mix(in srgb, currentColor 12%, transparent);
  }
  button:hover, .button:hover { background: color-mix(in srgb, currentColor 20%, transparent); }
  button:disabled { opacity: 0.45; cursor: default; }
  button.primary, .button.primary { background: var(--primary-color); color: var(--text-primary-color); }
  button.danger { color: color-mix(in srgb, var(--error-color) 80%, var(--primary-text-color)); }
  .round { width: 36px; padding: 0; color: var(--secondary-text-color); }
  .round:not(:hover) { background: none; }
  input, select, textarea {
    min-width: 0; min-height: 36px; padding: 6px 12px; border-radius: 8px; font: inherit;
    color: var(--primary-text-color); background: var(--card-background-color);
    border: 1px solid var(--outline-color, var(--divider-color));
  }
  input[type="checkbox"] {
    width: 18px; height: 18px; min-height: 0; margin: 0; flex: none; accent-color: var(--primary-color);
  }
  dialog {
    width: min(560px, 100vw - 32px); padding: 24px; border: 0; border-radius: 24px;
    color: inherit; background: var(--card-background-color);
  }
  dialog label { display: flex; flex-direction: column; gap: 4px; }
  dialog textarea { font: 12px/1.5 var(--ha-font-family-code, monospace); resize: vertical; }
  dialog::backdrop { background: rgb(0 0 0 / 0.5); }
  .empty {
    display: grid; justify-items: center; gap: 8px; max-width: 480px; margin: auto;
    padding: 48px 16px; text-align: center;
  }
  .empty > .icon { width: 48px; height: 48px; color: var(--disabled-text-color); }
  .empty p { color: var(--secondary-text-color); }
`;
