"""Runs the jobs of a batch function together.

A batch is an ordinary job of its own, `<function>:batch`, whose arguments are those of its members.
So it has the record, and crashes, waits, retries and edits treat it as any other. Its members only
stand as running until it says how each has ended. A job's `batch` is the one that it was given to,
and a batch's is itself.
"""

import json
from dataclasses import replace
from typing import Any

from ....user.wcdcos.abi import BATCH_SUFFIX
from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.values import MAX_VALUE, Json, dumps
from ...core import rows
from ...core.app import App
from ...core.database import IN_LIST, Row
from ...core.request import Request
from ..jobs import columns, failures, states
from ..jobs.executions import Execution, Worker
from ..scheduler import cancel, endings, queues, retry
from ..scheduler.endings import Ending
from . import outcomes, starting
from .state import WorkersState

# Without `concurrency`. More would only take memory, and be smaller.
_AT_ONCE = 4
_ABANDONED = "batch_abandoned"
# A batch has one `ctx`, and so one caller and one set of rights.
_ALIKE = "caller, origin, grants, from_script, retries, timeout"
_COPIED = f"app, {_ALIKE}, context, priority, since, version, tried, stays"
_INSERT = f"""
INSERT INTO jobs (id, pipeline, batch, function, state, depth, place, held, created_at, arguments,
    {_COPIED})
SELECT ?1, ?1, ?1, function || '{BATCH_SUFFIX}', 'queued', 0, place, 0, ?2, ?3, {_COPIED}
FROM jobs WHERE id = ?4
"""


def room(system: WorkersState, app: App, function: str, worker: Worker | None) -> int:
    """How many more batches of it may start."""
    name = function + BATCH_SUFFIX
    if (limit := app.functions[function]["concurrency"]) is None:
        return max(_AT_ONCE - len(worker.running.get(name, ()) if worker else ()), 0)
    sql = "SELECT count(*) FROM jobs WHERE holding = 1 AND app = ? AND function IN (?, ?)"
    return max(int(limit - system.db.value(sql, (app.name, function, name))), 0)


def gather(system: WorkersState, worker: Worker, function: str, ready: list[Row]) -> list[Row]:
    """Put ready jobs into batches, and give the jobs that the worker is to run."""
    app = worker.app
    most, size = room(system, app, function, worker), app.functions[function]["batch"]
    # Those began by themselves, before an edit made it a batch function, and keep their records.
    to_run = [job for job in ready if job["executions"]][:most]
    groups: dict[tuple[Json, ...], list[Row]] = {}
    sql = f"SELECT {_ALIKE}, id, batch, batch_result FROM jobs WHERE id {IN_LIST}"
    found = {it["id"]: it for it in system.db.rows(sql, (dumps([job["id"] for job in ready]),))}
    returning = _go_back(system, [it for it in found.values() if it["batch"]])
    for job in ready:
        if not job["executions"] and job["id"] not in returning:
            groups.setdefault(found[job["id"]][:-3], []).append(job)
    waiting = list(groups.values())
    while waiting and len(to_run) < most:
        members = _first_that_fit(waiting[0], size)
        del waiting[0][: len(members)]
        waiting = list(filter(None, waiting))
        to_run.append(_make(system, members))
    worker.behind.add(function)
    if returning:
        system.lanes[app.name, function] = None
        system.wake_at(system.now)
    return to_run


def _first_that_fit(jobs: list[Row], most: int) -> list[Row]:
    size = 0
    for count, job in enumerate(jobs):
        size += len(job["arguments"])
        if count == most or (count and size > MAX_VALUE):
            return jobs[:count]
    return jobs[:]


def _make(system: WorkersState, members: list[Row]) -> Row:
    system.last_job += 1
    number, ids = system.last_job, [job["id"] for job in members]
    arguments = f'{{"jobs":{dumps(ids)},"calls":[{",".join(it["arguments"] for it in members)}]}}'
    system.db.run(_INSERT, (number, system.now, arguments, ids[0]))
    states.join_batch(system, ids, number)
    for job in members:
        if job["queue"] and job["started_at"] is None:
            queues.note_start(system, job["queue"])
    return system.db.rows(f"SELECT {starting.COLUMNS} FROM jobs WHERE id = ?", (number,))[0]


