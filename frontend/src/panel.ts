import {
  mdiChatOutline,
  mdiCogOutline,
  mdiFormatListChecks,
  mdiReceiptTextOutline,
  mdiShieldRefreshOutline,
  mdiSitemapOutline,
} from "@mdi/js";
import { css, html, LitElement, type PropertyValues } from "lit";
import { customElement, property } from "lit/decorators.js";
import { html as dynamicHtml, literal, type StaticValue } from "lit/static-html.js";
import { may } from "./shared/api";
import { type Hass, href } from "./shared/hass";
import { Live } from "./shared/live";
import { icon } from "./shared/parts";
import { styles } from "./shared/styles";

interface Tab {
  path: string;
  title: string;
  icon: string;
  tag: StaticValue;
  load(): Promise<unknown>;
}

const TABS: Tab[] = [
  {
    path: "automations",
    title: "Automations",
    icon: mdiShieldRefreshOutline,
    tag: literal`wcdcos-automations`,
    load: () => import("./automations/automations"),
  },
  {
    path: "jobs",
    title: "Jobs",
    icon: mdiFormatListChecks,
    tag: literal`wcdcos-jobs`,
    load: () => import("./jobs/jobs"),
  },
  {
    path: "chat",
    title: "Chat",
    icon: mdiChatOutline,
    tag: literal`wcdcos-chat`,
    load: () => import("./chat/chat"),
  },
  {
    path: "builder",
    title: "Builder",
    icon: mdiSitemapOutline,
    tag: literal`wcdcos-builder`,
    load: () => import("./builder/builder"),
  },
  {
    path: "ledger",
    title: "Ledger",
    icon: mdiReceiptTextOutline,
    tag: literal`wcdcos-ledger`,
    load: () => import("./ledger/ledger"),
  },
  {
    path: "system",
    title: "System",
    icon: mdiCogOutline,
    tag: literal`wcdcos-system`,
    load: () => import("./system/system"),
  },
];

/** The sidebar panel: a bar of tabs, and the tab that the address names. */
@customElement("wcdcos-panel")
export class Panel extends LitElement {
  @property({ attribute: false }) hass!: Hass;
  @property({ type: Boolean, reflect: true }) narrow = false;
  @property({ attribute: false }) route = { path: "" };
  #segments: string[] = [];
  #page = "";
  readonly #seesLedger = new Live(this, [], () =>
    may(this.hass, "documents.read", "app:accounting"),
  );

  override willUpdate(changed: PropertyValues<this>): void {
    // Home Assistant makes a new `route` whenever any entity changes.
    if (changed.has("route") && changed.get("route")?.path !== this.route.path) {
      this.#segments = this.route.path.split("/").slice(2).filter(Boolean).map(decodeURIComponent);
    }
  }

  /** A wide page shows a list beside what was chosen from it, and keeps its place. */
  override updated(): void {
    const page = this.narrow ? this.route.path : this.route.path.split("/", 3).join();
    if (page !== this.#page) this.renderRoot.querySelector("main")?.scrollTo(0, 0);
    this.#page = page;
  }

  override render() {
    const admin = this.hass.user.is_admin;
    const hidden = admin ? [] : ["automations", "builder", !this.#seesLedger.value && "ledger"];
    const tabs = TABS.filter(({ path }) => !hidden.includes(path));
    const current =
      tabs.find((tab) => tab.path === this.route.path.split("/")[1]) ?? (tabs[0] as Tab);
    // A browser does not ask again for a module that it once failed to get.
    if (this.hass.connected) void current.load();
    return html`
      <header class="row">
        <ha-menu-button .hass=${this.hass} .narrow=${this.narrow}></ha-menu-button>
        <h1>wcdcOS</h1>
      </header>
      <nav aria-label="wcdcOS">
        ${tabs.map(
          (
            tab,
          ) => html`<a href=${href(tab.path)} aria-current=${tab === current ? "page" : "false"}>
            ${icon(tab.icon)}${tab.title}
          </a>`,
        )}
      </nav>
      <main>
        ${dynamicHtml`<${current.tag} .hass=${this.hass} .path=${this.#segments}></${current.tag}>`}
      </main>
    `;
  }

  static override styles = [
    styles,
    css`
      :host {
        display: grid; height: 100dvh; background: var(--primary-background-color);
        grid-template: "header nav ." var(--header-height, 56px) "main main main" minmax(0, 1fr) / 1fr minmax(0, max-content) 1fr;
      }
      header, nav {
        color: var(--app-header-text-color); background: var(--app-header-background-color);
      }
      header { grid-area: 1 / 1 / 2 / 4; padding: 0 12px; border-bottom: var(--line); }
      h1 { margin: 0 8px; font-size: 20px; font-weight: 400; }
      @media (max-width: 1300px) {
        /* The tabs would cover a part of it. */
        :host(:not([narrow])) h1 { opacity: 0; }
      }
      nav { grid-area: nav; display: flex; overflow-x: auto; border-bottom: var(--line); }
      nav a {
        display: flex; align-items: center; gap: 8px; color: inherit;
        padding: 0 clamp(8px, 4vw - 26px, 24px);
        border-bottom: 2px solid transparent; outline-offset: -2px;
      }
      nav a[aria-current="page"] { color: var(--primary-color); border-color: currentColor; }
      main { grid-area: main; overflow: auto; }
      :host([narrow]) {
        grid-template: "header" var(--header-height, 56px) "main" minmax(0, 1fr) "nav" auto / minmax(0, 1fr);
      }
      :host([narrow]) header { grid-area: header; }
      :host([narrow]) nav {
        border: 0; border-top: var(--line); padding-bottom: var(--safe-area-inset-bottom, 0);
      }
      :host([narrow]) nav a {
        flex: 1 1 auto; flex-direction: column; gap: 2px; padding: 8px 0; border: 0; font-size: 12px;
      }
    `,
  ];
}
