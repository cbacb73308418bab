"""Failures that no job and no caller has been told of. The database notes each as it happens."""

from ....user.wcdcos.values import Json, dumps
from ...core import rows
from ...core.app import hosted_names
from ...core.database import IN_LIST
from .state import JobsState, Request


def summary(request: Request) -> Json:
    """Their numbers by function and error code, most recent first, and the newest one's mark.

    Anybody may read it, so it has the labels of the host's own jobs only.
    """
    found = request.system.db.rows(
        f"SELECT app, function, iif(app {IN_LIST}, label, NULL) AS label,"
        " error ->> 'code' AS code, count(*) AS jobs, max(mark) AS mark"
        " FROM unheard JOIN jobs ON jobs.id = job GROUP BY 1, 2, 3, 4 ORDER BY 6 DESC",
        (dumps(sorted(hosted_names(request.system))),),
    )
    groups = [
        {"function": rows.name_of(row), "code": row["code"], "jobs": row["jobs"]}
        | ({"label": row["label"]} if row["label"] else {})
        for row in found
    ]
    return {"groups": groups, "mark": found[0]["mark"] if found else 0}


def dismiss(request: Request, mark: int = 0, job_ids: list[str] | None = None) -> None:
    """Somebody has seen the failures up to a mark, or those of these jobs."""
    request.system.db.run("DELETE FROM unheard WHERE mark <= ?", (mark,))
    note_heard(request.system, [rows.number_of(id) for id in job_ids or []])


def put_away(system: JobsState, job: int) -> int:
    """Take a failed job, and those that failed under it, off the lists and counts."""
    jobs = system.db.column(
        "WITH RECURSIVE tree(id) AS (VALUES (?) UNION ALL SELECT jobs.id FROM jobs JOIN tree"
        " ON parent = tree.id WHERE +state = 'failed')"
        " INSERT OR IGNORE INTO put_away SELECT id, 'failed' FROM tree RETURNING job",
        (job,),
    )
    note_heard(system, jobs)
    return len(jobs)


def note_heard(system: JobsState, jobs: list[int]) -> None:
    if jobs:
        system.db.run(f"DELETE FROM unheard WHERE job {IN_LIST}", (dumps(jobs),))
        system.jobs_changed = True
