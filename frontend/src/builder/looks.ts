/** How the builder presents each kind. What a kind takes is in the loaders' tables. */
import {
  mdiAccountQuestionOutline,
  mdiBellRingOutline,
  mdiCctv,
  mdiChartTimelineVariant,
  mdiClockOutline,
  mdiCodeJson,
  mdiEyeCheckOutline,
  mdiEyeOutline,
  mdiFileDocumentEditOutline,
  mdiFileDocumentOutline,
  mdiFileDocumentPlusOutline,
  mdiFileDocumentRemoveOutline,
  mdiFileSearchOutline,
  mdiFilterOutline,
  mdiFolderOutline,
  mdiFormatListBulleted,
  mdiFunction,
  mdiHomeLightningBoltOutline,
  mdiInboxArrowDownOutline,
  mdiLanguagePython,
  mdiNewBox,
  mdiRobotOutline,
  mdiSendOutline,
  mdiSort,
  mdiSourceBranch,
  mdiTableColumn,
  mdiText,
  mdiTimerSand,
  mdiToolboxOutline,
  mdiVariable,
  mdiWeb,
} from "@mdi/js";
import { choice, type Field, LONG_TEXT, TEXT } from "./forms/fields";
import { isTemplate, type Mapping, mapping } from "./yaml/values";

type Fields = Record<string, Partial<Field>>;

export interface Look {
  title: string;
  icon: string;
  /** What a new step is called. By default, as its kind. */
  name?: string;
  group?: string;
  /** What other tools call it, for the search. */
  words?: string;
  subject?: Partial<Field>;
  arguments?: Fields;
  /** What changes in the form with the step's own values. */
  adapt?(step: Mapping): Fields;
  blank?: Mapping;
  /** The outline of its result, where that is always the same. */
  gives?: unknown;
}

export function outline(...keys: string[]): Mapping {
  return Object.fromEntries(keys.map((key) => [key, undefined]));
}

const literal = (label: string) => ({ label, literal: true });
const shown = (label: string) => ({ label, common: true });
const ofItems = (label: string, common = true) => ({ label, common, ofItems: true, help: "" });
const NUMBER = { number: { mode: "box", step: "any" } };
const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const STATE = outline("entity_id", "name", "state", "unit", "area", "last_changed", "attributes");
const HEADERS = { selector: TEXT, secret: "value" } as const;

const FLOW = { group: "Flow" };
const LIST = { group: "Data", subject: { label: "List" } };
const CHANNEL = { group: "Messages", subject: { label: "Channel" } };
const DOCUMENTS = {
  group: "Documents",
  subject: literal("Collection"),
  arguments: {
    id: { label: "Document id", help: "" },
    data: { ...shown("Fields"), help: "" },
    where: { label: "Fields that must match", help: "" },
    search: { label: "Words to search for", help: "" },
    increment: { label: "Numbers to add", help: "" },
    scope: { selector: choice({ app: "This app, for good", pipeline: "This run only" }) },
  },
};

