"""Runs a failed or cancelled job again, on request."""

from ....user.wcdcos.abi import BATCH_SUFFIX, DEFINITION_SEQ
from ....user.wcdcos.errors import Conflict
from ....user.wcdcos.values import Json, dumps
from ...core import rows
from ...core.database import IN_LIST, Row
from ...security.checks import may_touch, require_run
from ..jobs import columns, failures, states
from ..jobs.states import ENDED_BADLY
from ..journal import records
from . import admission, cancel, held
from .state import Request, SchedulerState


def retry(request: Request, job_id: str) -> Json:
    """Revive a job, the failed jobs that made it fail, and those that failed because of them."""
    system = request.system
    job = rows.load(system, job_id)
    request.subject, request.scope = job["id"], f"app:{job['app']}"
    if job["state"] == "blocked" and held.release(system, [job["id"]]):
        return {"retried": 1}
    if job["state"] not in ENDED_BADLY:
        raise Conflict(
            f'Only a failed or cancelled job can be retried, and {job_id} is "{job["state"]}".'
        )
    # A step is made anew from the fixed definition, which only its run can do.
    parent = job["parent"] and rows.load(system, rows.job_id(job["parent"]))
    if parent and _restarts(system, parent) and may_touch(request.who, "jobs.cancel", parent):
        job = parent
    elif not (request.process and request.process.job == job["parent"]):
        _refuse_if_replaced(system, job)
    app = system.apps.get(job["app"])
    if app and job["caller"] == request.who.name and job["function"] in app.functions:
        require_run(request.who, app, job["function"].removesuffix(BATCH_SUFFIX))

    chosen = {job["id"]: job}
    queue = [job]
    for each in queue:
        for other in _behind(system, each):
            own = other["pipeline"] == job["pipeline"] and other["depth"] > job["depth"]
            if other["id"] not in chosen and (own or may_touch(request.who, "jobs.cancel", other)):
                chosen[other["id"]] = other
                queue.append(other)
    keys: set[str] = set()
    for each in queue:
        if not _claim_key(system, each["key"], keys):
            raise Conflict(
                f"A newer job has the key of {rows.job_id(each['id'])}. Cancel it first."
            )
        _forget_cancelled_children(system, each)
    _revive(system, list(chosen))
    if causes := _failed_dependencies(system, list(chosen)):
        raise Conflict(f"It depends on {rows.job_id(causes[0])}, which must be retried first.")
    return {"retried": len(chosen) + _revive_dependents(system, list(chosen))}


def revive(system: SchedulerState, jobs: list[int]) -> None:
    """Revive just these, and the jobs that failed because of them."""
    _revive(system, jobs)
    _revive_dependents(system, jobs)


def _claim_key(system: SchedulerState, key: str | None, claimed: set[str]) -> bool:
    """Whether no unfinished job has this key, nor one of those that are being revived."""
    if key:
        if key in claimed or cancel.with_key(system, key):
            return False
        claimed.add(key)
    return True


def _behind(system: SchedulerState, job: Row) -> list[Row]:
    """Its failed dependencies, the children that it failed on, and those cancelled with it."""
    error = rows.parsed(job["error"])
    parent = None if _restarts(system, job) else job["id"]
    return system.db.rows(
        "SELECT id, app, function, state, version, caller, pipeline, depth, key, error FROM jobs"
        f" WHERE +state IN {ENDED_BADLY} AND id IN ("
        " SELECT target FROM links WHERE job = ?1 AND met = 0 AND kind = 'after' UNION"
        " SELECT id FROM jobs WHERE parent = ?4 AND ('j' || id IN (SELECT value FROM json_each(?2))"
        " OR error ->> 'cancelled_with' = ?3))",
        (job["id"], dumps(error.get("causes", [])), error.get("cancelled_with"), parent),
    )


