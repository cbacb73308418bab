interface Router extends HTMLElement {
  _getRoutes(panels: object): { routes: Record<string, { load(): Promise<unknown> }> };
}

interface CardHelpers {
  createCardElement(config: object): HTMLElement;
}

declare global {
  interface Window {
    loadCardHelpers?: () => Promise<CardHelpers>;
  }
}

let loading: Promise<void> | undefined;

/**
 * Make `ha-form` and `ha-selector` available. Home Assistant loads them only with the pages that
 * use them and offers no import, so this loads the editor of a built-in card.
 */
export function loadSelectors(): Promise<void> {
  loading ??= (async () => {
    if (customElements.get("ha-form") && customElements.get("ha-selector")) return;
    if (!window.loadCardHelpers) {
      const router = document.createElement("partial-panel-resolver") as Router;
      const panels = { cards: { component_name: "lovelace", url_path: "cards" } };
      await router._getRoutes(panels).routes.cards?.load();
    }
    (await window.loadCardHelpers?.())?.createCardElement({ type: "button" });
    const card = await customElements.whenDefined("hui-button-card");
    await (card as unknown as { getConfigElement(): Promise<unknown> }).getConfigElement();
  })();
  return loading;
}
