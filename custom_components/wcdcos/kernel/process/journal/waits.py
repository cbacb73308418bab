"""Jobs that wait for jobs."""

from collections.abc import Iterator
from contextlib import closing
from typing import Literal

from ....user.wcdcos.errors import Invalid, JobFailed
from ....user.wcdcos.values import MIB, Json, dumps
from ...core import rows
from ...core.database import IN_LIST, Row, among
from ...core.request import Seconds, Wait
from ..jobs import failures
from . import records
from .state import JournalState, Request

_FEW = 100


def wait(
    request: Request,
    job_ids: list[str],
    until: Literal["first", "success", "all", "failure"],
    timeout: Seconds | None = None,
) -> Json:
    """Answer `[job_id, result, time]` of the first to end or to succeed, or the states of all.

    Until "failure" is until all have succeeded or one has not, and answers the first results.
    """
    system, process = request.system, request.job
    if not job_ids:
        raise Invalid("There are no jobs to wait for.")
    jobs = request.jobs
    ended = [job for job in jobs if job["finished_at"] is not None]
    failures.note_heard(system, [job["id"] for job in ended if job["state"] == "failed"])
    ended.sort(key=lambda job: (job["finished_at"], job["id"]))
    for job in ended:
        if _decides(until, job["state"]):
            return _outcome(system, job["id"])
    if len(ended) == len(jobs) or any(_breaks_off(until, job["state"]) for job in ended):
        return _when_all_ended(system, job_ids, until)
    assert request.seq is not None
    system.db.run(
        "INSERT OR REPLACE INTO awaits SELECT value, ?, ?, ? FROM json_each(?)",
        (
            process.job,
            request.seq,
            until,
            dumps([it["id"] for it in jobs if it["finished_at"] is None]),
        ),
    )
    if foreign := [(job["id"], process.job) for job in jobs if job["pipeline"] != process.pipeline]:
        system.db.run_each("INSERT OR IGNORE INTO links VALUES (?, ?, 'ref', 1)", foreign)
    system.new_waits.setdefault(process.job, []).append(request.seq)
    return Wait(job_ids, timeout, records.JOBS_TOPIC)


def results(request: Request, job_ids: list[str]) -> list[Json]:
    """The results of as many of these jobs, from the first on, as fit in one answer."""
    return _results(request.system, [rows.number_of(id) for id in job_ids], only_succeeded=False)


def _results(system: JournalState, jobs: list[int], only_succeeded: bool) -> list[Json]:
    sql = "SELECT state, result FROM json_each(?) LEFT JOIN jobs ON jobs.id = value"
    texts, size = [], 0
    with closing(system.db.run(sql, (dumps(jobs),))) as cursor:
        for state, text in cursor:
            if size > MIB or (only_succeeded and state != "succeeded"):
                break
            texts.append(text or "null")
            size += len(texts[-1])
    found: list[Json] = rows.parsed(f"[{','.join(texts)}]")
    return found


def tell_waiters(system: JournalState, ended: list[int]) -> set[int]:
    """Answer the waits that these jobs decide. Give the jobs that were awaited."""
    db = system.db
    is_listed, listed = among(ended)
    found = db.rows(
        "SELECT target, job, seq, until, jobs.state FROM awaits JOIN jobs ON jobs.id = target"
        f" WHERE target {is_listed} ORDER BY target",
        (listed,),
    )
    if not found:
        return set()
    db.run(f"DELETE FROM awaits WHERE target {is_listed}", (listed,))
    failures.note_heard(system, [row["target"] for row in found if row["state"] == "failed"])
    records.answer_all(system, _decided(system, found))
    return {row["target"] for row in found}


def _decided(system: JournalState, awaits: list[Row]) -> Iterator[tuple[int, int, Json]]:
    db = system.db
    undecided, broken_off = {}, set()
    for target, job, seq, until, state in awaits:
        if _decides(until, state):
            yield job, seq, _outcome(system, target)
        else:
            undecided[job, seq] = until
            if _breaks_off(until, state):
                broken_off.add((job, seq))
    for (job, seq), until in undecided.items():
        left = db.column("SELECT 1 FROM awaits WHERE job = ? AND seq = ? LIMIT ?", (job, seq, _FEW))
        if until == "success" and 0 < len(left) < _FEW:
            # The job that failed may have been its only way out of a cycle.
            system.new_waits.setdefault(job, []).append(seq)
        elif not left or (job, seq) in broken_off:
            state = db.value("SELECT wait FROM records WHERE job = ? AND seq = ?", (job, seq))
            if state is not None:
                yield job, seq, _when_all_ended(system, rows.parsed(state), until)


def _decides(until: str, state: str) -> bool:
    return until == "first" or (until == "success" and state == "succeeded")


def _breaks_off(until: str, state: str) -> bool:
    return until == "failure" and state != "succeeded"


def _outcome(system: JournalState, number: int) -> Json:
    [job] = system.db.rows(
        "SELECT id, app, function, state, result, error, finished_at FROM jobs WHERE id = ?",
        (number,),
    )
    if job["state"] == "succeeded":
        return [rows.job_id(number), rows.parsed(job["result"]), job["finished_at"]]
    return _failure(job)


def _failure(job: Row) -> JobFailed:
    error, id = rows.parsed(job["error"]), rows.job_id(job["id"])
    what = "failed" if job["state"] == "failed" else "was cancelled"
    message = f"{rows.name_of(job)} ({id}) {what}: {error['message']}"
    return JobFailed(message, code=error["code"], job_id=id, state=job["state"])


def _when_all_ended(system: JournalState, job_ids: list[str], until: str) -> Json:
    numbers = [rows.number_of(id) for id in job_ids]
    if until == "success":
        return _outcome(system, numbers[0])
    if until == "failure":
        return _results(system, numbers, only_succeeded=True)
    found = system.db.rows(f"SELECT id, state FROM jobs WHERE id {IN_LIST}", (dumps(numbers),))
    states = {row["id"]: row["state"] for row in found}
    return [states.get(number) for number in numbers]
