import { css } from "lit";
import { styles } from "./styles";

const layout = css`
  :host { container-type: inline-size; }
  .page { max-width: 1400px; margin: auto; padding: 8px 16px 16px; }
  .subpages { display: flex; overflow-x: auto; border-bottom: var(--line); }
  .subpages a {
    padding: 10px 16px; white-space: nowrap; font-weight: 500; color: var(--secondary-text-color);
    border-bottom: 2px solid transparent; outline-offset: -2px;
  }
  .subpages a[aria-current="page"] { color: var(--primary-color); border-color: currentColor; }
  .search { flex: 1 1 200px; }
  .chip {
    min-height: 32px; padding: 0 12px; border-radius: 8px; font-weight: 400; color: inherit;
    border: var(--line); background: var(--card-background-color);
  }
  .chip[aria-pressed="true"] {
    border-color: var(--primary-color);
    background: color-mix(in srgb, var(--primary-color) 16%, var(--card-background-color));
  }
  .columns { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 12px; align-items: start; }
  .tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)); gap: 12px; }
  .columns.menu { grid-template-columns: 260px minmax(0, 1fr); }

  /* A list is a card of items. The link or button that an item is about covers all of it. */
  .list { overflow: hidden; }
  .item, .list > header, .list > footer { padding: 8px 16px; }
  .item { position: relative; display: flex; align-items: center; gap: 12px; min-height: 52px; }
  .list > * + * { border-top: var(--line); }
  .item:where(:has(.cover)):hover { background: color-mix(in srgb, var(--primary-text-color) 4%, transparent); }
  .item:has([aria-current="true"]) { background: color-mix(in srgb, var(--primary-color) 12%, transparent); }
  .cover, .cover:hover {
    display: block; max-width: 100%; min-height: 0; padding: 0; border-radius: 0; outline: 0;
    background: none; color: inherit; font-weight: 500; text-align: start;
  }
  .cover::after { content: ""; position: absolute; inset: 0; }
  .cover:focus-visible::after { outline: 2px solid var(--primary-color); outline-offset: -2px; }
  .item :is(a, button, input):not(.cover) { position: relative; z-index: 1; }
  .end { flex: none; text-align: end; font-variant-numeric: tabular-nums; }
  .bar { display: flex; height: 6px; border-radius: 3px; overflow: hidden; background: var(--divider-color); }
  .bar > * { background: var(--tone); }

  @container (max-width: 860px) {
    .columns, .columns.menu { grid-template-columns: minmax(0, 1fr); }
    .menu > :first-child.list, .menu > :first-child > .list { max-height: 240px; overflow: auto; }
    .beside { display: none; }
  }
  @container (max-width: 560px) {
    .page { padding: 0 8px 8px; }
    .subpages a { padding: 10px 12px; }
    .item, .list > header { gap: 8px; padding-inline: 12px; }
    .roomy { display: none; }
  }
`;

/** The styles of a page of lists and cards. */
export const pageStyles = [styles, layout];