def _forget_cancelled_children(system: SchedulerState, job: Row) -> None:
    """One that ended at once may have answered the job's wait before the job could unwind."""
    if root := rows.parsed(job["error"]).get("cancelled_with"):
        told = system.db.column(
            "SELECT seq FROM records JOIN jobs AS child"
            " ON child.id = substr(iif(json_valid(answer), answer, 0)"
            " ->> '$.error.details.job_id', 2) WHERE job = ?1 AND syscall = 'jobs.wait'"
            " AND child.parent = ?1 AND child.error ->> 'cancelled_with' = ?2",
            (job["id"], root),
        )
        if told:
            records.rewind(system, job["id"], told)


def _restarts(system: SchedulerState, job: Row) -> bool:
    """Whether a retry drops its record, as its new definition finds its earlier children itself."""
    app = system.apps.get(job["app"])
    if job["state"] not in ENDED_BADLY or not app:
        return False
    sql = "SELECT syscall = 'definition' FROM records WHERE job = ? AND seq = ?"
    return bool(
        app.description_of(job["function"]).get("restarts")
        and (job["version"] or system.db.value(sql, (job["id"], DEFINITION_SEQ)))
    )


def _refuse_if_replaced(system: SchedulerState, job: Row) -> None:
    """A step that its run has made anew since must not act with its old definition."""
    if newer := system.db.value(
        "SELECT id FROM jobs WHERE parent = ? AND label = ? AND tag NOT NULL AND since > ?"
        " AND created_at >= ? LIMIT 1",
        (job["parent"], job["label"], job["since"], job["finished_at"]),
    ):
        raise Conflict(f"Its run has been retried, and {rows.job_id(newer)} has taken its place.")


def _take_newest(system: SchedulerState, job: Row) -> None:
    """Its user has probably fixed something. Only code that is gone keeps it where it was."""
    number, newest = job["id"], system.apps.get(job["app"])
    is_gone = not newest or job["function"] not in newest.functions
    is_stored = job["version"] in system.old_versions.get(job["app"], {})
    if _restarts(system, job):
        records.drop_all(system, [number])
        sql = "SELECT id FROM jobs WHERE parent = ? AND +state = 'failed'"
        for child in system.db.column(sql, (number,)):
            failures.put_away(system, child)
        records.set_note(system, number, DEFINITION_SEQ, "restarted", True)
        columns.move_to_newest(system, [number])
    elif job["version"] and not (is_gone and is_stored):
        records.pair_by_content(system, [number])
        columns.move_to_newest(system, [number])


def _revive(system: SchedulerState, jobs: list[int]) -> None:
    if not jobs:
        return
    sql = f"SELECT id, app, function, state, version FROM jobs WHERE id {IN_LIST}"
    for job in system.db.rows(sql, (dumps(jobs),)):
        _take_newest(system, job)
    states.revive(system, jobs)
    system.memo.pop(admission.LAST_ID_WITH_ROOM, None)
    system.emit("revived", [rows.job_id(job) for job in jobs])
    states.unblock(system, jobs)


def _failed_dependencies(system: SchedulerState, jobs: list[int]) -> list[int]:
    return system.db.column(
        "SELECT target FROM links LEFT JOIN jobs ON jobs.id = target"
        f" WHERE job {IN_LIST} AND met = 0 AND coalesce(state, 'failed') IN {ENDED_BADLY}",
        (dumps(jobs),),
    )


def _revive_dependents(system: SchedulerState, jobs: list[int]) -> int:
    chosen: set[int] = set()
    keys: set[str] = set()
    while jobs:
        found = system.db.rows(
            "SELECT DISTINCT jobs.id, key FROM links JOIN jobs ON jobs.id = links.job"
            f" WHERE target {IN_LIST} AND kind = 'after' AND +state = 'failed'"
            " AND error ->> 'code' = 'dependency_failed'",
            (dumps(jobs),),
        )
        jobs = [
            job
            for job, key in found
            if job not in chosen
            and chosen.issuperset(_failed_dependencies(system, [job]))
            and _claim_key(system, key, keys)
        ]
        chosen.update(jobs)
    _revive(system, sorted(chosen))
    return len(chosen)
