"""Chooses the form of the sandbox and starts workers in it."""

import asyncio
import logging
import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

from ..bytecode import Bytecode
from ..environments import Environments
from ..launch import LaunchError, WorkerSpec
from .child import WorkerProcess
from .confine.plan import Form, Plan, Preload, Setup
from .seccomp import ARCHITECTURES, build_filter
from .temp import TempFolders
from .view import NAME_SERVICE, Host, View
from .zygote import Zygote

__all__ = ["Form", "ProcessLauncher"]

_LOGGER = logging.getLogger(__name__)

SDK = Path(__file__).parents[4] / "user"
# Plus the worker's pid, which Linux keeps unique while any process of its group lives.
# The range lies above those that systemd and container runtimes hand out.
_FIRST_UID = 0x7100_0000


class ProcessLauncher:
    """Starts each worker as a confined OS process, forked from a zygote that has loaded the SDK.

    The zygote starts with the first worker. It ends with the last, unless it is to `keep_warm`.

    The keyword arguments are for tests: they force a form, replace the worker's main module and
    the folder that it is imported from, and use Landlock as an older kernel offers it.
    """

    def __init__(
        self,
        config_dir: Path,
        cache_dir: Path,
        *,
        form: Form | None = None,
        entry: str = "wcdcos.worker",
        sdk: Path = SDK,
        landlock_abi: int | None = None,
    ) -> None:
        self.unsandboxed: set[str] = set()
        """The apps that may run where there is no sandbox."""
        self._config_dir = config_dir
        self._temp_folders = TempFolders(cache_dir / "tmp")
        self._form = form
        self._entry = entry
        self._sdk = sdk
        self._landlock_abi = landlock_abi
        self._bytecode = Bytecode()
        self.environments = Environments(cache_dir / "environments", self._bytecode)
        self._surveyed: tuple[Host, View] | None = None
        self._zygote: Zygote | None = None
        self._users = 0
        self._is_kept = self._is_closed = False
        self._kept_with = Preload.WARMED
        self._stopping: set[asyncio.Future[Any]] = set()
        self._starting = asyncio.Lock()
        self._probing = asyncio.Lock()

    async def form(self) -> Form:
        """The strongest form that works here, found by trying it."""
        async with self._probing:
            if self._form is None:
                self._form = await self._probe()
            return self._form

    def keep_warm(self, wanted: bool, *, everything: bool = False) -> None:
        """Have the zygote outlast its workers. Whoever asks for that must `close` the launcher.

        With `everything`, it also holds the parts of the SDK that only some apps need.
        """
        self._kept_with = Preload.EVERYTHING if everything else Preload.WARMED
        self._is_kept = wanted and not self._is_closed
        self._stop_if_unused()

    async def close(self) -> None:
        self._is_closed = True
        self.keep_warm(False)
        if self._stopping:
            await asyncio.wait(self._stopping)

    async def launch(self, spec: WorkerSpec) -> WorkerProcess:
        try:
            async with self._in_use():
                return await self._launch(spec)
        except OSError as error:
            raise _cannot_start(spec, str(error)) from error

    async def _launch(self, spec: WorkerSpec) -> WorkerProcess:
        form = await self.form()
        if form == "none" and not (spec.shipped or spec.app in self.unsandboxed):
            raise LaunchError(
                "sandbox_unavailable",
                f'The app "{spec.app}" was not started: this system offers neither namespaces '
                "nor Landlock, so it would have all the rights of Home Assistant. "
                "An administrator can accept that under Settings > System > Repairs.",
            )
        environment = await self.environments.provide(
            spec.app, spec.requirements, spec.kept_requirements
        )
        if spec.code:
            await self._bytecode.refresh(spec.code)
        preload = self._kept_with if self._is_kept else Preload.ENTRY
        return await self._start(spec, form, preload, environment)

    async def _probe(self) -> Form:
        if sys.platform == "linux" and os.uname().machine in ARCHITECTURES:
            forms: tuple[Form, ...] = ("namespaces", "landlock")
            for form in forms:
                try:
                    child = await self._start(
                        WorkerSpec("probe", None), form, Preload.NOTHING, None
                    )
                except LaunchError as error:
                    _LOGGER.info("No sandbox with %s: %s", form, error)
                else:
                    await child.wait()
                    return form
        return "none"

    @asynccontextmanager
    async def _in_use(self) -> AsyncIterator[None]:
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            self._stop_if_unused()
            if self._stopping and not self._users:
                await asyncio.wait(self._stopping)

    def _stop_if_unused(self) -> None:
        if self._zygote and not (self._users or self._is_kept):
            ended, self._zygote = self._zygote.stop(), None
            self._stopping.add(ended)
            ended.add_done_callback(self._stopping.discard)

    async def _ready(self) -> tuple[Host, View, Zygote]:
        async with self._starting:
            if self._surveyed is None:
                self._surveyed = await asyncio.to_thread(self._survey)
            host, view = self._surveyed
            if self._zygote and not self._zygote.is_alive:
                self._zygote.stop()
                self._zygote = None
            if self._zygote is None:
                await self._bytecode.refresh(self._sdk)
                setup = Setup(entry=self._entry, sdk=str(self._sdk), borrowed=host.borrowed)
                self._zygote = await Zygote.start(setup, host.variables)
            return host, view, self._zygote

    async def _start(
        self, spec: WorkerSpec, form: Form, preload: Preload, environment: Path | None
    ) -> WorkerProcess:
        own = filter(None, (spec.code, environment, *(NAME_SERVICE if spec.network else ())))
        afterwards = AsyncExitStack()
        try:
            await afterwards.enter_async_context(self._in_use())
            host, shared, zygote = await self._ready()
            view, temp = await asyncio.to_thread(
                lambda: (shared.plus(own), self._temp_folders.make(form))
            )
            afterwards.push_async_callback(
                lambda: asyncio.to_thread(shutil.rmtree, temp, ignore_errors=True)
            )
            child = await WorkerProcess.spawn(zygote, preload, afterwards.aclose)
        except BaseException:
            await afterwards.aclose()
            raise
        variables = host.variables | {"TZ": spec.time_zone}
        if form != "namespaces":
            variables["TMPDIR"] = str(temp)
        own_uid = host.has_uids and form != "none"
        seccomp = b""
        if form != "none":
            seccomp = build_filter(
                os.uname().machine,
                pid=child.pid,
                network=spec.network,
                own_uid=own_uid,
                mounts=form == "namespaces",
            )
        plan = Plan(
            form=form,
            app=spec.app if preload else None,
            code=str(spec.code) if spec.code else None,
            environment=str(environment) if environment else None,
            variables=variables,
            readable=[str(path) for path in view.readable],
            links={str(path): target for path, target in view.links.items()},
            temp=str(temp),
            network=spec.network,
            memory_mb=spec.memory_mb,
            uid=_FIRST_UID + child.pid if own_uid else None,
            landlock_abi=self._landlock_abi,
            seccomp=seccomp.hex(),
        )
        try:
            if await child.confine(plan):
                return child
            raise _cannot_start(spec, await child.wait())
        except BaseException:
            child.kill()
            await child.wait()
            raise

    def _survey(self) -> tuple[Host, View]:
        self._temp_folders.sweep()
        host = Host.survey()
        return host, View().plus([*host.paths, self._sdk], hiding=self._config_dir.resolve())


def _cannot_start(spec: WorkerSpec, cause: str) -> LaunchError:
    return LaunchError("worker_failed", f'The worker of "{spec.app}" could not start: {cause}')
