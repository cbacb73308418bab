import { ALL } from "../../jobs/states";
import type { Counts, GraphNode, InspectedJob } from "../../jobs/types";
import { call } from "../../shared/api";
import type { Hass } from "../../shared/hass";

export interface StepRun {
  counts: Counts;
  /** The step's job. Of a `for_each`, one that failed, or else the first. */
  job: InspectedJob;
}

export interface Run {
  job: InspectedJob;
  /** By name. A step that was skipped, or has not been reached, is missing. */
  steps: Map<string, StepRun>;
}

/** Why a step failed before it had a job, as it does when a template cannot be rendered. */
export function failureBeforeJob(run: Run | undefined, name: string): string | undefined {
  const [message, start] = [run?.job.error?.message, `The step "${name}" failed: `];
  return message?.startsWith(start) && !run?.steps.has(name)
    ? message.slice(start.length)
    : undefined;
}

async function sampleOf(hass: Hass, pipeline_id: string, nodes: GraphNode[]): Promise<string> {
  const node = nodes.find((it) => it.counts.failed) ?? (nodes[0] as GraphNode);
  if (!node.counts.failed || node.id === node.job_id) return node.job_id;
  const { jobs } = await call(hass, "jobs.browse", {
    pipeline_id,
    group: node.id,
    states: ["failed"],
    limit: 1,
  });
  return jobs[0]?.job_id ?? node.job_id;
}

/** A run as it stands. What has not changed since `before` is not fetched again. */
export async function loadRun(hass: Hass, job_id: string, before?: Run): Promise<Run> {
  const known = before?.job.job_id === job_id ? before : undefined;
  if (known?.job.state === "succeeded") return known;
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
    const sample = await sampleOf(hass, graph.pipeline_id, own);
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
