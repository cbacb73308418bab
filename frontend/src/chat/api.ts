import type { Approval } from "../jobs/approvals";
import { command } from "../shared/api";
import type { Hass } from "../shared/hass";

export interface Agent {
  /** As `app.name`. */
  agent: string;
  title: string;
  description: string;
}

/** What names a conversation of the user's. */
export interface Address {
  agent: string;
  conversation_id: string;
}

export interface Summary extends Address {
  title: string;
  /** The agent's title. */
  with: string;
  at: string;
}

export interface Message {
  id: string;
  job_id: string;
  entry: string;
  type: string;
  at: string;
  text: string;
  prompt?: unknown;
  attachments?: string[];
  follow_up?: boolean;
  tool?: string;
  arguments?: unknown;
  /** The `entry` of the call that an approval or a result belongs to. */
  call?: string;
  approved?: boolean;
  result?: unknown;
  error?: { message: string };
  answer?: unknown;
  reply?: unknown;
}

/** A run that has left neither an answer nor a failure. */
export interface Run {
  job_id: string;
  state: string;
  error: { message: string } | null;
  prompt: string;
  follow_up: boolean;
  created_at: string;
  due_at: string | null;
  finished_at: string | null;
  /** It waits for a person's answer. */
  is_held: boolean;
  /** Its app does not load. */
  is_stuck: boolean;
}

export interface Thread {
  messages: Message[];
  has_earlier: boolean;
  runs: Run[];
  approvals: (Approval & { run: string })[];
}

interface Commands {
  list: [object, { agents: Agent[]; conversations: Summary[] }];
  get: [Address & { limit: number; sent: string[] }, Thread];
  send: [Address & { text: string; files: string[] }, { job_id: string }];
  stop: [Address & { job_id: string }, unknown];
  delete: [Address, unknown];
}

export function chat<Name extends keyof Commands>(
  hass: Hass,
  name: Name,
  fields: Commands[Name][0],
): Promise<Commands[Name][1]> {
  return command(hass, `wcdcos/chat/${name}`, fields);
}
