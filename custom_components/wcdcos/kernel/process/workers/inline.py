"""Children whose work was only a calculation, so that their parent has done it itself."""

from typing import Any

from ....user.wcdcos.errors import Invalid
from ...core import rows
from ...core.request import Name, Request
from ..jobs import columns
from ..jobs.executions import Execution
from ..scheduler import admission
from ..scheduler.endings import Finished
from . import outcomes
from .state import WorkersState

_INSERT = """
INSERT INTO jobs (
    id, label, tag, arguments, result, place, since, created_at, started_at, finished_at,
    app, function, caller, origin, context, parent, pipeline, depth, grants, skew,
    state, priority, held, retries, attempts, executions
) VALUES (?,?,?,?,?, ?6, ?6, ?7, ?7, ?7, ?,?,?,?,?,?,?,?,?,?, 'succeeded', 0, 0, 0, 1, 1)
"""


def add_succeeded(
    request: Request[WorkersState],
    calls: list[list[Any]],
    results: list[Any],
    labels: list[Name],
    tags: list[Name],
) -> None:
    """Store `calls` of one function of the asking job's app, as children that gave `results`.

    Like a job's own result, they are stored on a disk that is nearly full too.
    """
    system, parent, caller = request.system, request.job, request.who.name
    assert isinstance(parent, Execution)
    works = admission.check_calls(request, calls, attached=True)
    if len(works) != 1 or works[0].app != parent.app or works[0].described["kind"] != "internal":
        raise Invalid("Only calls of one helper of the job's own app can be stored as done.")
    if not len(calls) == len(results) == len(labels) == len(tags):
        raise Invalid("Give a result, a label and a tag for each call.")
    [(app, function, _, arguments)] = works
    texts = [outcomes.result_text(parent, result) for result in results]

    numbers = range(system.last_job + 1, system.last_job + 1 + len(calls))
    shared = (
        *(system.turn(), system.now, app, function, caller, parent.origin, parent.context),
        *(parent.job, parent.pipeline, parent.depth + 1, parent.narrowed, system.steady_time.skew),
    )
    each = zip(numbers, labels, tags, arguments, texts, strict=True)
    system.db.run_each(_INSERT, [own + shared for own in each])
    system.db.run(
        "INSERT INTO processes SELECT id, 1, ?1, ?1, state FROM jobs WHERE id >= ?2",
        (system.now, numbers[0]),
    )
    system.last_job = numbers[-1]
    if app in system.old_versions:
        columns.share_version(system, parent.job, numbers)

    name = f"{app}.{function}"
    family = caller, rows.job_id(parent.job), f"p{parent.pipeline}"
    finished = [
        Finished(id, name, "succeeded", text, None, *family, None, label, parent.context, True)
        for id, text, label in zip(map(rows.job_id, numbers), texts, labels, strict=True)
    ]
    system.emit("finished", finished)
    system.jobs_changed = True
    request.subject, request.detail = numbers[0], {"function": name, "jobs": len(calls)}
