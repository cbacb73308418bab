"""The disk: room that is kept free, a reserve for when it is full, and giving pages back.

Large writes stop at a margin, so that one app cannot take the room that other jobs need to finish.
If something else fills the disk, a reserve is let go: half for the jobs that are stored, and the
rest a slice at a time for cancelling and deleting.
"""

import errno
import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.values import MIB, dumps
from ..core import disk, offload
from ..core.database import PAGE_SIZE
from ..core.request import Arguments
from . import quota
from .state import Request, StorageState

MARGIN_BYTES = 64 * MIB
_RESERVE_BYTES = 8 * MIB
_SMALL_BYTES = 64 * 1024
_LARGEST_REQUEST = 64 * MIB
_LOOK_AGAIN_SECONDS = 60
# Fewer free pages than this are soon used again.
_SLACK_BYTES = 2 * MIB
_MOST_SLACK_BYTES = 16 * MIB
_PAGES_AT_ONCE = 500
# With this much room, it is the file that is too large, and that must not stop other jobs.
_ENOUGH_BYTES = MIB


def look(system: StorageState) -> None:
    """Before each transaction: note the room that is left, and let go of the reserve or take it."""
    with suppress(OSError):
        status = os.statvfs(system.root)
        free = status.f_frsize * (status.f_bavail if os.geteuid() else status.f_bfree)
        total = status.f_frsize * status.f_blocks
        system.free_bytes, system.margin = free, min(MARGIN_BYTES, total // 4)
        size, was_full = min(_RESERVE_BYTES, total // 16), system.full is not None
        if not was_full and free < size // 4:
            system.full = threading.Event()
            system.emit("storage", problem(system))
            system.wake_at(system.now + _LOOK_AGAIN_SECONDS)
            system.reserve.resize(system.reserve.size // 2)
        elif (was_full or not system.reserve.is_open) and free + system.reserve.size >= size * 1.5:
            if was_full:
                stop_waiting(system)
                system.emit("storage")
            system.reserve.open(system.root)
            system.reserve.resize(size)


def problem(system: StorageState) -> Unavailable | None:
    message = "The disk is full, so nothing new is stored. Cancelling and deleting still work."
    return Unavailable(message, code="disk_full") if system.full else None


def stop_waiting(system: StorageState) -> None:
    if system.full:
        system.full.set()
        system.full = None


def make_room(system: StorageState) -> None:
    piece = min(_RESERVE_BYTES, system.margin // 4) // 16
    if system.full and system.free_bytes < piece:
        system.reserve.resize(max(system.reserve.size - piece, 0))


def require_room(request: Request, arguments: Arguments) -> None:
    system, process = request.system, request.process
    if system.free_bytes > system.margin + _LARGEST_REQUEST or not system.margin:
        return
    # The room that is left is known only between transactions, so this one must not grow long.
    system.commit_first = True
    size = len(dumps(arguments).encode())
    # What the log holds has yet to be added to the file.
    free = system.free_bytes - size - max(system.db.size() - system.db.path.stat().st_size, 0)
    if free >= system.margin:
        return
    is_small = size + (process.stored_in_margin if process else 0) <= _SMALL_BYTES
    if full := problem(system):
        if process is None:
            raise full
        offload.wait_until(None if is_small else system.full)
    elif not is_small or (
        free < system.margin / 2 and quota.used(system, request.who.namespace) > free
    ):
        raise Unavailable(
            f"The disk is full, but for the {system.margin // MIB} MB that no storage quota "
            "includes, so this was not stored. Free some space.",
            code="disk_full",
        )
    if process:
        process.stored_in_margin += size


def note_freed(system: StorageState, free_bytes: int) -> None:
    if free_bytes <= _SLACK_BYTES or system.backup or not system.db.value("PRAGMA auto_vacuum"):
        return
    # Giving a page back moves another, which is wasted if the file is about to grow again.
    is_tight = system.free_bytes < 2 * system.margin
    if is_tight or free_bytes > min(system.db.size() // 4, _MOST_SLACK_BYTES):
        system.shrinking = True
        system.wake_at(system.now)


def tend(system: StorageState) -> float | None:
    """Give some free pages back to the disk, and say when to come again."""
    if system.shrinking and not system.backup:
        for _ in range(min(system.db.free_bytes() // PAGE_SIZE, _PAGES_AT_ONCE)):
            system.db.run("PRAGMA incremental_vacuum(1)").close()
        if system.db.free_bytes():
            return system.now
        system.shrinking = False
        system.after_commit.append(partial(_cut_file, system))
    return system.now + _LOOK_AGAIN_SECONDS if system.full else None


def _cut_file(system: StorageState) -> None:
    """It takes a checkpoint. One that meets a reader gives up at once, and a later one does it."""
    patience = system.db.value("PRAGMA busy_timeout")
    system.db.rows("PRAGMA busy_timeout = 0")
    try:
        system.db.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        system.db.rows(f"PRAGMA busy_timeout = {patience}")


@contextmanager
def pausing_if_full(request: Request) -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        if error.code == "disk_full" and request.process:
            request.system.lacks_room = True
            require(request.system)
        raise


def require(system: StorageState) -> None:
    """Once a job's file has not fitted, fail the transaction for as long as nothing does."""
    if system.lacks_room and _is_full(system):
        raise disk.failure(sqlite3.SQLITE_FULL, "no room for files")
    system.lacks_room = False


def _is_full(system: StorageState) -> bool:
    # Only a write tells: the free space that the system reports ignores quotas and root's reserve.
    try:
        with tempfile.TemporaryFile(dir=system.root) as file:
            file.write(bytes(_ENOUGH_BYTES))
    except OSError as error:
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return False
