"""What the kernel needs from whoever starts its workers."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ...core.app import App, requirements_in_use
from ...core.state import CoreState


class LaunchError(Exception):
    """A worker cannot start, or its requirements cannot be installed."""

    def __init__(self, code: str, message: str, requirement: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.requirement = requirement


@dataclass(frozen=True, slots=True)
class WorkerSpec:
    """Everything that a worker may reach."""

    app: str
    code: Path | None
    """The kernel's own copy of the app's folder. A hosted app has none."""
    requirements: Sequence[str] = ()
    network: bool = False
    memory_mb: int = 512
    shipped: bool = False
    """Part of wcdcOS, so it may run on a system that has no sandbox."""
    time_zone: str = "UTC"
    kept_requirements: Sequence[Sequence[str]] = ()
    """Those of the app's other versions, whose environments must stay."""

    @classmethod
    def of(cls, system: CoreState, app: App, newest: App) -> WorkerSpec:
        """Code and requirements are the version's own. What it may do is up to the newest."""
        rights = newest.manifest["network"], newest.manifest["memory"] or 512, newest.shipped
        kept = requirements_in_use(system, app.name)
        return cls(
            app.name, app.code, app.manifest["requirements"], *rights, system.time_zone, kept
        )


class Child(Protocol):
    """A started worker. It runs `wcdcos.worker.main` on the other end of the stream."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    def kill(self) -> None:
        """End it now, with all that it started, and unwind nothing."""

    async def wait(self) -> str:
        """Wait for its end and say in a few words what ended it."""


class Launcher(Protocol):
    async def launch(self, spec: WorkerSpec) -> Child:
        """Start a worker, building its environment first if that is missing."""
