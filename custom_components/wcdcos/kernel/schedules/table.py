"""Keeps the stored schedules in line with the apps and with Home Assistant's settings."""

import json
from typing import Annotated, Any

from ...user.wcdcos.errors import NotFound
from ...user.wcdcos.schema import conform
from ...user.wcdcos.values import Json, dumps
from ..core.app import hosted_names
from . import definition, rules
from .rules import Place
from .state import Request, SchedulesState
from .switches import is_off


def set_own(request: Request, schedules: dict[str, dict[str, Any]]) -> None:
    """Replace the schedules that no app declares, by id. Their `run` names `app.function`."""
    checked = {
        id: definition.checked(conform(definition.SCHEMA, schedule))
        for id, schedule in schedules.items()
    }
    request.changed = _replace(request.system, request.who.namespace, checked)
    request.detail = {"schedules": len(checked)}


def pause(request: Request, app: str, id: str, paused: bool) -> None:
    """Pause a schedule, or let it go on from now. Nothing that fell in the pause is made up for."""
    system = request.system
    row = system.db.row("SELECT * FROM schedules WHERE app = ? AND id = ?", (app, id))
    if row is None:
        raise NotFound(f'The app "{app[:100]}" has no schedule "{id[:100]}".')
    request.detail = {"app": app, "schedule": id, "paused": paused}
    request.changed = row["paused"] != paused
    if request.changed:
        system.db.run(
            "UPDATE schedules SET paused = ?, problem = NULL WHERE app = ? AND id = ?",
            (paused, app, id),
        )
        rule = rules.rule_of(json.loads(row["definition"]))
        move(system, app, id, rule, place_of(system), max(system.now, row["done"]))
        system.wake_at(system.now)


def locate(
    request: Request,
    latitude: Annotated[float, {"minimum": -90, "maximum": 90}],
    longitude: Annotated[float, {"minimum": -180, "maximum": 180}],
    elevation: float = 0,
) -> None:
    """Say where the home is, for schedules that follow the sun."""
    system = request.system
    request.changed = place_of(system).observer != [latitude, longitude, elevation]
    if request.changed:
        observer = dumps([latitude, longitude, elevation])
        system.db.run("INSERT OR REPLACE INTO meta VALUES ('observer', ?)", (observer,))
        system.wake_at(system.now)


def place_of(system: SchedulesState) -> Place:
    observer = system.db.value("SELECT value FROM meta WHERE name = 'observer'")
    return Place(system.time_zone, observer and json.loads(observer))


def follow_apps(system: SchedulesState) -> None:
    if system.memo.get("scheduled apps") is system.apps:
        return
    stored = system.db.column("SELECT DISTINCT app FROM schedules")
    for name in {*stored, *system.apps} - hosted_names(system):
        declared = system.apps[name].manifest["schedules"] if name in system.apps else []
        _replace(system, name, _by_id(declared))
    system.memo["scheduled apps"] = system.apps


def follow_rename(system: SchedulesState, app: str, old: str, new: str) -> None:
    """A schedule without a name goes by its function's, and must stay paused if it is."""
    system.db.run(
        "UPDATE OR IGNORE schedules SET id = ?3 || substr(id, length(?2) + 1)"
        " WHERE app = ?1 AND definition ->> 'run' = ?2 AND definition ->> 'name' IS NULL",
        (app, old, new),
    )


def _by_id(schedules: list[dict[str, Json]]) -> dict[str, dict[str, Json]]:
    """Ids that do not shift when a schedule of another function is added or removed."""
    found: dict[str, dict[str, Json]] = {}
    for schedule in schedules:
        id = name = str(schedule.get("name", schedule["run"]))
        number = 1
        while id in found:
            number += 1
            id = f"{name} {number}"
        found[id] = schedule
    return found


def _replace(system: SchedulesState, app: str, wanted: dict[str, dict[str, Json]]) -> bool:
    db, place = system.db, place_of(system)
    found = db.rows("SELECT id, definition FROM schedules WHERE app = ?", (app,))
    stored = {id: json.loads(text) for id, text in found}
    if stored == wanted:
        return False
    for id in stored.keys() - wanted.keys():
        db.run("DELETE FROM schedules WHERE app = ? AND id = ?", (app, id))
    for id, schedule in wanted.items():
        db.run(
            "INSERT INTO schedules (app, id, definition) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE"
            " SET definition = ?3, problem = NULL WHERE definition != ?3",
            (app, id, dumps(schedule)),
        )
        rule = rules.rule_of(schedule)
        old = stored.get(id)
        if (
            old is None
            or rules.rule_of(old) != rule
            or is_off(system, app, old) != is_off(system, app, schedule)
        ):
            move(system, app, id, rule, place, system.now)
    system.wake_at(system.now)
    system.emit("schedules")
    return True


def move(
    system: SchedulesState, app: str, id: str, rule: rules.Rule, place: Place, done: float
) -> None:
    """Note that every time up to `done` has been dealt with."""
    stored = system.db.value("SELECT definition FROM schedules WHERE app = ? AND id = ?", (app, id))
    off = is_off(system, app, json.loads(stored))
    next_at = None if off else next(rules.times(rule, place, done, done), None)
    system.db.run(
        "UPDATE schedules SET done = ?, next_at = iif(paused, NULL, ?), place = ?, anchor = ?"
        " WHERE app = ? AND id = ?",
        (done, next_at, dumps(place), system.boot if "interval" in rule else None, app, id),
    )
    system.emit("schedules")
