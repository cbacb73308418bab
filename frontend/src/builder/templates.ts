/** Pipelines to start from. Each asks a few questions, and gives a draft like any other. */
import {
  mdiBatteryAlertVariantOutline,
  mdiDishwasher,
  mdiRss,
  mdiWashingMachine,
  mdiWebhook,
} from "@mdi/js";
import { cronOf, DAYS } from "../jobs/rules";
import type { Hass } from "../shared/hass";
import { comparison } from "./forms/comparisons";
import { DURATION, type Selector, TEXT } from "./forms/fields";
import { pathTo } from "./pipeline/references";
import { isMapping, type Mapping } from "./yaml/values";

/** A pipeline's keys, and what starts it. */
export interface Start {
  description: string;
  steps: Record<string, Mapping>;
  result?: string;
  concurrency?: number;
  trigger?: Mapping;
  schedule?: Mapping;
}

interface Question {
  name: string;
  selector: Selector;
  default?: unknown;
}

export interface Template {
  title: string;
  about: string;
  icon: string;
  questions(hass: Hass): Record<string, Question>;
  make(answers: Mapping, hass: Hass): Start;
}

const NOTIFICATION = "persistent_notification.create";
const entity = (name: string, ...domain: string[]) => ({
  name,
  selector: { entity: { filter: { domain } } },
});
const time = (name: string, at: string) => ({
  name,
  selector: { time: { no_second: true } },
  default: at,
});
const number = (unit: string) => ({ number: { min: 0, mode: "box", unit_of_measurement: unit } });
const daily = (at: unknown, days = DAYS) => ({ cron: cronOf({ time: String(at), days }) });
const hasItems = (step: string) => comparison({ left: `steps.${step}`, test: "is not empty" });

function notifier(hass: Hass): Question {
  const others = Object.keys(hass.services.notify ?? {})
    .filter((it) => !["send_message", "persistent_notification"].includes(it))
    .map((it) => ({ value: `notify.${it}`, label: `notify.${it}` }));
  const options = [{ value: NOTIFICATION, label: "Home Assistant's notifications" }, ...others];
  const phone = others.find((it) => it.value.startsWith("notify.mobile_app_"));
  return {
    name: "Send to",
    selector: { select: { mode: "dropdown", options } },
    default: phone?.value ?? NOTIFICATION,
  };
}

/** The attributes that hold a list of entries. Tomorrow's is empty for much of the day. */
function forecastsOf(hass: Hass, entityId: string): string[] {
  const attributes: Mapping = hass.states[entityId]?.attributes ?? {};
  const filled = Object.keys(attributes).filter(
    (key) => [attributes[key]].flat().some(isMapping) && Array.isArray(attributes[key]),
  );
  const keys = new Set(filled.flatMap((key) => [key, key.replace("today", "tomorrow")]));
  if (!keys.size) throw new Error(`${entityId} has no forecast among its attributes.`);
  return [...keys].filter((key) => key in attributes);
}

