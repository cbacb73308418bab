"""The apps that have loaded, and what is wrong with the others."""

import json

from ...user.wcdcos.values import Json, dumps
from ..core.app import App
from ..core.identity import HOME
from ..process.jobs import columns
from ..process.scheduler import queues
from ..process.workers.crashes import set_problem
from ..schedules.state import SchedulesState
from ..storage import collections
from . import manifest as manifests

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
    run_grant="sequences",
)


def restore(system: SchedulesState) -> None:
    apps = {HOME: _HOME_APP}
    for name, digest, manifest, functions in system.db.rows("SELECT * FROM apps"):
        apps[name] = App(
            name, digest, manifests.complete(json.loads(manifest)), json.loads(functions)
        )
    system.apps = apps


def install(system: SchedulesState, app: App) -> None:
    """Make this the version that new executions run."""
    stored = app.name, app.digest, dumps(app.manifest), dumps(app.functions)
    current = system.db.row("SELECT * FROM apps WHERE name = ?", (app.name,))
    if current is None or tuple(current) != stored:
        system.db.run("INSERT OR REPLACE INTO apps VALUES (?,?,?,?)", stored)
        collections.declare(system, app.identity.name, app.manifest["collections"])
        functions = json.loads(current["functions"]) if current else {}
        _follow_renames(system, app, functions)
        _follow_concurrency(system, app, functions)
        earlier = json.loads(current["manifest"])["queues"] if current else {}
        for name in earlier | app.manifest["queues"]:
            queues.set_limits(system, f"{app.name}/{name}", **app.manifest["queues"].get(name, {}))
    system.apps = system.apps | {app.name: app}
    system.crashes.pop(app.name, None)
    set_problem(system, app.name, None)
    system.wake_at(system.now)  # for its schedules
    system.emit("apps")


def _follow_renames(system: SchedulesState, app: App, earlier: dict[str, dict[str, Json]]) -> None:
    """Unfinished jobs move to a new function that has the `fingerprint` of one that is gone."""
    new = {it.get("fingerprint"): name for name, it in app.functions.items() if name not in earlier}
    for name in earlier.keys() - app.functions.keys():
        if (fingerprint := earlier[name].get("fingerprint")) and fingerprint in new:
            columns.rename_function(system, app.name, name, new[fingerprint])


def _follow_concurrency(
    system: SchedulesState, app: App, earlier: dict[str, dict[str, Json]]
) -> None:
    for name, function in app.functions.items():
        if function.get("concurrency") not in (None, earlier.get(name, {}).get("concurrency")):
            queues.limit_function(system, app.name, name)


def remove(system: SchedulesState, name: str) -> None:
    """Its data and its unfinished jobs stay, in case it comes back."""
    system.db.run("DELETE FROM apps WHERE name = ?", (name,))
    system.apps = {key: app for key, app in system.apps.items() if key != name}
    set_problem(system, name, None)
    system.wake_at(system.now)  # for its schedules
    system.emit("apps")
