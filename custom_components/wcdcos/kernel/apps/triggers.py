"""Starts the functions that apps have tied to a message, a document, a file or an HA trigger."""

from collections.abc import Callable, Mapping
from typing import Any

from ...user.wcdcos.abi import BATCH_SUFFIX
from ...user.wcdcos.errors import Invalid, LimitExceeded
from ...user.wcdcos.values import Json, checked_json, dumps
from ..audit import log as audit
from ..core import rows
from ..core.app import App
from ..core.identity import Identity
from ..core.request import Request
from ..process.scheduler import endings, submit
from ..schedules.state import SchedulesState
from ..schedules.switches import is_off
from ..security.checks import admins
from ..storage.files import give_files
from . import loops, trigger_templates
from .manifest import START

MOST_FIRINGS = 100_000


def start(
    system: SchedulesState,
    app: App,
    trigger: dict[str, Json],
    cause: Json,
    context: str | None = None,
) -> str:
    """Submit a trigger's job as the app. A parameter called `trigger` receives `cause`."""
    request = Request(system, app.identity, context=context)
    if "trigger" in app.functions[trigger["run"]]["parameters"].get("properties", {}):
        # A cause that does not suit the function must fail that job, not the change that made it.
        request.attached = {"trigger": cause}
    filled = None
    try:
        filled = trigger_templates.render(trigger, cause)
        return _submit(request, filled)
    except Invalid as error:
        if filled == trigger:
            raise
        # So must a cause that does not suit a template.
        request.attached = {"trigger": cause}
        job_id = _submit(request, {"run": trigger["run"]})
        failure = endings.failure(rows.number_of(job_id), "template_error", error.message)
        endings.end(system, [failure])
        return job_id


def _start_unless_looping(
    system: SchedulesState,
    app: App,
    trigger: dict[str, Json],
    cause: Json,
    context: str | None,
    by: int | None,
) -> int | None:
    """`by` is the job whose doing set the trigger off."""
    if is_off(system, app.name, trigger):
        return None
    if (lineage := loops.lineage(system, app, trigger["run"], by)) is None:
        return None
    job = rows.number_of(start(system, app, trigger, cause, context))
    loops.remember(system, job, lineage)
    return job


def _submit(request: Request[SchedulesState], trigger: dict[str, Json]) -> str:
    options = {key: trigger[key] for key in START if key in trigger}
    function, arguments = options.pop("run"), options.pop("arguments", {})
    with request.system.atomic():
        [job_id] = submit.submit(request, [[function, arguments]], **options)
        audit.record(request, "jobs.submit")
    return job_id


def start_by_hand(
    system: SchedulesState,
    who: Identity,
    call: tuple[str, dict[str, Json]],
    attached: dict[str, Json],
    label: str,
    context: str | None,
) -> str:
    """Like a trigger's cause, what is `attached` is not held to the function's signature."""
    request = Request(system, who, context=context, attached=attached)
    admins(request, {})
    checked_json(attached, "A job's arguments")
    with system.atomic():
        [job_id] = submit.submit(request, [list(call)], label=label)
        audit.record(request, "jobs.submit")
    return job_id


def start_matching(
    system: SchedulesState,
    app: App,
    kind: str,
    fits: Callable[[str], bool],
    cause: Json,
    by: Request[Any] | None,
) -> None:
    """In the transaction of the change itself, so that no start is lost or doubled."""
    process = by.process if by else None
    context = process.context if process else by.context if by else None
    job = process.job if process else None
    for trigger in app.manifest["triggers"]:
        if kind not in trigger or "trigger" in trigger or not fits(trigger[kind]):
            continue
        # What a trigger's function and its descendants do would start it again without end.
        if process and system.db.value(
            "SELECT 1 FROM jobs WHERE id = ? AND app = ? AND function IN (?, ?)",
            (process.pipeline, app.name, trigger["run"], trigger["run"] + BATCH_SUFFIX),
        ):
            continue
        begin = _store_firing if trigger.get("conditions") else start_in_line
        begin(system, app, trigger, cause, context, job)


def start_in_line(
    system: SchedulesState,
    app: App,
    trigger: dict[str, Json],
    cause: Json,
    context: str | None,
    by: int | None,
) -> None:
    """A queue of its own keeps the changes in order."""
    queued = {"queue": f"trigger {app.manifest['triggers'].index(trigger) + 1}"} | trigger
    _start_unless_looping(system, app, queued, cause, context, by)


def _store_firing(
    system: SchedulesState,
    app: App,
    trigger: dict[str, Json],
    cause: Json,
    context: str | None,
    by: int | None,
) -> None:
    """Only the host can judge its conditions. See firings.py."""
    if is_off(system, app.name, trigger):
        return
    id = system.db.value(
        "INSERT INTO firings VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id",
        (app.name, dumps(trigger), context, by, dumps(cause)),
    )
    if id - system.db.value("SELECT min(id) FROM firings") >= MOST_FIRINGS:
        raise LimitExceeded(
            f"{MOST_FIRINGS:,} changes and messages wait for the conditions of their triggers."
        )
    system.emit("firings")


def start_if_declared(
    system: SchedulesState,
    name: str,
    trigger: dict[str, Json],
    cause: Json,
    context: str | None,
    files: Mapping[str, bytes],
    by: str | None = None,
) -> str | None:
    """The app may have been saved again since the trigger fired."""
    app = system.apps.get(name)
    if app is not None and trigger in app.manifest["triggers"]:
        last = system.last_job
        behind = rows.number_of(by) if by else None
        job = _start_unless_looping(system, app, trigger, cause, context, behind)
        # A job that was kept for its key keeps its own files too.
        if job and job > last:
            give_files(system, app.identity, job, files)
        return rows.job_id(job)
    return None
