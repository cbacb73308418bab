import { ALL } from "../../jobs/states";
import type { Counts, GraphNode, InspectedJob } from "../../jobs/types";
import { call } from "../../shared/api";
import type { Hass } from "../../shared/hass";

export interface StepRun {
  counts: Counts;
  /** The step's job. Of a `for_each`, one that failed, or else the first. Of rounds, the last. */
  job: InspectedJob;
}

export interface Run {
  job: InspectedJob;
  /** By name. A step that was skipped, or has not been reached, is missing. */
  steps: Map<string, StepRun>;
}

/** What the kernel attaches to a run of one step. */
function onlyOf(job: InspectedJob): { step: string; runs: string[] } | undefined {
  return job.arguments._only as ReturnType<typeof onlyOf>;
}

/** The runs that a run's steps have their results from, oldest first. */
export function sourcesOf(run: Run | undefined): string[] {
  const ids = new Set([...(run?.steps.values() ?? [])].flatMap((it) => it.job.parent_id ?? []));
  return [...ids].sort((one, other) => Number(one.slice(1)) - Number(other.slice(1)));
}

/** Why a step failed although no job of it did, as with a bad template or too many rounds. */
export function failureBeforeJob(run: Run | undefined, name: string): string | undefined {
  const [message, start] = [run?.job.error?.message, `The step "${name}" failed: `];
  return message?.startsWith(start) && !run?.steps.get(name)?.counts.failed
    ? message.slice(start.length)
    : undefined;
}

async function sampleOf(
  hass: Hass,
  pipeline_id: string,
  nodes: GraphNode[],
  isLast: boolean,
): Promise<string> {
  const node = nodes.find((it) => it.counts.failed) ?? (nodes.at(isLast ? -1 : 0) as GraphNode);
  if (!(node.counts.failed || isLast) || node.id === node.job_id) return node.job_id;
  const { jobs } = await call(hass, "jobs.browse", {
    pipeline_id,
    group: node.id,
    states: node.counts.failed ? ["failed"] : undefined,
    limit: 1,
  });
  return jobs[0]?.job_id ?? node.job_id;
}

/**
 * A run as it stands. A run of one step shows the others as they were in the runs before it.
 * What has not changed since `before` is not fetched again.
 */
export async function loadRun(
  hass: Hass,
  job_id: string,
  repeated: string[],
  before?: Run,
): Promise<Run> {
  if (before?.job.job_id === job_id && before.job.state === "succeeded") return before;
  const run = await loadOwnSteps(hass, job_id, repeated, before);
  const { step = "", runs = [] } = onlyOf(run.job) ?? {};
  // An earlier run may have been pruned.
  const earlier = await Promise.allSettled(
    runs.map((it) => loadOwnSteps(hass, it, repeated, before)),
  );
  const others = earlier.flatMap((it) => (it.status === "fulfilled" ? [...it.value.steps] : []));
  return { ...run, steps: new Map([...others.filter(([name]) => name !== step), ...run.steps]) };
}

async function loadOwnSteps(
  hass: Hass,
  job_id: string,
  repeated: string[],
  known?: Run,
): Promise<Run> {
  // In this order, so that a run that has ended never shows a step as it was before the end.
  const job = await call(hass, "jobs.inspect", { job_id });
  const graph = await call(hass, "jobs.graph", { job_id });
  const children = new Set(
    graph.edges
      .filter((it) => it.kind === "child" && it.from === graph.node_of_job)
      .map((it) => it.to),
  );
  const nodes = graph.nodes.filter((it) => children.has(it.id));
  const step = async (name: string): Promise<[string, StepRun]> => {
    const own = nodes.filter((it) => it.label === name);
    const counts = Object.fromEntries(
      ALL.map((state) => [state, own.reduce((sum, it) => sum + (it.counts[state] ?? 0), 0)]),
    );
    const sample = await sampleOf(hass, graph.pipeline_id, own, repeated.includes(name));
    const old = known?.steps.get(name)?.job;
    const isCurrent = old?.job_id === sample && old.state === "succeeded";
    return [
      name,
      { counts, job: isCurrent ? old : await call(hass, "jobs.inspect", { job_id: sample }) },
    ];
  };
  const names = new Set(nodes.flatMap((it) => it.label ?? []));
  return { job, steps: new Map(await Promise.all([...names].map(step))) };
}
