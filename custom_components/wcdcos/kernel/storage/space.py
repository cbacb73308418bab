"""Lets jobs pause, and not fail, when the disk is too full for their files.

The database reuses its own space, so it can go on for long after files have stopped fitting.
"""

import errno
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.values import MIB
from ..core import disk
from .state import Request, StorageState

# With this much room, it is the file that is too large, and that must not stop other jobs.
_ENOUGH_BYTES = MIB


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
