/** What a template would find: the values of the last run, or else an outline of them. */
import type { HassEntities } from "home-assistant-js-websocket";
import { BY_ROLE, kindKey } from "../kinds";
import { outline } from "../looks";
import { isTemplate, listed, type Mapping, mapping, valueAt } from "../yaml/values";
import type { Run } from "./run";
import { stepsOf } from "./steps";

const FEED_ITEM = outline("id", "title", "link", "summary", "author", "published");
const KEEPS_ITEMS = ["only_new", "filter", "sort"];

/** The data of the triggers that are used most. The others show theirs once they have fired. */
function outlineOfTrigger(trigger: Mapping, states: HassEntities): Mapping {
  const entity = listed(trigger.entity_id ?? mapping(trigger.target).entity_id)[0];
  const state = {
    ...outline("state", "last_changed"),
    attributes: states[String(entity)]?.attributes,
  };
  const kind = trigger.trigger ?? trigger.platform;
  if (entity && kind !== "calendar")
    return { entity_id: entity, to_state: state, from_state: state };
  const byKind: Record<string, Mapping> = {
    webhook: outline("json", "data", "body", "query", "headers", "method"),
    event: { event: outline("event_type", "data") },
    mqtt: outline("topic", "payload", "payload_json"),
    time: outline("now"),
    time_pattern: outline("now"),
    sun: outline("event"),
    tag: outline("tag_id", "device_id"),
    conversation: outline("sentence", "slots"),
    calendar: { calendar_event: outline("summary", "start", "end", "description", "location") },
  };
  return byKind[String(kind)] ?? {};
}

export class Samples {
  /** Undefined if no trigger starts the pipeline. */
  readonly trigger: Mapping | undefined;
  readonly #open = new Set<string>();

  constructor(
    private readonly data: Mapping,
    private readonly run?: Run,
    triggers: Mapping[] = [],
    private readonly states: HassEntities = {},
  ) {
    const outlines = triggers.map((it) => outlineOfTrigger(it, states));
    const seen = mapping(run?.job.arguments.trigger);
    this.trigger = triggers.length ? Object.assign({}, ...outlines, seen) : undefined;
  }

  /** The value of what is written, if that is a value or one plain path such as `steps.a.b`. */
  of(written: unknown): unknown {
    if (!isTemplate(written)) return written;
    const path = /^\{\{\s*\[?([^,|]*?)(?:,.*)?\s*\}\}$/.exec(written)?.[1] ?? "";
    const [root, name = "", ...rest] = [...path.matchAll(/"([^"]*)"|\w+/g)].map(
      (it) => it[1] ?? it[0],
    );
    if (root === "steps") return valueAt(this.#resultOf(name), rest);
    if (root === "trigger") return valueAt(this.trigger, [name, ...rest]);
    const given = valueAt(this.run?.job.arguments, [name]);
    const input = given ?? valueAt(this.data, ["inputs", name, "default"]);
    return root === "inputs" ? valueAt(input, rest) : undefined;
  }

  #resultOf(name: string): unknown {
    const step = stepsOf(this.data)[name];
    if (!step || this.#open.has(name)) return undefined;
    this.#open.add(name);
    const last = this.run?.steps.get(name)?.job.result;
    // An empty list tells nothing of its items.
    const one = listed(last).length ? last : (this.#outlineOf(step) ?? last ?? undefined);
    this.#open.delete(name);
    return step.for_each === undefined || one === undefined ? one : [one];
  }

  #outlineOf(step: Mapping): unknown {
    const key = kindKey(step, "step") ?? "";
    const [gives, given] = [BY_ROLE.step[key]?.gives, mapping(step.with)];
    const entity = this.states[String(step[key])];
    if (entity && gives) return { ...gives, state: entity.state, attributes: entity.attributes };
    if (key === "value" || KEEPS_ITEMS.includes(key)) return this.of(step[key]);
    if (key === "pick") return [outline(...listed(given.fields).map(String))];
    if (key === "parse" && given.format === "feed") return [FEED_ITEM];
    if (key === "parse" && given.fields) return [outline(...Object.keys(mapping(given.fields)))];
    return gives;
  }
}
