"""Lets the host judge the `conditions` of a trigger on a message, a document or a file.

A firing is stored in the transaction of its cause, and becomes a job in that of its verdict. So
none is lost or doubled.
"""

import json
from typing import Any

from ...user.wcdcos.errors import Invalid, LimitExceeded, NotFound, PermissionDenied
from ...user.wcdcos.values import Json
from ..core.app import App
from ..core.database import Row
from ..core.request import Request
from ..schedules.state import SchedulesState
from . import triggers
from .manifest import KERNEL_TRIGGERS

_AT_ONCE = 500
_CHARACTERS_AT_ONCE = 2**22


def waiting(request: Request[SchedulesState]) -> list[Json]:
    """The oldest, each with its `trigger` as it now stands, or None if that is gone."""
    system, found, room = request.system, [], _CHARACTERS_AT_ONCE
    for row in system.db.run("SELECT * FROM firings ORDER BY id LIMIT ?", (_AT_ONCE,)):
        trigger, cause = _current(system.apps.get(row["app"]), row), json.loads(row["cause"])
        found.append({"id": row["id"], "app": row["app"], "trigger": trigger, "cause": cause})
        if (room := room - len(row["cause"])) < 0:
            break
    return found


def decide(
    request: Request[SchedulesState], id: int, trigger: dict[str, Any] | None, holds: bool
) -> str | None:
    """`trigger` is the one that was judged. Gives the reason, if its job could not be submitted."""
    system = request.system
    row = system.db.row("SELECT * FROM firings WHERE id = ?", (id,))
    # If the app has been saved since, it has to be judged again.
    if row is None or trigger != _current(app := system.apps.get(row["app"]), row):
        return None
    system.db.run("DELETE FROM firings WHERE id = ?", (id,))
    if app and trigger and holds:
        cause = json.loads(row["cause"])
        try:
            triggers.start_in_line(system, app, trigger, cause, row["context"], row["job"])
        except (Invalid, LimitExceeded, NotFound, PermissionDenied) as error:
            return error.message
    return None


def _current(app: App | None, firing: Row) -> dict[str, Json] | None:
    """After an edit, it is the one that runs the same function on the same thing."""
    declared, then = app.manifest["triggers"] if app else [], json.loads(firing["declared"])
    keys = ("run", "trigger", "platform", *KERNEL_TRIGGERS)
    alike = [it for it in declared if all(it.get(key) == then.get(key) for key in keys)]
    return min(alike, key=lambda it: (it != then, not it.get("conditions")), default=None)
