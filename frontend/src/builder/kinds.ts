import {
  mdiAccountQuestionOutline,
  mdiBellRingOutline,
  mdiEyeOutline,
  mdiFileDocumentEditOutline,
  mdiFileDocumentOutline,
  mdiFileDocumentPlusOutline,
  mdiFileDocumentRemoveOutline,
  mdiFileSearchOutline,
  mdiFunction,
  mdiHomeLightningBoltOutline,
  mdiInboxArrowDownOutline,
  mdiRobotOutline,
  mdiSendOutline,
  mdiTimerSand,
  mdiVariable,
  mdiWeb,
} from "@mdi/js";
import { choice, count, DURATION, type Field, LONG_TEXT, TEXT, TEXTS } from "./forms/fields";
import type { Mapping } from "./yaml/values";

/** What a step or a tool can do, as the builder presents it. */
export interface Kind {
  title: string;
  about: string;
  icon: string;
  /** What a new step is called. */
  name: string;
  /** The value of the kind's own key. */
  subject: Omit<Field, "path">;
  /** What goes under `with`. */
  arguments?: Field[];
  /** The fields of its result, where they are always the same. */
  gives?: string[];
  only?: "step" | "tool";
}

const literal = (label: string) => ({ label, selector: TEXT, literal: true });
const CHANNEL = { label: "Channel", selector: TEXT };
const ID: Field = { path: ["id"], label: "Document id", selector: TEXT, required: true };
const DATA: Field = { path: ["data"], label: "Fields", keyed: true, common: true };
const SCOPE: Field = {
  path: ["scope"],
  label: "Scope",
  selector: choice({ app: "This app, for good", pipeline: "This run only" }),
};
const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];

export const KINDS: Record<string, Kind> = {
  run: {
    title: "Function or pipeline",
    about: "Run an app's export.",
    icon: mdiFunction,
    name: "run",
    subject: literal("Function"),
  },
  agent: {
    title: "Agent",
    about: "Give an agent a task.",
    icon: mdiRobotOutline,
    name: "agent",
    subject: literal("Agent"),
    arguments: [{ path: ["prompt"], label: "Prompt", selector: LONG_TEXT, required: true }],
  },
  action: {
    title: "Action",
    about: "Call a Home Assistant action.",
    icon: mdiHomeLightningBoltOutline,
    name: "action",
    subject: literal("Action"),
  },
  value: {
    title: "Set a value",
    about: "Work something out for later steps.",
    icon: mdiVariable,
    name: "value",
    subject: { label: "Value" },
    only: "step",
  },
  confirm: {
    title: "Ask a person",
    about: "Go on only after a yes.",
    icon: mdiAccountQuestionOutline,
    name: "ask",
    subject: { label: "Question", selector: LONG_TEXT },
    arguments: [
      { path: ["title"], label: "Title", selector: TEXT },
      { path: ["notify"], label: "Phones to notify", selector: TEXTS },
      { path: ["users"], label: "Who may answer", selector: TEXTS },
    ],
    gives: ["approved", "user_id"],
    only: "step",
  },
  sleep: {
    title: "Wait",
    about: "Sleep for a time, across restarts.",
    icon: mdiTimerSand,
    name: "wait",
    subject: { label: "Duration", selector: DURATION },
    only: "step",
  },
  wait_for_event: {
    title: "Wait for an event",
    about: "From Home Assistant's event bus.",
    icon: mdiBellRingOutline,
    name: "event",
    subject: literal("Event type"),
    arguments: [{ path: ["data"], label: "Data that the event must hold", keyed: true }],
    only: "step",
  },
  http: {
    title: "HTTP request",
    about: "Call a webhook or any API.",
    icon: mdiWeb,
    name: "request",
    subject: { label: "URL", selector: TEXT },
    arguments: [
      {
        path: ["method"],
        label: "Method",
        selector: { select: { mode: "dropdown", options: METHODS } },
        common: true,
      },
      { path: ["query"], label: "Query", selector: TEXT, keyed: true },
      {
        path: ["headers"],
        label: "Headers",
        help: "For a secret, edit the value as YAML: {secret: its_name}.",
        selector: TEXT,
        keyed: true,
      },
      { path: ["json"], label: "JSON body", keyed: true },
      { path: ["body"], label: "Text body", selector: LONG_TEXT },
    ],
    gives: ["status", "headers", "body"],
    only: "step",
  },
  states: {
    title: "Read states",
    about: "Of the entities that you choose.",
    icon: mdiEyeOutline,
    name: "states",
    subject: { label: "Entities", selector: { entity: { multiple: true } } },
    only: "tool",
  },
  publish: {
    title: "Publish a message",
    about: "For other apps and automations.",
    icon: mdiSendOutline,
    name: "publish",
    subject: CHANNEL,
    arguments: [{ path: ["message"], label: "Message", required: true }],
  },
  receive: {
    title: "Wait for a message",
    about: "From another app or an automation.",
    icon: mdiInboxArrowDownOutline,
    name: "message",
    subject: CHANNEL,
  },
  get_document: {
    title: "Read a document",
    about: "By its id.",
    icon: mdiFileDocumentOutline,
    name: "document",
    subject: literal("Collection"),
    arguments: [ID, SCOPE],
  },
  get_documents: {
    title: "Find documents",
    about: "By their fields or words.",
    icon: mdiFileSearchOutline,
    name: "documents",
    subject: literal("Collection"),
    arguments: [
      { path: ["where"], label: "Fields that must match", keyed: true },
      { path: ["search"], label: "Words to search for", selector: TEXT },
      {
        path: ["order_by"],
        label: "Order by",
        help: "With - before it, descending.",
        selector: TEXT,
      },
      { path: ["limit"], label: "Limit", selector: count(1) },
      SCOPE,
    ],
  },
  put_document: {
    title: "Store a document",
    about: "Add one, or replace it whole.",
    icon: mdiFileDocumentPlusOutline,
    name: "store",
    subject: literal("Collection"),
    arguments: [ID, { ...DATA, required: true }, SCOPE],
  },
  update_document: {
    title: "Change a document",
    about: "Set fields, or add to numbers.",
    icon: mdiFileDocumentEditOutline,
    name: "update",
    subject: literal("Collection"),
    arguments: [ID, DATA, { path: ["increment"], label: "Numbers to add", keyed: true }, SCOPE],
  },
  delete_document: {
    title: "Delete a document",
    about: "By its id.",
    icon: mdiFileDocumentRemoveOutline,
    name: "delete",
    subject: literal("Collection"),
    arguments: [ID, SCOPE],
  },
};

/** The key that says what a step or tool does. A tool's `confirm` is an option, not a kind. */
export function kindKey(written: Mapping, role: "step" | "tool"): string | undefined {
  return Object.keys(written).find(
    (key) => Object.hasOwn(KINDS, key) && (KINDS[key]?.only ?? role) === role,
  );
}
