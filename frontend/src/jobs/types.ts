export type State =
  "blocked" | "scheduled" | "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
export type Counts = Partial<Record<State, number>>;

export interface Reason {
  kind: string;
  job_id?: string;
  name?: string;
  until?: string | null;
  cause?: string;
  /** The automation or script whose step it is. */
  source?: string;
}

/** What a run does next: `at` a time, or with a limit `until` which it waits. */
export interface Outlook {
  text: string;
  at?: string | null;
  until?: string | null;
}

export interface Step {
  text: string;
  alias: string | null;
  status: "done" | "now" | "next" | "reached" | null;
  blocks: Step[][];
  parallel: boolean;
}

export interface Span {
  started_at: string;
  finished_at: string | null;
  outcome?: string | null;
}

interface Named {
  job_id: string;
  function: string;
  label: string | null;
  progress: { done: number; total: number } | null;
}

interface Common extends Named {
  state: State;
  key: string | null;
  attempts: number;
  created_at: string;
  started_at: string | null;
  finished_at: string | null;
}

export interface JobSummary extends Common {
  /** The start of its arguments as JSON. */
  arguments: string;
  error: string | null;
  waiting_for: Reason[];
  outlook?: Outlook[];
  may_change: boolean;
  on_old_version: boolean;
}

export interface Job extends Common {
  result: unknown;
  error: { code: string; message: string } | null;
  after: string[];
  parent_id: string | null;
  pipeline_id: string;
  caller: string;
  queue: string | null;
  /** Says so if it does not run the newest version of its app, and why. */
  old_version: string | null;
  due_at: string | null;
  expires_at: string | null;
}

export interface InspectedJob extends Job {
  arguments: Record<string, unknown>;
  traceback: string | null;
  waiting_for: Reason[];
  outlook?: Outlook[];
  steps?: Step[];
  source?: { name: string; url: string } | null;
  processes: (Span & { number: number; log: { at: string; level: string; message: string }[] })[];
}

/** One job, or a fan-out of which `job_id` is the first. */
export interface GraphNode extends Named {
  id: string;
  depth: number;
  counts: Counts;
  spans: Span[];
}

export interface Graph {
  pipeline_id: string;
  nodes: GraphNode[];
  edges: { from: string; to: string; kind: "child" | "after" }[];
  node_of_job: string;
  may_change: boolean;
  on_old_version: boolean;
}

export interface Filter {
  states?: State[];
  search?: string;
  pipeline_id?: string;
  group?: string;
}

export type Change = "retry" | "cancel";
type Position = { after: number; began: number };
type One = { job_id: string };

export interface BulkPage {
  changed: number;
  refused: number;
  reason: string | null;
  next: Position | null;
}

declare module "../shared/api" {
  interface Syscalls {
    "jobs.inspect": [One, InspectedJob];
    "jobs.graph": [One, Graph];
    "jobs.cancel": [One, { cancelled: number }];
    "jobs.retry": [One, { retried: number }];
    "jobs.list": [
      {
        state?: State | State[];
        function?: string;
        app?: string;
        pipeline_id?: string;
        parent_id?: string;
        limit?: number;
        cursor?: string;
      },
      { jobs: Job[]; total: number; cursor: string | null },
    ];
    "jobs.browse": [
      Filter & { roots?: boolean; put_away?: boolean; limit?: number; cursor?: string },
      { jobs: JobSummary[]; counts: Counts; put_away: number; cursor: string | null },
    ];
    "jobs.bulk": [
      Filter & Partial<Position> & { action: Change | "dismiss"; job_ids?: string[] },
      BulkPage,
    ];
  }
}
