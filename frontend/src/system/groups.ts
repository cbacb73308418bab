import { mdiClose, mdiDeleteOutline, mdiPlus } from "@mdi/js";
import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { call } from "../shared/api";
import { ask } from "../shared/dialog";
import { pageStyles } from "../shared/layout";
import { Live } from "../shared/live";
import { icon, iconButton, problem, section } from "../shared/parts";
import { loadPeople, nameOf } from "../shared/people";
import { CAPABILITIES, grantInWords } from "../shared/permissions";
import { View } from "../shared/view";

type Grant = { capability: string; target: string };
type Named = { group: string };

interface Group {
  name: string;
  built_in: boolean;
  members: string[];
  grants: (Grant & { built_in: boolean })[];
}

declare module "../shared/api" {
  interface Syscalls {
    "groups.list": [object, { groups: Group[] }];
    "groups.create": [Named, null];
    "groups.delete": [Named, null];
    "groups.add_member": [Named & { user: string }, null];
    "groups.remove_member": [Named & { user: string }, null];
    "groups.grant": [Named & Grant, null];
    "groups.revoke": [Named & Grant, null];
  }
}

const BUILT_IN: Record<string, string> = {
  admins: "Home Assistant's administrators. They may do everything.",
  automations: "Actions that are called with no user.",
  users: "All other users of Home Assistant.",
  voice: "Assist, when the speaker is not known.",
};

@customElement("wcdcos-groups")
export class Groups extends View {
  readonly #people = new Live(this, [], () => loadPeople(this.hass));
  readonly #apps = new Live(this, ["apps"], () => call(this.hass, "apps.list", {}));
  readonly #listed = new Live(this, [], () => call(this.hass, "groups.list", {}));

  override render() {
    return html`<div class="stack">
      <div class="row">
        <p class="grow muted">A grant lets a group do one thing. Apps get theirs from app.yaml alone.</p>
        <button class="primary" @click=${this.#create}>${icon(mdiPlus)}New group</button>
      </div>
      ${problem(this.#listed.error)}
      <div class="tiles">${this.#listed.value?.groups.map((group) => this.#tile(group))}</div>
    </div>`;
  }

  #tile({ name: group, built_in, members, grants }: Group) {
    const { hass } = this;
    const line = (words: string, verb: string, remove?: () => Promise<unknown>) =>
      html`<div class="row"><p class="grow">${words}</p>${remove && iconButton(mdiClose, `${verb}: ${words}`, () => this.attempt(remove))}</div>`;
    const granted = grants.map(({ capability, target, built_in }) =>
      line(
        grantInWords(capability, target),
        "Revoke",
        built_in ? undefined : () => call(hass, "groups.revoke", { group, capability, target }),
      ),
    );
    const people = members.map((user) =>
      line(nameOf(`user:${user}`, this.#people.value), "Remove", () =>
        call(hass, "groups.remove_member", { group, user }),
      ),
    );
    return html`<section class="card padded stack" aria-label=${group}>
      <div class="row">
        <h3 class="grow">${group}</h3>
        ${built_in ? html`<span class="badge">Built in</span>` : iconButton(mdiDeleteOutline, `Delete ${group}`, () => this.#delete(group))}
      </div>
      ${built_in ? html`<p class="muted">${BUILT_IN[group]}</p>` : nothing}
      ${people.length ? section("Members", people) : nothing}
      ${granted.length ? section("May", granted) : nothing}
      <div class="row" style="margin-top: auto">
        ${built_in ? nothing : html`<button @click=${() => this.#addMember(group)}>Add member</button>`}
        ${group === "admins" ? nothing : html`<button @click=${() => this.#grant(group)}>Add grant</button>`}
      </div>
    </section>`;
  }

  #create(): void {
    void ask(this, {
      title: "New group",
      body: html`<label>Name <input name="group" required placeholder="family" /></label>`,
      confirm: "Create",
      submit: ({ group = "" }) => call(this.hass, "groups.create", { group }),
    });
  }

  #delete(group: string): void {
    void ask(this, {
      title: `Delete ${group}?`,
      body: html`<p>Its members lose its grants.</p>`,
      confirm: "Delete",
      danger: true,
      submit: () => call(this.hass, "groups.delete", { group }),
    });
  }

  #addMember(group: string): void {
    const people = this.#people.value?.filter((person) => !person.system_generated) ?? [];
    void ask(this, {
      title: `Add to ${group}`,
      body: html`<label>User <select name="user">${people.map(({ id, name }) => html`<option value=${id}>${name}</option>`)}</select></label>`,
      confirm: "Add",
      submit: ({ user = "" }) => call(this.hass, "groups.add_member", { group, user }),
    });
  }

  #grant(group: string): void {
    const apps = this.#apps.value?.apps ?? [];
    const targets = apps.flatMap(({ name, exports }) => [
      `app:${name}`,
      ...Object.keys(exports).map((it) => `${name}.${it}`),
    ]);
    void ask(this, {
      title: `Let ${group}`,
      body: html`<label>Capability <select name="capability">
          ${Object.entries(CAPABILITIES).map(([name, words]) => html`<option value=${name}>${words.replace("{}", "…")}</option>`)}
        </select></label>
        <label>On <input name="target" list="targets" autocomplete="off" />
          <span class="muted small">A scope such as app:garden, an export, a channel, or * for all.</span>
        </label>
        <datalist id="targets">${["*", ...targets].map((it) => html`<option value=${it}></option>`)}</datalist>`,
      confirm: "Grant",
      submit: async ({ capability = "", target = "" }) => {
        const needsTarget = CAPABILITIES[capability]?.includes("{}");
        if (needsTarget && !target.trim()) throw new Error("Say what it is granted on.");
        await call(this.hass, "groups.grant", {
          group,
          capability,
          target: needsTarget ? target.trim() : "*",
        });
      },
    });
  }

  static override styles = pageStyles;
}
