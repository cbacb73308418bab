"""What the kernel knows of an app."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...user.wcdcos.errors import NotFound, Unavailable
from ...user.wcdcos.schema import suggest
from ...user.wcdcos.values import Json
from .identity import Identity, identity_of

if TYPE_CHECKING:
    from .request import Process
    from .state import CoreState

MANIFEST = "app.yaml"
DEFAULT_ALLOW = ["admins", "automations"]

_HELPER = {"kind": "internal", "description": "", "parameters": {"type": "object"}}


@dataclass(frozen=True)
class App:
    """One version of an app."""

    name: str
    digest: str
    manifest: dict[str, Json]
    functions: dict[str, dict[str, Json]]
    """By name: kind, description, parameters (a schema), retries, timeout, concurrency, accepts."""
    code: Path | None = None
    """The kernel's copy of its folder. Until that is in place, its jobs wait."""
    shipped: bool = False
    hosted: bool = False
    """It has no folder: the host runs its code, which may call any of the host's handlers."""
    host_function: str | None = None
    """No worker gets the jobs of this name: see `storage/hosted.py`."""
    run_grant: str | None = None
    """The capability that lets a caller run it. Its jobs then act as, and belong to, the caller."""

    @cached_property
    def identity(self) -> Identity:
        return identity_of(self.manifest)

    @cached_property
    def exports(self) -> dict[str, dict[str, Json]]:
        """By name: who may run it (`allow`), and whether models are offered it (`assist`)."""
        implied: dict[str, dict[str, Json]] = {
            name: {} for name in self.functions if self.is_flow(name)
        }
        defaults = {"allow": DEFAULT_ALLOW, "assist": False}
        return {name: defaults | it for name, it in (implied | self.manifest["exports"]).items()}

    def is_flow(self, function: str) -> bool:
        """Whether a file of its own defines it, and not Python. Such a one is always exported."""
        return self.description_of(function)["kind"] not in ("function", "internal")

    def description_of(self, function: str) -> dict[str, Json]:
        return self.functions.get(function, _HELPER)


@dataclass(frozen=True)
class Problem:
    code: str
    """invalid_app, requirement_failed, sandbox_unavailable, worker_failed or keeps_crashing."""
    cause: str
    file: str = MANIFEST
    line: int | None = None
    blocks: bool = False
    """Whether no version of the app can run."""
    retry_at: float | None = field(default=None, compare=False)

    @property
    def message(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


def resolve(
    system: CoreState,
    name: str,
    default_app: str | None,
    by: Process | None = None,
    attached: bool = False,
) -> tuple[App, str]:
    """The app and function that a name such as "garden.water" stands for.

    A child that is `attached` to the job that asks, in the same app, shares that job's version.
    """
    app_name, dot, function = name.partition(".")
    if not dot and default_app:
        app_name, function = default_app, name
    app = system.apps.get(app_name)
    if app and attached and by and by.app == app_name:
        app = by.version
    is_own_helper = by is not None and by.app == app_name and by.has_own_definition
    if app is not None and (function in app.functions or is_own_helper):
        return app, function
    if app is None and app_name in system.problems:
        cause = system.problems[app_name].message
        raise Unavailable(f'The app "{app_name}" did not load. {cause}', code="app_broken")
    known = [f"{app.name}.{export}" for app in system.apps.values() for export in app.exports]
    raise NotFound(f'There is no function "{name}".{suggest(name, known)}', code="unknown_function")


def settings_of(system: CoreState, app: App) -> dict[str, Json]:
    defaults = {name: it.get("default") for name, it in app.manifest["settings"].items()}
    return defaults | system.settings.get(app.name, {})


def requirements_in_use(system: CoreState, name: str) -> list[list[str]]:
    """Those of each version of an app that a job may still run on."""
    versions = [system.apps.get(name), *system.old_versions.get(name, {}).values()]
    return [app.manifest["requirements"] for app in versions if app]


def hosted_names(system: CoreState) -> set[str]:
    return {name for name, app in system.apps.items() if app.hosted}
