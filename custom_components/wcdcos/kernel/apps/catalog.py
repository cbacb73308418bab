"""The apps that have loaded, and what is wrong with the others."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...user.wcdcos.errors import NotFound, Unavailable
from ...user.wcdcos.schema import suggest
from ...user.wcdcos.values import Json, dumps
from ..core.identity import HOME, Identity
from ..process.jobs.states import stir
from ..process.scheduler import queues
from ..process.workers.launch import WorkerSpec
from ..storage import collections
from . import manifest as manifests

if TYPE_CHECKING:
    from ..system import System

KEEPS_CRASHING = "keeps_crashing"

# A name with a colon is a helper that only its own app submits. It need not be described, so a
# job can go on using the helpers of a version that has been replaced.
_HELPER = {"kind": "internal", "description": "", "parameters": {"type": "object"}}


@dataclass(frozen=True)
class App:
    name: str
    digest: str
    manifest: dict[str, Json]
    functions: dict[str, dict[str, Json]]
    """By name: kind, description, parameters (a schema), retries, timeout, concurrency, accepts."""
    code: Path | None = None
    """The kernel's copy of its folder. Until that is in place, its jobs wait."""
    shipped: bool = False

    @cached_property
    def identity(self) -> Identity:
        return manifests.identity_of(self.manifest)

    @cached_property
    def exports(self) -> dict[str, dict[str, Json]]:
        """By name: who may run it (`allow`), and whether models are offered it (`assist`)."""
        implied: dict[str, dict[str, Json]] = {
            name: {}
            for name, function in self.functions.items()
            if function["kind"] not in ("function", "internal")
        }
        defaults = {"allow": manifests.DEFAULT_ALLOW, "assist": False}
        return {name: defaults | it for name, it in (implied | self.manifest["exports"]).items()}

    def description_of(self, function: str) -> dict[str, Json]:
        return self.functions.get(function, _HELPER)

    def spec(self, time_zone: str) -> WorkerSpec:
        return WorkerSpec(
            self.name,
            self.code,
            self.manifest["requirements"],
            self.manifest["network"],
            self.manifest["memory"] or 512,
            self.shipped,
            time_zone,
        )


@dataclass(frozen=True)
class Problem:
    code: str
    """invalid_app, requirement_failed, sandbox_unavailable, worker_failed or keeps_crashing."""
    cause: str
    file: str = manifests.FILE
    line: int | None = None
    blocks: bool = False
    """Whether no version of the app can run."""
    retry_at: float | None = field(default=None, compare=False)

    @property
    def message(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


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
    {"sequence": {"kind": "function", "description": "", "parameters": {"type": "object"}}},
    shipped=True,
)


def restore(system: System) -> None:
    apps = {HOME: _HOME_APP}
    for name, digest, manifest, functions in system.db.rows("SELECT * FROM apps"):
        apps[name] = App(
            name, digest, manifests.complete(json.loads(manifest)), json.loads(functions)
        )
    system.apps = apps


def install(system: System, app: App) -> None:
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


def _follow_renames(system: System, app: App, earlier: dict[str, dict[str, Json]]) -> None:
    """Unfinished jobs move to a new function that has the `fingerprint` of one that is gone."""
    new = {it.get("fingerprint"): name for name, it in app.functions.items() if name not in earlier}
    for name in earlier.keys() - app.functions.keys():
        if (fingerprint := earlier[name].get("fingerprint")) and fingerprint in new:
            system.db.run(
                "UPDATE jobs SET function = ? WHERE app = ? AND function = ?"
                " AND finished_at IS NULL",
                (new[fingerprint], app.name, name),
            )
            system.jobs_changed = True


def _follow_concurrency(system: System, app: App, earlier: dict[str, dict[str, Json]]) -> None:
    for name, function in app.functions.items():
        if function.get("concurrency") not in (None, earlier.get(name, {}).get("concurrency")):
            queues.limit_function(system, app.name, name)


def remove(system: System, name: str) -> None:
    """Its data and its unfinished jobs stay, in case it comes back."""
    system.db.run("DELETE FROM apps WHERE name = ?", (name,))
    system.apps = {key: app for key, app in system.apps.items() if key != name}
    set_problem(system, name, None)
    system.wake_at(system.now)  # for its schedules
    system.emit("apps")


def set_problem(system: System, name: str, problem: Problem | None) -> None:
    if system.problems.get(name) != problem:
        system.emit("apps")
    others = {key: it for key, it in system.problems.items() if key != name}
    system.problems = others if problem is None else others | {name: problem}
    if problem is not None:
        system.wake_at(problem.retry_at)
    stir(system, name)


def is_runnable(system: System, name: str) -> bool:
    app, problem = system.apps.get(name), system.problems.get(name)
    if app is None or (app.code is None and name != HOME):
        return False
    if problem is None or not problem.blocks:
        return True
    return problem.retry_at is not None and problem.retry_at <= system.now


def retry_blocked(system: System) -> float | None:
    """Give apps that are paused or could not start another try, and say when the next is due."""
    times = {name: it.retry_at for name, it in system.problems.items() if it.retry_at is not None}
    for name, retry_at in times.items():
        if retry_at > system.now:
            continue
        if (problem := system.problems[name]).code == KEEPS_CRASHING:
            # The pause is over, and the problem stays until an administrator has seen to it.
            set_problem(system, name, replace(problem, blocks=False, retry_at=None))
        stir(system, name)
    return min((retry_at for retry_at in times.values() if retry_at > system.now), default=None)


def resolve(system: System, name: str, default_app: str | None) -> tuple[App, str]:
    """The app and function that a name such as "garden.water" stands for."""
    app_name, dot, function = name.partition(".")
    if not dot and default_app:
        app_name, function = default_app, name
    app = system.apps.get(app_name)
    is_own_helper = ":" in function and app_name == default_app
    if app is not None and (function in app.functions or is_own_helper):
        return app, function
    if app is None and app_name in system.problems:
        cause = system.problems[app_name].message
        raise Unavailable(f'The app "{app_name}" did not load. {cause}', code="app_broken")
    known = [f"{app.name}.{export}" for app in system.apps.values() for export in app.exports]
    raise NotFound(f'There is no function "{name}".{suggest(name, known)}', code="unknown_function")
