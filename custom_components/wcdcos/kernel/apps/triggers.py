"""Starts the functions that apps have tied to a message, a document, a file or an HA trigger."""

from collections.abc import Callable
from typing import Any

from ...user.wcdcos.values import Json
from ..audit import log as audit
from ..core.app import App
from ..core.request import Request
from ..process.scheduler import submit
from ..schedules.state import SchedulesState
from .manifest import START


def start(
    system: SchedulesState,
    app: App,
    trigger: dict[str, Json],
    cause: Json,
    context: str | None = None,
) -> str:
    """Submit a trigger's job as the app. A parameter called `trigger` receives `cause`."""
    options = {key: trigger[key] for key in START if key in trigger}
    function, arguments = options.pop("run"), options.pop("arguments", {})
    request = Request(system, app.identity, context=context)
    if "trigger" in app.functions[function]["parameters"].get("properties", {}):
        # A cause that does not suit the function must fail that job, not the change that made it.
        request.attached = {"trigger": cause}
    with system.atomic():
        [job_id] = submit.submit(request, [[function, arguments]], **options)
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
    for index, trigger in enumerate(app.manifest["triggers"]):
        if kind not in trigger or "trigger" in trigger or not fits(trigger[kind]):
            continue
        # What a trigger's function and its descendants do would start it again without end.
        if process and system.db.value(
            "SELECT 1 FROM jobs WHERE id = ? AND app = ? AND function = ?",
            (process.pipeline, app.name, trigger["run"]),
        ):
            continue
        # A queue of its own keeps the changes in order.
        start(system, app, {"queue": f"trigger {index + 1}"} | trigger, cause, context)


def start_if_declared(
    system: SchedulesState, name: str, trigger: dict[str, Json], cause: Json, context: str | None
) -> None:
    """The app may have been saved again since the trigger fired."""
    app = system.apps.get(name)
    if app is not None and trigger in app.manifest["triggers"]:
        start(system, app, trigger, cause, context)