export const TEMPLATES: Template[] = [
  {
    title: "Washer reminder",
    about: "When its power has been low for a while, remind me until its door opens.",
    icon: mdiWashingMachine,
    questions: (hass) => ({
      power: entity("Power sensor", "sensor"),
      below: { name: "Done below", selector: number("W"), default: 5 },
      low: { name: "Low for", selector: DURATION, default: { minutes: 3 } },
      door: entity("Door", "binary_sensor"),
      every: { name: "Remind every", selector: DURATION, default: { minutes: 10 } },
      action: notifier(hass),
    }),
    make({ power, below, low, door, every, action }) {
      const isOpen = [{ condition: "state", entity_id: door, state: "on" }];
      return {
        description: "Reminds me of the washing until the door opens.",
        steps: {
          door_open: { condition: isOpen },
          remind: {
            action,
            with: { message: "The washing is done." },
            else: "door_open",
            repeat: { until: isOpen, every, at_most: 100 },
          },
        },
        concurrency: 1,
        trigger: { trigger: "numeric_state", entity_id: [power], below, for: low },
      };
    },
  },
  {
    title: "Cheapest hours",
    about: "Run the dishwasher in the cheapest two hours of a price sensor's forecast.",
    icon: mdiDishwasher,
    questions: () => ({
      prices: entity("Price sensor", "sensor"),
      machine: entity("Switch on", "switch", "input_boolean", "button"),
      duration: { name: "It runs for", selector: DURATION, default: { hours: 2 } },
      at: time("Plan each day at", "20:00"),
      within: { name: "Done within", selector: DURATION, default: { hours: 12 } },
    }),
    make({ prices, machine, duration, at, within }, hass) {
      const domain = String(machine).split(".")[0];
      const lists = forecastsOf(hass, String(prices)).map(
        (key) => `steps.prices.attributes${pathTo(key)}`,
      );
      return {
        description: "Switches it on when power is cheapest.",
        steps: {
          prices: { get_state: prices },
          cheapest: {
            best_period: `{{ ${lists[1] ? `[${lists.join(", ")}]` : lists[0]} }}`,
            with: { duration, within },
          },
          wait: { wait_until: "{{ steps.cheapest.start }}" },
          start: {
            action: `${domain}.${domain === "button" ? "press" : "turn_on"}`,
            with: { entity_id: [machine] },
            after: "wait",
          },
        },
        schedule: daily(at),
      };
    },
  },
  {
    title: "Morning news",
    about: "Each morning, send the new items of a feed, and nothing if there are none.",
    icon: mdiRss,
    questions: (hass) => ({
      url: { name: "Address of the feed", selector: TEXT },
      at: time("Each day at", "07:00"),
      action: notifier(hass),
    }),
    make: ({ url, at, action }) => ({
      description: "Sends a feed's new items.",
      steps: {
        fetch: { http: String(url).trim(), retries: 3 },
        items: { parse: "{{ steps.fetch.body }}", with: { format: "feed" } },
        new: { only_new: "{{ steps.items }}", with: { id: "id" } },
        any: { condition: hasItems("new") },
        text: { join: "{{ steps.new }}", with: { fields: ["title", "link"] }, after: "any" },
        send: { action, with: { message: "{{ steps.text }}" }, after: "text" },
      },
      schedule: daily(at),
    }),
  },
  {
    title: "Webhook that answers",
    about: "A caller adds ?entity=… to its address, and gets that entity's state as JSON.",
    icon: mdiWebhook,
    questions: () => ({
      entities: {
        name: "Entities that it may ask about",
        selector: { entity: { multiple: true } },
      },
    }),
    make: ({ entities }) => ({
      description: "Answers ?entity=… with that entity's state.",
      steps: {
        known: { get_states: entities },
        asked: {
          filter: "{{ steps.known }}",
          with: {
            field: "entity_id",
            is: "equal",
            value: "{{ trigger.query.entity | default('') }}",
          },
        },
        answer: { pick: "{{ steps.asked }}", with: { fields: ["name", "state", "unit"] } },
      },
      result: "{{ steps.answer | first | default(none) }}",
      trigger: {
        trigger: "webhook",
        // Whoever knows it can call it, so it must not be guessable.
        webhook_id: crypto
          .getRandomValues(new BigUint64Array(2))
          .reduce((id, it) => id + it.toString(36), "w"),
        allowed_methods: ["GET", "POST"],
        local_only: true,
        respond: "result",
      },
    }),
  },
  {
    title: "Low batteries",
    about: "Each week, list the batteries under 20 %, by area.",
    icon: mdiBatteryAlertVariantOutline,
    questions: (hass) => ({
      below: { name: "Under", selector: number("%"), default: 20 },
      at: time("Each Saturday at", "10:00"),
      action: notifier(hass),
    }),
    make: ({ below, at, action }) => ({
      description: "Lists the batteries that are low, by area.",
      steps: {
        batteries: { get_states: ["sensor.*"], with: { device_class: "battery" } },
        low: {
          filter: "{{ steps.batteries }}",
          with: { field: "state", is: "below", value: below },
        },
        any: { condition: hasItems("low") },
        text: {
          join: "{{ steps.low }}",
          with: { fields: ["name", "state", "unit"], group_by: "area" },
          after: "any",
        },
        send: {
          action,
          with: { title: "Low batteries", message: "{{ steps.text }}" },
          after: "text",
        },
      },
      schedule: daily(at, ["sat"]),
    }),
  },
];