def _go_back(system: WorkersState, jobs: list[Row]) -> set[int]:
    """After a restart or a retry, nothing that a job's batch did is done again. Give those jobs."""
    done = [Ending(it["id"], "succeeded", it["batch_result"]) for it in jobs if it["batch_result"]]
    endings.end(system, done)
    returning = {ending.job for ending in done}
    by_batch: dict[int, list[int]] = {}
    for job in jobs:
        if not job["batch_result"]:
            by_batch.setdefault(job["batch"], []).append(job["id"])
    for batch, members in by_batch.items():
        state = system.db.value("SELECT state FROM jobs WHERE id = ?", (batch,))
        has_acted = "SELECT 1 FROM records WHERE job = ? AND effect LIMIT 1"
        if state in states.ENDED_BADLY and system.db.value(has_acted, (batch,)):
            retry.revive(system, [batch])
        elif state not in states.UNFINISHED:
            continue
        states.join_batch(system, members, batch)
        returning.update(members)
    return returning


def _members(system: WorkersState, batch: int) -> list[Row]:
    return system.db.rows(
        "SELECT id, state FROM jobs WHERE batch = ?1 AND NOT executions AND id IN"
        " (SELECT value FROM json_each((SELECT arguments FROM jobs WHERE id = ?1), '$.jobs'))",
        (batch,),
    )


def finish(
    request: Request[WorkersState], results: dict[str, Any], errors: dict[str, dict[str, Any]]
) -> None:
    """End jobs of the asking batch, each by its number with its result or its failure."""
    system, batch = request.system, request.job
    assert isinstance(batch, Execution)
    members = {it["id"]: it["state"] for it in _members(system, batch.job)}
    members = {job: it for job, it in members.items() if str(job) in results or str(job) in errors}
    # They failed with the batch, which has been retried since.
    retry.revive(system, [job for job, state in members.items() if state == "failed"])
    succeeded = []
    for job, state in members.items():
        if str(job) in errors:
            error, retryable = outcomes.read_failure(system, batch, errors[str(job)])
        else:
            try:
                text = outcomes.result_text(batch, results[str(job)])
            except Invalid as refusal:
                error, retryable = {"code": refusal.code, "message": refusal.message}, False
            else:
                if state == "cancelled":
                    columns.keep_batch_result(system, job, text)
                else:
                    succeeded.append(Ending(job, "succeeded", text))
                continue
        columns.leave_batch(system, [job])
        if state != "cancelled":
            outcomes.after_failure(system, replace(batch, job=job), error, retryable)
    endings.end(system, succeeded)


def follow_endings(system: WorkersState, ended: list[Row]) -> None:
    """A batch takes its members along, and ends when all of them have been cancelled."""
    for batch in dict.fromkeys(job["batch"] for job in ended):
        job = system.db.row(f"SELECT {rows.HEAD}, error FROM jobs WHERE id = ?", (batch,))
        members = _members(system, batch)
        left = [it["id"] for it in members if it["state"] in states.UNFINISHED]
        if any(it["id"] == batch for it in ended) and job:
            _end_members(system, job, left)
        elif members and all(it["state"] == "cancelled" for it in members):
            cancel.cancel_tree(system, batch, _ABANDONED, "All of its jobs were cancelled.")


def _end_members(system: WorkersState, batch: Row, members: list[int]) -> None:
    system.lanes[batch["app"], batch["function"].removesuffix(BATCH_SUFFIX)] = None
    error = json.loads(batch["error"] or "null")
    if batch["state"] == "succeeded":
        # It never runs again, and its members have their own.
        sql = "UPDATE jobs SET arguments = json_remove(arguments, '$.calls') WHERE id = ?"
        system.db.run(sql, (batch["id"],))
    if error is None or error["code"] == _ABANDONED:
        # They were retried while it was ending.
        states.requeue(system, members)
        return
    if members:
        failures.note_heard(system, [batch["id"]])
    error = {name: error[name] for name in ("code", "message", "traceback") if name in error}
    endings.end(system, [Ending(job, batch["state"], None, error) for job in members])
