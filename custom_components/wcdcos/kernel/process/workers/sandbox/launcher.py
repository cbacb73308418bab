"""Chooses the form of the sandbox and starts workers in it."""

import asyncio
import logging
import os
import sys
from pathlib import Path

from ..bytecode import Bytecode
from ..environments import Environments
from ..launch import LaunchError, WorkerSpec
from .child import WorkerProcess
from .confine.plan import Form, Plan
from .seccomp import ARCHITECTURES, build_filter
from .temp import TempFolders
from .view import NAME_SERVICE, Host, View

__all__ = ["Form", "ProcessLauncher"]

_LOGGER = logging.getLogger(__name__)

SDK = Path(__file__).parents[4] / "user"
# Plus the worker's pid, which Linux keeps unique while any process of its group lives.
# The range lies above those that systemd and container runtimes hand out.
_FIRST_UID = 0x7100_0000


class ProcessLauncher:
    """Starts each worker as a confined OS process.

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
        self._surveying = asyncio.Lock()
        self._probing = asyncio.Lock()

    async def form(self) -> Form:
        """The strongest form that works here, found by trying it."""
        async with self._probing:
            if self._form is None:
                self._form = await self._probe()
            return self._form

    async def launch(self, spec: WorkerSpec) -> WorkerProcess:
        try:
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
            await self._bytecode.refresh(self._sdk, *filter(None, [spec.code]))
            return await self._start(spec, form, self._entry, environment)
        except OSError as error:
            raise _cannot_start(spec, str(error)) from error

    async def _probe(self) -> Form:
        if sys.platform == "linux" and os.uname().machine in ARCHITECTURES:
            forms: tuple[Form, ...] = ("namespaces", "landlock")
            for form in forms:
                try:
                    child = await self._start(WorkerSpec("probe", None), form, None, None)
                except LaunchError as error:
                    _LOGGER.info("No sandbox with %s: %s", form, error)
                else:
                    await child.wait()
                    return form
        return "none"

    async def _start(
        self, spec: WorkerSpec, form: Form, entry: str | None, environment: Path | None
    ) -> WorkerProcess:
        async with self._surveying:
            if self._surveyed is None:
                self._surveyed = await asyncio.to_thread(self._survey)
        host, view = self._surveyed
        own = filter(None, (spec.code, environment, *(NAME_SERVICE if spec.network else ())))
        view = await asyncio.to_thread(view.plus, own)
        temp = await asyncio.to_thread(self._temp_folders.make, form)
        variables = {**host.variables, "PYTHONHASHSEED": "0", "TZ": spec.time_zone}
        if form != "namespaces":
            variables["TMPDIR"] = str(temp)
        child = await WorkerProcess.spawn(spec.app, temp)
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
            entry=entry,
            sdk=str(self._sdk),
            environment=str(environment) if environment else None,
            borrowed=host.borrowed,
            variables=variables,
            readable=[str(path) for path in view.readable],
            links={str(path): target for path, target in view.links.items()},
            temp=str(temp),
            network=spec.network,
            memory_mb=spec.memory_mb,
            uid=_FIRST_UID + child.pid if own_uid else None,
            landlock_abi=self._landlock_abi,
            seccomp=seccomp.hex(),
            watch=child.watch,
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
