"""The off switches of apps, and of their flows."""

import json

from ...user.wcdcos.errors import NotFound, PermissionDenied
from ...user.wcdcos.values import Json
from ..core.app import App
from ..core.request import Arguments, Name
from ..schedules import rules, table
from ..schedules.state import Request, SchedulesState
from ..schedules.switches import WHOLE_APP, is_off, switched_off


def switches_of(app: App) -> list[str]:
    """The app's own, and one for each flow that starts by itself."""
    started = {it["run"] for it in (*app.manifest["triggers"], *app.manifest["schedules"])}
    flows = [it for it in started if app.is_flow(it)]
    return [] if app.hosted else [WHOLE_APP, *sorted(flows)]


def positions(system: SchedulesState, app: App) -> dict[str, bool]:
    return {it: (app.name, it) not in switched_off(system) for it in switches_of(app)}


def list_positions(request: Request, app: Name) -> Json:
    system = request.system
    return positions(system, system.apps[app]) if app in system.apps else {}


def may_flip(request: Request, arguments: Arguments) -> None:
    if request.who.groups.isdisjoint(("admins", "automations")):
        raise PermissionDenied("Only administrators and automations can switch an app on or off.")


def flip(request: Request, app: Name, on: bool, function: str = WHOLE_APP) -> None:
    system = request.system
    if app not in system.apps or function not in switches_of(system.apps[app]):
        raise NotFound(f'There is no switch for "{".".join(filter(None, (app, function[:100])))}".')
    request.scope, request.detail = f"app:{app}", {"function": function or None, "on": on}
    request.changed = set_position(system, app, function, on)


def is_on(request: Request) -> Json:
    """For a job that keeps itself going by submitting the next."""
    return not is_off(request.system, request.job.app, {"run": request.job.function})


def set_position(system: SchedulesState, app: str, function: str, on: bool) -> bool:
    """Says whether that is a change. Nothing that fell due while it was off is made up for."""
    if on != ((app, function) in switched_off(system)):
        return False
    schedules = [
        (row, json.loads(row["definition"])) for row in system.db.rows("SELECT * FROM schedules")
    ]
    before = [is_off(system, row["app"], schedule) for row, schedule in schedules]
    system.db.run(
        "DELETE FROM switched_off WHERE app = ? AND function = ?"
        if on
        else "INSERT INTO switched_off VALUES (?, ?)",
        (app, function),
    )
    del system.memo["switched off"]
    for (row, schedule), was_off in zip(schedules, before, strict=True):
        if is_off(system, row["app"], schedule) != was_off:
            rule, done = rules.rule_of(schedule), max(system.now, row["done"])
            table.move(system, row["app"], row["id"], rule, table.place_of(system), done)
    system.wake_at(system.now)
    system.emit("switches")
    return True


def follow_rename(system: SchedulesState, app: str, old: str, new: str) -> None:
    if (app, old) in switched_off(system):
        set_position(system, app, new, on=False)


def keep_only(system: SchedulesState, app: str, kept: list[str]) -> None:
    """A switch that is no longer shown must not go on stopping things."""
    for name, function in list(switched_off(system)):
        if name == app and function not in kept:
            set_position(system, app, function, on=True)
