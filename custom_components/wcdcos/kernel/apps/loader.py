"""Brings the catalog into line with the apps' folders."""

import asyncio
import shutil
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.schema import Mismatch, conform
from ...user.wcdcos.values import Json
from ...user.wcdcos.yamlfile import DefinitionError, YamlFile
from ..core.app import MANIFEST, App, Problem, hosted_names
from ..core.state import Run
from ..process.workers.crashes import KEEPS_CRASHING, set_problem
from ..process.workers.launch import Launcher, LaunchError, WorkerSpec
from . import catalog, loops, manifest, references, snapshots
from .describe import describe
from .installing import removal
from .state import AppsState

_PAUSES = (KEEPS_CRASHING, loops.TRIGGER_LOOP)


class Loader:
    def __init__(
        self,
        folder: Path,
        shipped: Path | None,
        store: Path,
        former_store: Path,
        launcher: Launcher,
        run: Run[AppsState],
    ) -> None:
        self._folder = folder
        self._shipped = shipped
        self._store = store
        self._former_store = former_store
        """Where format 1 kept its copies."""
        self.loads = 0
        self._launcher = launcher
        self._run = run
        self.listing = asyncio.Lock()
        """Whoever replaces a folder holds it, so that the app is not taken for deleted."""
        self._describing = asyncio.Semaphore(4)
        self._tasks: set[asyncio.Task[None]] = set()
        self._app_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._importing: dict[str, tuple[str, asyncio.Task[Json]]] = {}
        self._newest: dict[str, App | None] = {}
        self._refused: set[str] = set()
        """Apps that call an export which another app may yet come to have."""

    async def reload(self, only: Collection[str] | None = None, resume: bool = True) -> None:
        """Without `resume`, only a real change ends an app's pause."""
        # A task of its own, so that a caller who gives up leaves no load half done.
        task = asyncio.create_task(self._reload(only, resume), name="wcdcos reload")
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()

    async def unload(self, name: str) -> None:
        """An app that is being removed outlasts its folder until this is called."""
        async with self._app_locks[name]:
            await self._run(partial(catalog.remove, name=name))
        await self.reload([name])

    def is_built_in(self, name: str) -> bool:
        return name in snapshots.app_folders(self._shipped)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _reload(self, only: Collection[str] | None, resume: bool) -> None:
        self.loads += 1
        try:
            await self._update_all(only, resume)
        finally:
            self.loads -= 1
        await self._run(_note_reload)

    async def _update_all(self, only: Collection[str] | None, resume: bool) -> None:
        async with self.listing:
            own = await asyncio.to_thread(snapshots.app_folders, self._folder)
            shipped = await asyncio.to_thread(snapshots.app_folders, self._shipped)
            folders = own | shipped
            known = await self._run(lambda system: {*system.apps, *system.problems})
            hosted = await self._run(hosted_names)
        names = {*known, *folders, *self._importing} - hosted
        if only is not None:
            names &= {*only, *self._refused}
        # An app that calls another's new export is checked once that one has loaded.
        deferred: list[App] = []
        async with asyncio.TaskGroup() as group:
            for name in sorted(names):
                group.create_task(
                    self._update(name, folders.get(name), name in shipped, resume, deferred)
                )
        callers = [app for app in deferred if self._newest[app.name] == app]
        self._refused.update(await self._run(partial(_install_callers, deferred=callers)))
        await self._run(partial(_report_taken, taken={*hosted, *shipped}, own=set(own)))
        if only is None:
            await asyncio.to_thread(shutil.rmtree, self._former_store, ignore_errors=True)

    async def _update(
        self, name: str, folder: Path | None, shipped: bool, resume: bool, deferred: list[App]
    ) -> None:
        """Each app takes turns with itself only, so one that is slow to load holds up no other."""
        await self._drop_stale_import(name, folder)
        async with self._app_locks[name]:
            self._refused.discard(name)
            if folder is None:
                folder = await self._run(partial(removal.stand_in_or_drop, app=name))
            if folder is None:
                self._newest[name] = None
                return
            known = await self._run(lambda system: system.apps.get(name))
            caller = self._newest[name] = await self._load(name, folder, known, shipped, resume)
            if caller:
                deferred.append(caller)

    async def _drop_stale_import(self, name: str, folder: Path | None) -> None:
        """The version that fixes an import that hangs does not wait for that import."""
        if importing := self._importing.get(name):
            digest = None
            with suppress(Invalid, OSError):
                if folder:
                    digest = await asyncio.to_thread(snapshots.digest_of, folder)
            if digest != importing[0]:
                importing[1].cancel()

    async def _describe(self, app: App) -> App | None:
        """The app with its functions, unless a newer version has come meanwhile."""
        spec = await self._run(partial(WorkerSpec.of, app=app, newest=app))
        async with self._describing:
            task = asyncio.create_task(describe(self._launcher, spec))
            self._importing[app.name] = app.digest, task
            try:
                await asyncio.wait([task])
            finally:
                del self._importing[app.name]
                task.cancel()
                await asyncio.wait([task])
        return None if task.cancelled() else replace(app, functions=task.result())

    async def _load(
        self, name: str, folder: Path, known: App | None, shipped: bool, resume: bool
    ) -> App | None:
        """Install the app or note its problem. One that calls other apps is given back instead."""
        store = self._store / name
        file = None
        try:
            _check_name(name)
            copy = await asyncio.to_thread(snapshots.take, folder, store)
            # A migration marks the descriptions that a new release has outdated.
            is_outdated = known and any(it.get("outdated") for it in known.functions.values())
            if known and known.digest == copy.name and not is_outdated:
                # Workers stay for as long as the catalog holds the very object that they run.
                same = replace(known, code=copy, shipped=shipped)
                same = known if same == known else same
                await self._run(partial(_install_again, app=same, resume=resume))
                return None
            file = await asyncio.to_thread(manifest.read, copy, name)
            app = await self._describe(App(name, copy.name, file.data, {}, copy, shipped))
            if app is None:
                return None
            references.check_manifest(app, file)
        except (Invalid, LaunchError, OSError) as error:
            previous = None
            if known:
                kept = await asyncio.to_thread(self._copy_of, known)
                previous = replace(known, code=kept, shipped=shipped)
            await self._run(
                partial(_keep, name=name, previous=previous, problem=_problem(error, file))
            )
            return None
        if any(function.get("calls") for function in app.functions.values()):
            return app
        await self._run(partial(catalog.install, app=app))
        return None

    def _copy_of(self, app: App) -> Path | None:
        if former := snapshots.find(self._former_store / app.name, app.digest):
            snapshots.take(former, self._store / app.name)
        return snapshots.find(self._store / app.name, app.digest)


