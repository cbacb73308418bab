"""Ends jobs, and passes the news on to those that depend on them or wait for them."""

from dataclasses import dataclass
from typing import NamedTuple

from ....user.wcdcos.values import Json, dumps
from ...core import rows
from ...core.database import IN_LIST, Row, among
from ...core.times import next_hour
from ..jobs import states
from ..jobs.states import State
from ..journal import records, waits
from . import queues
from .state import SchedulerState

KEEP_SECONDS = 7 * 86_400


class Ending(NamedTuple):
    job: int
    state: State
    result: str | None = None
    error: dict[str, Json] | None = None
    cause: int | None = None
    """The job that it was to run after."""


@dataclass(slots=True)
class Finished:
    """A job's end, as listeners hear of it."""

    job_id: str
    function: str
    state: str
    result: str | None
    """As JSON. Like the error's message, it is only for those who may read the job."""
    error: dict[str, Json] | None
    caller: str
    parent_id: str | None
    pipeline_id: str
    key: str | None
    label: str | None
    context: str | None
    awaited: bool
    """Whether a job or a caller was waiting for it, or depends on it."""

    @property
    def error_code(self) -> str | None:
        return self.error["code"] if self.error else None

    def outcome(self) -> dict[str, Json]:
        return {"state": self.state, "result": rows.parsed(self.result), "error": self.error}


def failure(job: int, code: str, message: str, state: State = "failed", **more: Json) -> Ending:
    return Ending(job, state, None, {"code": code, "message": message} | more)


def end(system: SchedulerState, endings: list[Ending]) -> None:
    """One transaction covers all of it, so no crash can leave a dependent blocked for ever."""
    while endings:
        endings = _end_these(system, {ending.job: ending for ending in endings})


def _end_these(system: SchedulerState, endings: dict[int, Ending]) -> list[Ending]:
    db = system.db
    is_listed, listed = among(list(endings))
    jobs = db.rows(
        "SELECT id, app, function, caller, parent, pipeline, key, label, context, queue, held,"
        f" holding, started_at, version, batch FROM jobs WHERE id {is_listed}"
        " AND finished_at IS NULL",
        (listed,),
    )
    if not jobs:
        return []
    ended = [endings[job["id"]] for job in jobs]
    _store(system, ended)
    for job in jobs:
        if job["holding"]:
            system.lanes[job["app"], job["function"]] = None
        if job["queue"] and not job["held"]:
            queues.note_end(system, job["queue"], ran=job["started_at"] is not None)

    for app in {job["app"] for job in jobs if job["version"]}:
        system.versions_changed = True
        states.stir(system, app)

    succeeded = [ending.job for ending in ended if ending.state == "succeeded"]
    others = [ending.job for ending in ended if ending.state != "succeeded"]
    if succeeded:
        records.drop_all(system, succeeded)
    if others:
        records.drop_open(system, others)
    for hook in system.on_ended:
        hook(list(endings))
    awaited = waits.tell_waiters(system, [ending.job for ending in ended])
    _meet_links(system, succeeded, "")
    _meet_links(system, others, "AND kind = 'ended'")
    doomed = dependents_of(system, others) if others else []
    awaited.update(it.cause for it in (*ended, *doomed) if it.cause)
    system.emit("finished", [_finished(job, endings[job["id"]], awaited) for job in jobs])
    if in_batches := [job for job in jobs if job["batch"]]:
        for follow in system.on_batch_ended:
            follow(in_batches)
    return doomed


def _store(system: SchedulerState, endings: list[Ending]) -> None:
    prune_at = next_hour(system.steady + KEEP_SECONDS)
    by_state: dict[State, dict[int, str | None]] = {}
    for job, state, result, error, _ in endings:
        by_state.setdefault(state, {})[job] = dumps(error) if error else result
    for state, outcomes in by_state.items():
        states.end(system, outcomes, state, prune_at)
    system.wake_at(system.on_the_clock(prune_at))


def _meet_links(system: SchedulerState, targets: list[int], condition: str) -> None:
    if targets:
        is_listed, listed = among(targets)
        sql = f"UPDATE links SET met = 1 WHERE target {is_listed} AND +met = 0 {condition}"
        if met := system.db.column(f"{sql} RETURNING job", (listed,)):
            states.unblock(system, list(set(met)))


def dependents_of(system: SchedulerState, failed: list[int]) -> list[Ending]:
    """The jobs that were to run after these, or after one of those in turn."""
    doomed: dict[int, Ending] = {}
    while failed:
        found = system.db.rows(
            "SELECT links.job, cause.id, cause.app, cause.function, cause.state FROM links"
            " JOIN jobs AS cause ON cause.id = links.target JOIN jobs ON jobs.id = links.job"
            f" WHERE links.target {IN_LIST} AND links.kind = 'after' AND +jobs.state = 'blocked'",
            (dumps(failed),),
        )
        more = {row["job"]: _after(row["job"], row) for row in found if row["job"] not in doomed}
        doomed |= more
        failed = list(more)
    return list(doomed.values())


def _after(job: int, cause: Row) -> Ending:
    id = rows.job_id(cause["id"])
    what = "was cancelled" if cause["state"] == "cancelled" else "failed"
    message = f"It was to run after {rows.name_of(cause)} ({id}), which {what}."
    return failure(job, "dependency_failed", message, causes=[id])._replace(cause=cause["id"])


def _finished(job: Row, ending: Ending, awaited: set[int]) -> Finished:
    return Finished(
        rows.job_id(ending.job),
        rows.name_of(job),
        ending.state,
        ending.result,
        ending.error,
        job["caller"],
        rows.job_id(job["parent"]),
        f"p{job['pipeline']}",
        job["key"] and job["key"].partition("/")[2],
        job["label"],
        job["context"],
        ending.job in awaited,
    )
