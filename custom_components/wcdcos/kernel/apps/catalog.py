"""The apps that have loaded, and what is wrong with the others."""

import json

from ...user.wcdcos.values import Json, dumps
from ..core.app import App
from ..core.identity import HOME
from ..process.jobs import columns
from ..process.scheduler import queues
from ..process.workers.crashes import set_problem
from ..schedules import table as schedules
from ..storage import collections, hosted
from . import manifest as manifests
from . import switching, versions
from .installing import table as installs
from .state import AppsState

_HOME_APP = App(
    HOME,
    "",
    manifests.complete(
        {
            "name": HOME,
            "permissions": {
                "app": ["documents.*", "files.*"],
                "approvals": True,
                **{name: ["*"] for name in ("actions", "states", "events")},
            },
        }
    ),
    {
        "sequence": {"kind": "function", "description": "", "parameters": {"type": "object"}}
        # Only administrators may read a script, whose copy holds the values of its `!secret`s.
        | {"copied_from": "script", "public": ["script", "variables"]}
    },
    shipped=True,
    hosted=True,
    host_function=hosted.FUNCTION,
    run_grant="sequences",
)


def restore(system: AppsState) -> None:
    stored = map(versions.from_row, system.db.rows("SELECT * FROM apps"))
    system.apps = {HOME: _HOME_APP} | {app.name: app for app in stored}


def recover(system: AppsState) -> None:
    """After a start, or a failed commit, which may have undone an install."""
    stored = dict(map(tuple, system.db.rows("SELECT name, digest FROM apps")))
    for app in system.apps.values():
        if app.code and stored.get(app.name) != app.digest:
            install(system, app)
    versions.load(system)


def install(system: AppsState, app: App) -> None:
    """Make this the version that new jobs run."""
    stored = app.name, app.digest, dumps(app.manifest), dumps(app.functions)
    current = system.db.row("SELECT * FROM apps WHERE name = ?", (app.name,))
    if is_new := current is None or tuple(current) != stored:
        versions.replace_newest(system, app.name, app.digest)
        system.db.run("INSERT OR REPLACE INTO apps VALUES (?,?,?,?)", stored)
        collections.declare(system, app.identity.name, app.manifest["collections"])
        installs.note_loaded(system, app, versions.from_row(current) if current else None)
        functions = json.loads(current["functions"]) if current else {}
        _follow_renames(system, app, functions)
        switching.keep_only(system, app.name, switching.switches_of(app))
        _follow_concurrency(system, app, functions)
        earlier = json.loads(current["manifest"])["queues"] if current else {}
        for name in earlier | app.manifest["queues"]:
            queues.set_limits(system, f"{app.name}/{name}", **app.manifest["queues"].get(name, {}))
    if is_new or system.apps.get(app.name) is not app:
        system.apps = system.apps | {app.name: app}
        system.emit("apps")
    system.crashes.pop(app.name, None)
    system.failed_starts.pop((app.name, app.digest), None)
    set_problem(system, app.name, None)
    system.wake_at(system.now)  # for its schedules


def _follow_renames(system: AppsState, app: App, earlier: dict[str, dict[str, Json]]) -> None:
    """Jobs yet to begin move to a new function that has the `fingerprint` of one that is gone."""
    new = {it.get("fingerprint"): name for name, it in app.functions.items() if name not in earlier}
    for name in earlier.keys() - app.functions.keys():
        if (fingerprint := earlier[name].get("fingerprint")) and fingerprint in new:
            columns.rename_function(system, app.name, name, new[fingerprint])
            schedules.follow_rename(system, app.name, name, new[fingerprint])
            switching.follow_rename(system, app.name, name, new[fingerprint])


def _follow_concurrency(system: AppsState, app: App, earlier: dict[str, dict[str, Json]]) -> None:
    for name, function in app.functions.items():
        if function.get("concurrency") not in (None, earlier.get(name, {}).get("concurrency")):
            queues.limit_function(system, app.name, name)


def remove(system: AppsState, name: str) -> None:
    """Its data and its unfinished jobs stay, in case it comes back."""
    versions.replace_newest(system, name, None)
    system.db.run("DELETE FROM apps WHERE name = ?", (name,))
    installs.note_folder_gone(system, name)
    system.apps = {key: app for key, app in system.apps.items() if key != name}
    set_problem(system, name, None)
    system.wake_at(system.now)  # for its schedules
    system.emit("apps")