def _install_again(system: AppsState, app: App, resume: bool) -> None:
    # Decided here, as the pause may have begun while the folder was being read.
    problem = system.problems.get(app.name)
    if resume or not (problem and problem.code in _PAUSES):
        catalog.install(system, app)


def _check_name(name: str) -> None:
    try:
        conform(manifest.NAME, name)
    except Mismatch:
        cause = f'Rename the folder "{name}": an app\'s name is lower-case letters and digits.'
        raise DefinitionError(MANIFEST, None, cause) from None


def _problem(error: Exception, file: YamlFile | None) -> Problem:
    if isinstance(error, DefinitionError):
        return Problem(error.code, **error.details)
    if not isinstance(error, LaunchError):
        return Problem("invalid_app", str(error))
    line = None
    if file and error.code == "requirement_failed":
        listed = file.data["requirements"]
        index = listed.index(error.requirement) if error.requirement in listed else 0
        line = file.line(("requirements", index))
    return Problem(error.code, str(error), line=line)


def _keep(system: AppsState, name: str, previous: App | None, problem: Problem) -> None:
    """The new version is broken, so the last good one goes on."""
    if previous is not None and system.apps.get(name) != previous:
        system.apps = system.apps | {name: previous}
    blocks = previous is None or previous.code is None
    set_problem(system, name, replace(problem, blocks=blocks))


def _install_callers(system: AppsState, deferred: list[App]) -> list[str]:
    """Gives the names of those that were refused."""
    apps = system.apps | {app.name: app for app in deferred}
    refused = []
    for app in deferred:
        problem = references.unknown_call(app, apps)
        if problem is None:
            catalog.install(system, app)
            continue
        known = system.apps.get(app.name)
        if known and known.code is None and app.code:
            known = replace(known, code=snapshots.find(app.code.parent, known.digest))
        _keep(system, app.name, known, problem)
        refused.append(app.name)
    return refused


def _report_taken(system: AppsState, taken: set[str], own: set[str]) -> None:
    for name in hosted_names(system) - own:
        set_problem(system, name, None)
    for name in taken & own:
        cause = f'The name "{name}" belongs to an app of wcdcOS. Rename your folder.'
        set_problem(system, name, Problem("invalid_app", cause))


def _note_reload(system: AppsState) -> None:
    # Once, also if no app has changed, so that what could not be set up for one is tried again.
    system.emit("apps")
    system.copies_changed = system.versions_changed = True
