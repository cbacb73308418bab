// Home Assistant loads this on every page, so it holds no more than the card's name.

declare global {
  interface Window {
    customCards?: object[];
  }
}

window.customCards ??= [];
window.customCards.push({
  type: "wcdcos-card",
  name: "wcdcOS jobs",
  description: "Pending, running and failed jobs, and approvals to answer.",
  preview: true,
});

// While it starts, Home Assistant may replace the registry of elements, and ours would be lost.
void customElements.whenDefined("home-assistant").then(() => import("./jobs/jobs-card"));

export {};
