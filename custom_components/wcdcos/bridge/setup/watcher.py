"""Hears from the operating system of changes to apps, to their files and to secrets.yaml."""

import asyncio
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from homeassistant.core import HassJob, HomeAssistant
from watchdog import events
from watchdog.observers import Observer

from ...kernel import is_source
from ...user.wcdcos.errors import Unavailable
from .runtime import WcdcosEntry
from .settings import SETTINGS, secrets_file

_SAVE_SECONDS = 0.3
_COPY_SECONDS = 1.0
# A program may keep its file open for good.
_LONGEST_OPEN_SECONDS = 30
_NEW_FOLDER = "new folder"

type _Kinds = list[type[events.FileSystemEvent]]

_FOLDERS: _Kinds = [events.DirCreatedEvent, events.DirMovedEvent]
# Without "modified", Home Assistant's own database and log do not wake us.
_SAVES: _Kinds = [
    events.FileClosedEvent,
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
]
_CHANGES: _Kinds = [*_SAVES, events.FileModifiedEvent]
_OPENS: _Kinds = [events.FileOpenedEvent, events.FileClosedNoWriteEvent]


class _Debouncer[T]:
    """Reports things once they have stopped changing. It has a timer only while something waits."""

    def __init__(self, quiet: float, report: Callable[[list[T]], None]) -> None:
        self.open: set[T] = set()
        """Files that are open. A copy over a slow network pauses for longer than `quiet`."""
        self._quiet = quiet
        self._report = report
        self._loop = asyncio.get_running_loop()
        self._touched: dict[T, float] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._closed = False

    def touch(self, thing: T) -> None:
        if not self._closed:
            self._touched[thing] = self._loop.time()
            self._timer = self._timer or self._loop.call_later(self._quiet, self._check)

    def close(self) -> None:
        self._closed = True
        if self._timer:
            self._timer.cancel()

    def _check(self) -> None:
        now = self._loop.time()
        settled = [
            thing
            for thing, at in self._touched.items()
            if now - at >= (_LONGEST_OPEN_SECONDS if thing in self.open else self._quiet)
        ]
        for thing in settled:
            del self._touched[thing]
        self._timer = self._loop.call_later(self._quiet / 3, self._check) if self._touched else None
        if settled:
            self._report(settled)


class _Handler(events.FileSystemEventHandler):
    """Passes each event to the loop, with the parts of its path below `folder`."""

    def __init__(
        self,
        loop: asyncio.AbstractEventLoop,
        folder: Path,
        hear: Callable[[tuple[str, ...], str], None],
    ) -> None:
        self._loop, self._folder, self._hear = loop, folder, hear

    def dispatch(self, event: events.FileSystemEvent) -> None:
        how = _NEW_FOLDER if isinstance(event, events.DirCreatedEvent) else event.event_type
        for path in filter(None, (event.src_path, event.dest_path)):
            with suppress(ValueError):
                if parts := Path(os.fsdecode(path)).relative_to(self._folder).parts:
                    self._loop.call_soon_threadsafe(self._hear, parts, how)


class Watcher:
    def __init__(self, hass: HomeAssistant, entry: WcdcosEntry) -> None:
        self._hass, self._entry = hass, entry
        self._kernel = entry.runtime_data.kernel
        self._observer = Observer()
        # Taken in the executor, whose work goes on when an unload cancels the task that asked.
        self._lock = threading.Lock()
        self._stopped = False
        self._apps: _Debouncer[str] = _Debouncer(_SAVE_SECONDS, self._apps_settled)
        self._files: _Debouncer[tuple[str, ...]] = _Debouncer(_COPY_SECONDS, self._files_settled)
        self._others: _Debouncer[str] = _Debouncer(_SAVE_SECONDS, self._others_settled)

    async def start(self) -> None:
        await self._hass.async_add_executor_job(self._renew)

    async def stop(self) -> None:
        self._stopped = True
        for debouncer in (self._apps, self._files, self._others):
            debouncer.close()
        await self._hass.async_add_executor_job(self._renew)

    def _renew(self) -> None:
        with self._lock:
            if self._stopped:
                self._unwatch()
            else:
                self._watch()

    def _watch(self) -> None:
        observer = Observer()
        root = self._kernel.root
        for folder, hear, kinds, recursive in (
            (
                root / "apps",
                self._app_touched,
                [*_CHANGES, *_FOLDERS, events.DirDeletedEvent],
                True,
            ),
            (
                root / "files",
                self._file_touched,
                [*_CHANGES, *_OPENS, events.DirCreatedEvent],
                True,
            ),
            (root, self._other_touched, _FOLDERS, False),
            (root.parent, self._other_touched, _SAVES, False),
        ):
            folder.mkdir(exist_ok=True)
            handler = _Handler(self._hass.loop, folder.resolve(), hear)
            observer.schedule(
                handler, str(folder.resolve()), recursive=recursive, event_filter=kinds
            )
        # The old one stops second, so that no change falls between the two.
        observer.start()
        self._unwatch()
        self._observer = observer

    def _unwatch(self) -> None:
        self._observer.stop()
        if self._observer.is_alive():
            self._observer.join()

    def _app_touched(self, parts: tuple[str, ...], how: str) -> None:
        if all(map(is_source, parts)):
            self._apps.touch(parts[0])
            if how == _NEW_FOLDER:
                self._others.touch(how)

    def _file_touched(self, parts: tuple[str, ...], how: str) -> None:
        if how == _NEW_FOLDER:
            self._others.touch(how)
            return
        if how == events.EVENT_TYPE_OPENED:
            self._files.open.add(parts)
            return
        if how not in (events.EVENT_TYPE_CREATED, events.EVENT_TYPE_MODIFIED):
            self._files.open.discard(parts)
        if how != events.EVENT_TYPE_CLOSED_NO_WRITE and len(parts) > 1:
            self._files.touch(parts)

    def _other_touched(self, parts: tuple[str, ...], how: str) -> None:
        if parts[0] in (secrets_file.NAME, "apps", "files"):
            self._others.touch(parts[0])

    def _apps_settled(self, apps: list[str]) -> None:
        self._run(self._kernel.reload(apps, resume=False))

    def _files_settled(self, files: list[tuple[str, ...]]) -> None:
        by_app = defaultdict(list)
        for app, *path in files:
            by_app[app].append("/".join(path))
        for app, paths in by_app.items():
            self._run(self._kernel.files_changed(app, paths))

    def _others_settled(self, names: list[str]) -> None:
        if secrets_file.NAME in names:
            self._run(self._hass.data[SETTINGS].read_file())
        if "apps" in names or "files" in names:
            self._run(self._watch_replacement())
        elif _NEW_FOLDER in names:
            # watchdog 6, which Folder Watcher pins, does not look into a folder that was moved in.
            self._run(self.start())

    async def _watch_replacement(self) -> None:
        """A watch ends with its folder, so one that was replaced whole needs a new one."""
        await self.start()
        await self._kernel.reload(resume=False)

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        async def run() -> None:
            with suppress(Unavailable):
                await work

        self._entry.async_create_background_task(self._hass, run(), "wcdcos watcher")


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    watcher = Watcher(hass, entry)
    entry.async_on_unload(watcher.stop)
    entry.async_on_unload(hass.async_add_shutdown_job(HassJob(watcher.stop)))
    await watcher.start()
