"""Cancels a job and its descendants."""

from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.values import Json
from ...core import rows
from ...core.database import Row
from ...core.request import Name
from ...security.checks import require_on_job
from ..jobs import columns, executions
from ..journal import records
from . import endings, held
from .state import Request, SchedulerState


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
        end_tree = force_tree if force else cancel_tree
        count += end_tree(system, job["id"], "cancelled", reason or "It was cancelled.")
    request.detail = {"force": True} if force else {}
    request.changed = count > 0
    return {"cancelled": count}


def with_key(system: SchedulerState, key: str) -> list[Row]:
    return system.db.rows(
        f"SELECT {rows.HEAD}, cancelling FROM jobs WHERE key = ? AND finished_at IS NULL", (key,)
    )


def _unfinished_tree(system: SchedulerState, root: int, *, spare_unwinding: bool) -> list[int]:
    tree = rows.tree("NOT cancelling" if spare_unwinding else "1")
    sql = f"{tree} SELECT id FROM tree CROSS JOIN jobs USING (id) WHERE finished_at IS NULL"
    return system.db.column(sql, (root,))


def cancel_tree(system: SchedulerState, root: int, code: str, message: str) -> int:
    """Cancel `root` and all below it, and count the jobs that this reached."""
    # A job that is already unwinding is left alone, with the children that its clean-up submits.
    jobs = _unfinished_tree(system, root, spare_unwinding=True)
    cancel_jobs(system, jobs, {"code": code, "message": message, "cancelled_with": root})
    return len(jobs)


def force_tree(system: SchedulerState, root: int, code: str, message: str) -> int:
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


def cancel_jobs(system: SchedulerState, jobs: list[int], error: dict[str, Json]) -> None:
    # A job whose app has been removed has no code left to unwind.
    apps = [*system.apps, *(it.app.name for it in system.workers)]
    unwinding = columns.begin_cancelling(system, jobs, apps, error)
    # Recorded first, so that a parent sees its own cancel and not the failure of its child.
    records.add_cancel(system, unwinding)
    at_once = set(jobs).difference(unwinding)
    endings.end(system, [endings.Ending(job, "cancelled", None, error) for job in sorted(at_once)])
    held.release(system, jobs)
    system.jobs_changed = True
