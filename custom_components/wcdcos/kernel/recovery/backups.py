"""Keeps a backup whole while jobs go on, and tells afterwards that it has been restored.

Home Assistant copies live files one by one, and fails if one goes away meanwhile. So for that time
the database file stands still and only its log grows, any beginning of which is a consistent
state, and changes to files wait.
"""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from ...user.wcdcos.values import dumps
from ..core import disk
from ..core.clock import Clock
from .state import RecoveryState

_LOGGER = logging.getLogger(__name__)

_MARK = "backup-under-way"
_ASK_SECONDS = 60
_PATIENCE_SECONDS = {False: 0, None: 3600, True: 86_400}


def mark(root: Path, cache: Path) -> None:
    """A backup holds the first mark and leaves out the cache, which a restore also deletes."""
    for folder in (cache, root):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARK).touch()
        disk.sync(folder)


def unmark(root: Path, cache: Path) -> None:
    for folder in (root, cache):
        if is_marked(folder):
            (folder / _MARK).unlink()
            disk.sync(folder)


def is_marked(folder: Path) -> bool:
    return (folder / _MARK).exists()


def note_restore(system: RecoveryState, cache: Path) -> None:
    if is_marked(system.root) and not is_marked(cache):
        # A salvage may have come first: before the backup was made, or of the restored file.
        system.db.run(
            "INSERT INTO meta VALUES ('to_hold', 'restored')"
            " ON CONFLICT DO UPDATE SET value = 'set back' WHERE value = 'salvaged'"
        )
        system.db.run(
            "INSERT INTO meta VALUES ('incident', ?)"
            " ON CONFLICT DO UPDATE SET value = json_set(value, '$.restored', json('true'))",
            (dumps({"kind": "restored"}),),
        )
    unmark(system.root, cache)


def begin(system: RecoveryState) -> None:
    system.backup = system.backup or threading.Event()
    system.db.run("PRAGMA wal_checkpoint(TRUNCATE)")
    system.db.run("PRAGMA wal_autocheckpoint = 0")


def let_files_change(system: RecoveryState) -> None:
    if system.backup:
        system.backup.set()
        system.backup = None
        system.next_due = 0


def end(system: RecoveryState) -> None:
    let_files_change(system)
    # The backup read our file inside this process, and closing it dropped SQLite's locks.
    system.db.reopen()


class Deadline:
    """Ends a backup that was given up without a word, as when another integration refuses it.

    `is_running` says whether the backup is still being made, or gives None if it cannot tell.
    """

    def __init__(
        self, clock: Clock, is_running: Callable[[], bool | None], give_up: Callable[[], object]
    ) -> None:
        self._clock, self._is_running, self._give_up = clock, is_running, give_up
        self._began = clock.elapsed()
        self.cancel = clock.call_at(clock.time() + _ASK_SECONDS, self._ask)

    def _ask(self) -> None:
        if self._clock.elapsed() - self._began < _PATIENCE_SECONDS[self._is_running()]:
            self.cancel = self._clock.call_at(self._clock.time() + _ASK_SECONDS, self._ask)
        else:
            _LOGGER.warning("A backup began and never reported its end. Going on without it")
            self._give_up()
