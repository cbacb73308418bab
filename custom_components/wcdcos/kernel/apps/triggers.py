"""Starts the functions that apps have tied to a message, a document, a file or an HA trigger."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...user.wcdcos.values import Json
from ..audit import log as audit
from ..core.request import Request
from ..process.scheduler import submit
from .manifest import START

if TYPE_CHECKING:
    from ..system import System
    from .catalog import App


def start(
    system: System, app: App, trigger: dict[str, Json], cause: Json, context: str | None = None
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
    system: System,
    app: App,
    kind: str,
    fits: Callable[[str], bool],
    cause: Json,
    by: Request | None,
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
