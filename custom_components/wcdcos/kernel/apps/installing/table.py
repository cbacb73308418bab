"""The table `installs`: where each app came from, and what administrators know that it may do.

A decision is committed before any folder moves, and `state` says what is left to do:

    placing   its package was accepted, and is yet to become its folder
    removing  its jobs are being cancelled, and then its folder goes
    removed   it is gone
    deleted   its folder went by hand, and left the rest behind
"""

import json
from dataclasses import dataclass, fields

from ....user.wcdcos.values import Json, dumps
from ...core.app import App
from ...schedules.state import SchedulesState
from ..asks import Ask, asks_of, beyond

type Package = dict[str, Json]
"""A copy of an app's files in `packages/<app>/<digest>/`. See `packages.describe`."""

_AS_JSON = ("known", "package", "previous")
# Nobody needs telling of these: they need an administrator's hand anyway, or grant nothing.
_QUIET = ("amount", "secrets", "connections", "shows")


@dataclass
class Install:
    app: str
    state: str | None = None
    known: list[Json] | None = None
    package: Package | None = None
    previous: Package | None = None
    erase: bool = False
    outdated: bool = False


def load(system: SchedulesState, app: str) -> Install:
    row = system.db.row("SELECT * FROM installs WHERE app = ?", (app,))
    if row is None:
        return Install(app)
    return Install(**dict(row) | {key: row[key] and json.loads(row[key]) for key in _AS_JSON})


def load_all(system: SchedulesState) -> list[Install]:
    return [load(system, app) for app in system.db.column("SELECT app FROM installs")]


def save(system: SchedulesState, install: Install) -> None:
    values = {it.name: getattr(install, it.name) for it in fields(install)}
    row = [dumps(it) if key in _AS_JSON and it is not None else it for key, it in values.items()]
    system.db.run("INSERT OR REPLACE INTO installs VALUES (?,?,?,?,?,?,?)", row)
    system.emit("installs")


def offers(system: SchedulesState) -> dict[str, Package]:
    return {app: json.loads(text) for app, text in system.db.rows("SELECT * FROM offers")}


def set_offer(system: SchedulesState, app: str, package: Package | None) -> None:
    system.db.run("DELETE FROM offers WHERE app = ?", (app,))
    if package:
        system.db.run("INSERT INTO offers VALUES (?, ?)", (app, dumps(package)))
    system.emit("installs")


def asks_of_app(app: App) -> list[Ask]:
    return asks_of(app.manifest, app.exports)


def known_asks(system: SchedulesState, install: Install) -> list[Json]:
    app = system.apps.get(install.app)
    return install.known or (list(asks_of_app(app)) if app else [])


def widened(install: Install, app: App) -> list[Ask]:
    """What an edit has added since an administrator last looked."""
    is_package = install.package is not None and install.package["digest"] == app.digest
    if install.known is None or install.outdated or app.shipped or is_package:
        return []
    return [it for it in beyond(asks_of_app(app), install.known) if it.kind not in _QUIET]


def note_loaded(system: SchedulesState, app: App, before: App | None) -> None:
    """What a version gives up is forgotten, so that taking it back counts as more."""
    install = load(system, app.name)
    if install.state in ("placing", "removing"):
        return
    install.outdated = False
    if install.known is None and before:
        install.known = list(asks_of_app(before))
    if not widened(install, app):
        install.known = list(asks_of_app(app))
    install.state, install.erase = None, False
    save(system, install)


def note_folder_gone(system: SchedulesState, name: str) -> None:
    sql = "UPDATE installs SET state = 'deleted' WHERE app = ? AND state IS NULL"
    if system.db.run(sql, (name,)).rowcount:
        system.emit("installs")


def note_edit(system: SchedulesState, name: str, added: list[Ask]) -> None:
    """An administrator who adds a permission in the panel needs no telling."""
    install = load(system, name)
    if added and (known := known_asks(system, install)):
        install.known = [*known, *added]
        save(system, install)
