"""Keeps a backup whole while jobs go on, and tells afterwards that it has been restored.

Home Assistant copies live files one by one, and fails if one goes away meanwhile. So for that time
the database file stands still and only its log grows, any beginning of which is a consistent
state, and changes to files wait.
"""

import threading
from pathlib import Path

from ...user.wcdcos.values import dumps
from ..core import disk
from ..core.offload import Offload
from .state import RecoveryState, Request

_MARK = "backup-under-way"
_OVER = object()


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


def wait_if_under_way(request: Request) -> None:
    done, backup = request.offloaded, request.system.backup
    if done is not None and not done.exception() and done.result() is _OVER:
        request.offloaded = None
    if backup is not None:
        raise Offload(lambda: backup.wait() and _OVER)
