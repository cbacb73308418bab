"""Cancels a job and its descendants."""

from typing import TYPE_CHECKING

from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.values import Json, dumps
from ...core import rows
from ...core.database import IN_LIST, Row
from ...core.request import Name, Request
from ...security.checks import require_on_job
from ..jobs import executions
from ..journal import records
from . import endings, held

if TYPE_CHECKING:
    from ...system import System


def cancel(
    request: Request,
    job_id: str | None = None,
    key: Name | None = None,
    reason: Name | None = None,
    force: bool = False,
) -> Json:
    """Cancelling what has already ended, or a key that no job has, does nothing."""
    system = request.system
    if job_id and key is None:
        jobs = rows.load_heads(system, [job_id])
    elif key and job_id is None:
        jobs = with_key(system, f"{request.who.namespace}/{key}")
    else:
        raise Invalid('Give either "job_id" or "key".')
    if force and request.process:
        raise Invalid('A job cannot use "force".')
    count = 0
    for job in jobs:
        require_on_job(request, "jobs.cancel", job)
        request.subject, request.scope = job["id"], f"app:{job['app']}"
        end_tree = _force_tree if force else cancel_tree
        count += end_tree(system, job["id"], "cancelled", reason or "It was cancelled.")
    request.detail = {"force": True} if force else {}
    request.changed = count > 0
    return {"cancelled": count}


def with_key(system: System, key: str) -> list[Row]:
    return system.db.rows(
        f"SELECT {rows.HEAD}, cancelling FROM jobs WHERE key = ? AND finished_at IS NULL", (key,)
    )


def _unfinished_tree(system: System, root: int, *, spare_unwinding: bool) -> list[int]:
    reached = "NOT jobs.cancelling" if spare_unwinding else "1"
    return system.db.column(
        "WITH RECURSIVE tree(id, finished_at) AS ("
        f" SELECT id, finished_at FROM jobs WHERE id = ? AND {reached} UNION ALL"
        " SELECT jobs.id, jobs.finished_at FROM jobs JOIN tree ON jobs.parent = tree.id"
        f" WHERE {reached}"
        ") SELECT id FROM tree WHERE finished_at IS NULL",
        (root,),
    )


def cancel_tree(system: System, root: int, code: str, message: str) -> int:
    """Cancel `root` and all below it, and count the jobs that this reached."""
    # A job that is already unwinding is left alone, with the children that its clean-up submits.
    jobs = _unfinished_tree(system, root, spare_unwinding=True)
    cancel_jobs(system, jobs, {"code": code, "message": message, "cancelled_with": root})
    return len(jobs)


def _force_tree(system: System, root: int, code: str, message: str) -> int:
    """End `root` and all below it with no clean-up, for one whose clean-up never ends."""
    jobs = _unfinished_tree(system, root, spare_unwinding=False)
    processes = [system.executions[job] for job in jobs if job in system.executions]
    for process in processes:
        # Its calls are ignored from here on, and its code goes when its worker does.
        executions.retire(system, process.worker)
    executions.leave(system, processes, "cancelled")
    error = {"code": code, "message": message, "cancelled_with": root}
    endings.end(system, [endings.Ending(job, "cancelled", None, error) for job in jobs])
    held.release(system, jobs)
    return len(jobs)


def pending(system: System, job: int) -> Json:
    """The error of a cancel that a job is still to carry out, or None."""
    return rows.parsed(
        system.db.value("SELECT error FROM jobs WHERE id = ? AND cancelling", (job,))
    )


def cancel_jobs(system: System, jobs: list[int], error: dict[str, Json]) -> None:
    # A job whose app has been removed has no code left to unwind.
    unwinding = system.db.column(
        f"UPDATE jobs SET cancelling = 1, error = ? WHERE id {IN_LIST} AND midway"
        f" AND +app {IN_LIST} RETURNING id",
        (dumps(error), dumps(jobs), dumps([*system.apps, *(it.app.name for it in system.workers)])),
    )
    # Recorded first, so that a parent sees its own cancel and not the failure of its child.
    for job in unwinding:
        records.add_cancel(system, job)
    at_once = set(jobs).difference(unwinding)
    endings.end(system, [endings.Ending(job, "cancelled", None, error) for job in sorted(at_once)])
    held.release(system, jobs)
    system.jobs_changed = True
