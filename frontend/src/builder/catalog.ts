import { mdiRepeat, mdiSitemapOutline } from "@mdi/js";
import type { HassService } from "home-assistant-js-websocket";
import type { Hass } from "../shared/hass";
import type { App } from "../system/types";
import { functionOf, type Place } from "./api";
import { type Field, type Selector, selectorIn, under, withStrays } from "./forms/fields";
import { BY_ROLE, CALLS, kindKey, type Role } from "./kinds";
import { isTemplate, type Mapping, mapping, valueAt } from "./yaml/values";

/** Something in the palette. */
export interface Offer {
  group: string;
  title: string;
  about: string;
  icon: string;
  /** What a step made from it is called. */
  name: string;
  written: Mapping;
  /** What other tools call it, for the search. */
  words?: string;
  /** It is no step of its own, and goes onto the selected one. */
  isOption?: boolean;
}

const LOOP = { group: "Flow", icon: mdiRepeat, name: "", isOption: true };
const LOOPS = [
  {
    ...LOOP,
    title: "For each item",
    about: "Run the selected step for each item of a list.",
    words: "loop split iterate",
    written: { for_each: "" },
  },
  {
    ...LOOP,
    title: "Repeat until",
    about: "Run the selected step again until a condition holds.",
    words: "loop while poll",
    written: { repeat: { until: "", every: { minutes: 1 } } },
  },
];

const OTHER_TARGETS = { area: "Areas", device: "Devices", floor: "Floors", label: "Labels" };
const MOST_SHOWN = 3;

/** What a definition can call, and the form for each. */
export class Catalog {
  constructor(
    private readonly hass: Hass,
    private readonly apps: App[],
    private readonly place: Place,
  ) {}

  offers(role: Role): Offer[] {
    const general = Object.entries(BY_ROLE[role])
      .filter(([key]) => !CALLS.includes(key))
      .map(([, { title, about, icon, name, words, group, blank }]) => ({
        ...{ title, about, icon, name, words },
        group: role === "step" ? group : "Tools",
        written: blank,
      }));
    if (role === "step") general.splice(1, 0, ...LOOPS);
    return [...general, ...this.#functions(), ...this.#actions()];
  }

  /** The fields of a step or tool: first its own key, then its arguments. */
  fields(written: Mapping, role: Role): Field[] {
    const key = kindKey(written, role) ?? "";
    const kind = BY_ROLE[role][key];
    if (!kind) return [];
    const name = String(written[key]);
    const subject: Field = { ...kind.subject, path: [key], required: true, essential: true };
    if (key === "get_states") subject.selector = this.#entitiesAndPatterns();
    if (isTemplate(written.with)) return [subject, { path: ["with"], label: "Arguments" }];
    if (key === "python")
      return [subject, { path: ["with"], label: "Variables", keyed: true, common: true }];
    const given =
      key === "action"
        ? this.#actionFields(name)
        : key === "run"
          ? this.#parameters(name)
          : kind.arguments.map((it) => ({ ...it, ...kind.adapt?.(written)[String(it.path)] }));
    return withStrays([subject, ...under(["with"], given)], written, ["with"]);
  }

  #entitiesAndPatterns(): Selector {
    const states = Object.values(this.hass.states);
    const patterns = new Set(states.map((it) => it.entity_id.replace(/\..*/, ".*")));
    const options = [
      ...[...patterns].sort().map((value) => ({ value, label: `All of ${value}` })),
      ...states.map(({ entity_id: value, attributes }) => ({
        value,
        label: attributes.friendly_name ? `${attributes.friendly_name} (${value})` : value,
      })),
    ];
    return { select: { multiple: true, custom_value: true, options } };
  }

  service(action: string): HassService | undefined {
    return valueAt(this.hass.services, action.split(".")) as HassService | undefined;
  }

  #functions(): Offer[] {
    const offers = this.apps.flatMap((app) => {
      const isOwn = app.name === this.place.app;
      return Object.entries((isOwn && app.functions) || app.exports)
        .filter(
          ([name, it]) =>
            it.kind !== "internal" && `${app.name}.${name}` !== functionOf(this.place),
        )
        .map(([name, it]) => {
          const key = it.kind === "agent" ? "agent" : "run";
          return {
            group: key === "agent" ? "Agents" : "Functions and pipelines",
            title: it.title ?? `${app.name}.${name}`,
            words: `${app.name}.${name}`,
            about: it.description ?? "",
            icon: it.kind === "pipeline" ? mdiSitemapOutline : (BY_ROLE.step[key]?.icon ?? ""),
            name,
            written: { [key]: isOwn ? name : `${app.name}.${name}` },
          };
        });
    });
    return offers.sort((one, other) => one.group.localeCompare(other.group));
  }

  #actions(): Offer[] {
    return Object.entries(this.hass.services)
      .filter(([domain]) => domain !== "wcdcos")
      .flatMap(([domain, services]) => Object.keys(services).map((name) => `${domain}.${name}`))
      .sort()
      .map((action) => ({
        group: "Home Assistant actions",
        title: this.#words(action, "name") || this.service(action)?.name || action,
        about: action,
        icon: BY_ROLE.step.action?.icon ?? "",
        name: action.replace(/^.*\./, ""),
        written: { action },
      }));
  }

  #words(action: string, key: string): string {
    const placeholders = mapping(valueAt(this.service(action), ["description_placeholders"]));
    return this.hass.localize(
      `component.${action.replace(".", ".services.")}.${key}`,
      placeholders,
    );
  }

  #actionFields(action: string): Field[] {
    const service = this.service(action);
    const sections = (fields: unknown): [string, Mapping][] =>
      Object.entries(mapping(fields) as Record<string, Mapping>).flatMap(([key, it]) =>
        it.fields ? sections(it.fields) : [[key, it]],
      );
    const own = sections(service?.fields).map(
      ([key, it], index): Field => ({
        path: [key],
        label: this.#words(action, `fields.${key}.name`) || String(it.name ?? key),
        help: this.#words(action, `fields.${key}.description`) || String(it.description ?? ""),
        selector: selectorIn(it.selector),
        required: Boolean(it.required),
        common: index < MOST_SHOWN && Object.hasOwn(service?.fields ?? {}, key),
      }),
    );
    if (!service?.target) return own;
    const entity = { multiple: true, filter: mapping(service.target).entity };
    const targets = Object.entries(OTHER_TARGETS).map(([kind, label]) => ({
      path: [`${kind}_id`],
      label,
      selector: { [kind]: { multiple: true } },
    }));
    return [
      { path: ["entity_id"], label: "Entities", selector: { entity }, common: true },
      ...own,
      ...targets,
    ];
  }

  /** An export is an action too, whose description has the selectors. */
  #parameters(subject: string): Field[] {
    const [name = "", appName = this.place.app] = subject.split(".").reverse();
    const app = this.apps.find((it) => it.name === appName);
    const schema = mapping(valueAt(app?.functions, [name, "parameters"]));
    const described = this.#actionFields(`wcdcos.run_${appName}_${name}`);
    return Object.entries(mapping(schema.properties) as Record<string, Mapping>)
      .filter(([, it]) => !it.hidden)
      .map(([key, it], index) => ({
        path: [key],
        label: key,
        ...described.find((field) => field.path[0] === key),
        // The action takes a duration's parts, but the function itself takes seconds.
        ...(JSON.stringify(it).includes('"format":"seconds"') && {
          selector: { number: { min: 0, mode: "box", step: "any", unit_of_measurement: "s" } },
        }),
        required: (schema.required as string[] | undefined)?.includes(key),
        common: index < MOST_SHOWN,
        default: it.default,
      }));
  }
}
