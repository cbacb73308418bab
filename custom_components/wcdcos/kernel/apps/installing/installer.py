"""The event loop's side of installing: it stores packages, and carries out what was decided.

Every step may be done twice, so after a crash `resume` goes on from the table `installs`.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from ....user.wcdcos.errors import Invalid, NotFound, Unavailable
from ....user.wcdcos.schema import conform
from ....user.wcdcos.values import Json
from ...core.clock import Cancel
from ...core.identity import Identity
from ...core.state import Event, Run
from ...storage import paths
from .. import manifest, snapshots
from ..loader import Loader
from ..state import AppsState
from . import packages, removal, table

_LOGGER = logging.getLogger(__name__)

CLEAN_UP_SECONDS = 300
_ANSWER_SECONDS = 20


class Installer:
    def __init__(
        self,
        root: Path,
        loader: Loader,
        run: Run[AppsState],
        call: Callable[..., Awaitable[Json]],
        listen: Callable[[Callable[[Event], None]], Cancel],
    ) -> None:
        self._root, self._loader = root, loader
        self._run, self._call, self._listen = run, call, listen
        self._lock = asyncio.Lock()
        self._removals: dict[str, asyncio.Task[None]] = {}

    async def offer(
        self,
        who: Identity,
        files: Mapping[str, bytes],
        origin: dict[str, Json],
        version: str | None = None,
    ) -> tuple[str, str]:
        """Give the app's name and its status. `origin` has the `source`, which an upload lacks."""
        await self._call(who, "access.check", capability="admin")
        name, package = await asyncio.to_thread(packages.describe, files)
        found = package["version"]
        if version and found and found.removeprefix("v") != version.removeprefix("v"):
            raise Invalid(f'The archive holds version "{found}", not "{version}".')

        def store() -> dict[str, Json]:
            copy = snapshots.store_files(files, self._root / packages.FOLDER / name)
            return {"package": package | origin | {"digest": copy.name}}

        return name, await self._decide(who, "installs.offer", name, store)

    async def accept(self, who: Identity, name: str, digest: str | None = None) -> str:
        return await self._decide(who, "installs.accept", name, lambda: {"digest": digest})

    async def roll_back(self, who: Identity, name: str) -> str:
        return await self._decide(who, "installs.roll_back", name, dict)

    async def remove(self, who: Identity, name: str, delete_data: bool) -> str:
        """If the jobs' clean-up takes long, this answers "removing" and goes on."""
        async with self._lock:
            await self._call(who, "installs.remove", app=name, delete_data=delete_data)
        await self.resume()
        if task := self._removals.get(name):
            await asyncio.wait([task], timeout=_ANSWER_SECONDS)
            if not task.done() or task.cancelled():
                return "removing"
            task.result()
        return "removed"

    async def export(self, who: Identity, name: str) -> bytes:
        await self._call(who, "access.check", capability="admin")
        folder = self._root / "apps" / conform(manifest.NAME, name, ("app",))
        if not await asyncio.to_thread(folder.is_dir):
            raise NotFound(f'There is no app "{name}" in the folder of apps.')
        secrets = await self._run(lambda system: system.vault.secrets(name))
        return await _on_disk(packages.zipped, folder, secrets)

    async def resume(self) -> None:
        """Call it before the loader looks, as a crash may have left an app without its folder."""
        async with self._lock:
            for install in await self._run(table.load_all):
                name = install.app
                if install.state == "placing":
                    try:
                        await self._place(install)
                    except (Invalid, Unavailable) as error:
                        _LOGGER.error('The app "%s" is not in place yet: %s', name, error)
                elif install.state == "removing" and name not in self._removals:
                    task = asyncio.create_task(self._remove(name), name="wcdcos removal")
                    self._removals[name] = task

    async def close(self) -> None:
        tasks = list(self._removals.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _decide(
        self, who: Identity, syscall: str, name: str, prepare: Callable[[], dict[str, Json]]
    ) -> str:
        await self._call(who, "access.check", capability="admin")
        conform(manifest.NAME, name, ("app",))
        # A caller who gives up must leave no folder half moved.
        return await asyncio.shield(self._carry_out(who, syscall, name, prepare))

    async def _carry_out(
        self, who: Identity, syscall: str, name: str, prepare: Callable[[], dict[str, Json]]
    ) -> str:
        async with self._lock:
            await self._after_backup()
            try:
                arguments = await _on_disk(prepare)
                present = await _on_disk(packages.keep_folder, self._root, name)
                status: str = await self._call(who, syscall, app=name, present=present, **arguments)
                install = await self._run(partial(table.load, app=name))
                if install.state == "placing":
                    await self._place(install)
            finally:
                await self._drop_packages()
        if status != "needs_acceptance":
            await self._loader.reload([name])
        return status

    async def _place(self, install: table.Install) -> None:
        assert install.package
        root, name, digest = self._root, install.app, install.package["digest"]
        await self._after_backup()
        is_whole = await _on_disk(snapshots.find, root / packages.FOLDER / name, digest)
        if is_whole:
            await _on_disk(packages.prepare, root, name, digest)
            async with self._loader.listing:
                await _on_disk(packages.swap, root, name, True)
            await _on_disk(packages.tidy, root, name, True)
        install.state = None
        await self._run(partial(table.save, install=install))
        if not is_whole:
            raise Invalid(f'The stored copy of "{name}" is damaged. Install it again.')

    async def _remove(self, name: str) -> None:
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._end_jobs(name), CLEAN_UP_SECONDS)
            async with self._lock:
                await self._after_backup()
                async with self._loader.listing:
                    await _on_disk(packages.swap, self._root, name, False)
                await _on_disk(packages.tidy, self._root, name, False)
                await self._loader.unload(name)
                if (await self._run(partial(table.load, app=name))).erase:
                    await _on_disk(packages.delete, paths.folder_of(self._root, f"app:{name}"))
                    tops = None
                    while tops != []:
                        tops = await self._run(
                            partial(removal.erase_some_jobs, app=name, tops=tops)
                        )
                await self._run(partial(removal.finish, app=name))
                await self._drop_packages()
        finally:
            del self._removals[name]

    async def _end_jobs(self, name: str) -> None:
        changed = asyncio.Event()
        stop = self._listen(lambda event: changed.set() if event.kind in ("jobs", "apps") else None)
        try:
            while await self._run(partial(removal.cancel_jobs, app=name)):
                await changed.wait()
                changed.clear()
        finally:
            stop()

    async def _drop_packages(self) -> None:
        def in_use(system: AppsState) -> set[Path]:
            installs = table.load_all(system)
            kept = [(it.app, package) for it in installs for package in (it.package, it.previous)]
            kept += table.offers(system).items()
            return {store / app / package["digest"] for app, package in kept if package}

        store = self._root / packages.FOLDER
        await asyncio.to_thread(snapshots.keep_only, store, await self._run(in_use))

    async def _after_backup(self) -> None:
        """A backup fails if a file goes away."""
        if over := await self._run(lambda system: system.backup):
            await asyncio.to_thread(over.wait)


async def _on_disk[*A, T](work: Callable[[*A], T], *arguments: *A) -> T:
    try:
        return await asyncio.to_thread(work, *arguments)
    except OSError as error:
        raise Unavailable(f"The app's files could not be read or written: {error}") from None