export const LOOKS: Record<string, Look> = {
  condition: {
    ...FLOW,
    title: "If / else",
    icon: mdiSourceBranch,
    name: "check",
    words: "switch branch compare test",
    subject: { label: "Condition", test: ["compare", "home", "template"] },
  },
  confirm: {
    ...FLOW,
    title: "Ask a person",
    icon: mdiAccountQuestionOutline,
    name: "ask",
    words: "approval",
    subject: { label: "Question", selector: LONG_TEXT },
    arguments: { notify: { label: "Phones to notify" }, users: { label: "Who may answer" } },
    gives: outline("approved", "user_id"),
  },
  sleep: {
    ...FLOW,
    title: "Wait",
    icon: mdiTimerSand,
    name: "wait",
    words: "delay pause",
    subject: { label: "Duration" },
    blank: { sleep: { minutes: 1 } },
  },
  wait_until: {
    ...FLOW,
    title: "Wait until a time",
    icon: mdiClockOutline,
    name: "until",
    subject: { label: "Time", selector: { time: { no_second: true } } },
  },
  wait_for_state: {
    ...FLOW,
    title: "Wait for a state",
    icon: mdiEyeCheckOutline,
    name: "reached",
    words: "until",
    subject: { label: "Entity" },
    arguments: {
      above: { ...shown("Or above"), selector: NUMBER },
      below: { ...shown("Or below"), selector: NUMBER },
      for: { common: true },
    },
    adapt({ wait_for_state: entity_id, with: given }): Fields {
      if (!entity_id || isTemplate(entity_id)) return { state: { common: true } };
      const { attribute } = mapping(given);
      return {
        state: { common: true, selector: { state: { entity_id, attribute } } },
        attribute: { selector: { attribute: { entity_id } } },
      };
    },
    gives: STATE,
  },
  wait_for_event: {
    ...FLOW,
    title: "Wait for an event",
    icon: mdiBellRingOutline,
    name: "event",
    subject: literal("Event type"),
    arguments: { data: { label: "Data that the event must hold" } },
  },
  get_state: {
    group: "Data",
    title: "Read a state",
    icon: mdiEyeOutline,
    name: "state",
    words: "current entity sensor",
    subject: { label: "Entity" },
    gives: STATE,
  },
  get_states: {
    group: "Data",
    title: "List entities",
    icon: mdiFormatListBulleted,
    name: "entities",
    words: "read states",
    subject: literal("Entities"),
    arguments: { device_class: { common: true, help: "Such as battery." } },
    gives: [STATE],
  },
  http: {
    group: "Data",
    title: "HTTP request",
    icon: mdiWeb,
    name: "request",
    words: "webhook api fetch download",
    subject: { label: "URL", selector: TEXT, secret: "value" },
    arguments: {
      method: { selector: { select: { mode: "dropdown", options: METHODS } }, common: true },
      query: HEADERS,
      headers: HEADERS,
      json: { label: "JSON body", keyed: true },
      body: { label: "Text body", selector: LONG_TEXT },
    },
    gives: outline("status", "headers", "body"),
  },
  parse: {
    group: "Data",
    title: "Parse",
    icon: mdiCodeJson,
    words: "rss atom scrape extract",
    subject: { label: "Text or file" },
    arguments: { header: { default: true } },
    adapt({ with: given }): Fields {
      const common = mapping(given).format === "html";
      return { select: { common }, fields: { common, selector: TEXT } };
    },
  },
  only_new: {
    ...LIST,
    title: "Only new items",
    icon: mdiNewBox,
    name: "new",
    words: "remove duplicates dedupe",
    arguments: { id: ofItems("Field that tells items apart") },
  },
  filter: {
    ...LIST,
    title: "Filter",
    icon: mdiFilterOutline,
    words: "where",
    arguments: { field: ofItems("Field"), is: { common: true }, value: { common: true } },
    blank: { with: { is: "equal" } },
  },
  sort: {
    ...LIST,
    title: "Sort",
    icon: mdiSort,
    words: "limit top",
    arguments: { by: ofItems("By"), descending: { common: true } },
  },
  pick: {
    ...LIST,
    title: "Pick fields",
    icon: mdiTableColumn,
    words: "map select",
    arguments: { fields: ofItems("Fields") },
  },
  join: {
    ...LIST,
    title: "Join into text",
    icon: mdiText,
    name: "text",
    words: "aggregate format",
    arguments: { fields: ofItems("Fields"), group_by: ofItems("Group by") },
  },
  best_period: {
    ...LIST,
    title: "Best period",
    icon: mdiChartTimelineVariant,
    name: "period",
    words: "price",
    arguments: {
      within: { common: true },
      value: ofItems("Field with the value", false),
      time: ofItems("Field with the time", false),
    },
    gives: outline("start", "end", "average"),
  },
  value: { group: "Data", title: "Set a value", icon: mdiVariable, words: "variable template" },
  python: {
    group: "Data",
    title: "Python",
    icon: mdiLanguagePython,
    words: "code function script",
    subject: { ...literal("Code"), selector: LONG_TEXT, help: "It gives its result with return." },
  },
  publish: { ...CHANNEL, title: "Publish a message", icon: mdiSendOutline },
  receive: {
    ...CHANNEL,
    title: "Wait for a message",
    icon: mdiInboxArrowDownOutline,
    name: "message",
  },
  get_document: {
    ...DOCUMENTS,
    title: "Read a document",
    icon: mdiFileDocumentOutline,
    name: "document",
  },
  get_documents: {
    ...DOCUMENTS,
    title: "Find documents",
    icon: mdiFileSearchOutline,
    name: "documents",
  },
  put_document: {
    ...DOCUMENTS,
    title: "Store a document",
    icon: mdiFileDocumentPlusOutline,
    name: "store",
  },
  update_document: {
    ...DOCUMENTS,
    title: "Change a document",
    icon: mdiFileDocumentEditOutline,
    name: "update",
  },
  delete_document: {
    ...DOCUMENTS,
    title: "Delete a document",
    icon: mdiFileDocumentRemoveOutline,
    name: "delete",
  },
  run: { title: "Function or pipeline", icon: mdiFunction, subject: literal("Function") },
  agent: {
    title: "Agent",
    icon: mdiRobotOutline,
    subject: literal("Agent"),
    arguments: { prompt: { selector: LONG_TEXT } },
  },
  action: { title: "Action", icon: mdiHomeLightningBoltOutline, subject: literal("Action") },
};

/** Tools that are no steps, or that differ from the step of their name. */
export const TOOL_LOOKS: Record<string, Look> = {
  states: { title: "Read states", icon: mdiEyeOutline, subject: { label: "Entities" } },
  http: {
    title: "Fetch from the web",
    icon: mdiWeb,
    words: "http request",
    subject: {
      label: "Host",
      help: "Such as api.example.com or *.example.com.",
      selector: { text: { multiple: true } },
    },
    arguments: { headers: HEADERS },
  },
  api: {
    title: "Assist or an MCP server",
    icon: mdiToolboxOutline,
    words: "llm api",
    subject: { label: "API" },
    blank: { api: "assist" },
  },
  camera: {
    title: "Look through a camera",
    icon: mdiCctv,
    words: "picture image",
    subject: {
      label: "Cameras",
      selector: { entity: { multiple: true, filter: { domain: ["camera", "image"] } } },
    },
  },
  files: {
    title: "The app's files",
    icon: mdiFolderOutline,
    subject: { label: "Folder", selector: { text: { multiple: true } } },
    blank: { files: true },
  },
  ask_user: { title: "Ask a question", icon: mdiAccountQuestionOutline, words: "user person" },
  schedule: { title: "Set follow-ups", icon: mdiClockOutline, words: "remind later" },
};
