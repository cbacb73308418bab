"""Messages to one process: request and reply, and discovery of what it accepts."""

from typing import Any

from ...user.wcdcos.values import Json
from ..core import rows
from ..core.identity import matches
from ..core.request import Name, Seconds, Wait
from ..security.checks import may_message
from . import bus, replies
from .state import MessagingState, Request


def request_reply(request: Request, job_id: str, message: Any, timeout: Seconds) -> Wait:
    id = bus.send(request, f"process:{job_id}", message)
    return Wait(id, timeout, replies.topic(job_id))


def interfaces(request: Request, channel: Name | None = None) -> Json:
    """The unfinished jobs that accept messages and that the caller may send them to."""
    system = request.system
    found = []
    for app in system.apps.values():
        for name, function in app.functions.items():
            if function.get("accepts"):
                found += [
                    {
                        "job_id": rows.job_id(job["id"]),
                        "channel": f"process:j{job['id']}",
                        "function": f"{app.name}.{name}",
                        "description": function["description"],
                        "accepts": function["accepts"],
                    }
                    for job in _unfinished(system, app.name, name)
                    if may_message(request.who, job)
                    and matches(channel or "*", f"process:j{job['id']}")
                ]
    return {"interfaces": found[:1000]}


def _unfinished(system: MessagingState, app: str, function: str) -> list[Any]:
    return system.db.rows(
        f"SELECT {rows.HEAD} FROM jobs WHERE app = ? AND function = ? AND finished_at IS NULL",
        (app, function),
    )
