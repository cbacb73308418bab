"""Makes a file change atomic with its commit: staged first, renamed afterwards.

A move stays in the database until it has reached the folder, so a crash in between only delays it.
"""

import logging
import os
from functools import partial

from ..core import disk
from . import copies, paths, space, uploads
from .state import StorageState

_LOGGER = logging.getLogger(__name__)


def schedule(system: StorageState, scope: str, path: str, staged: str | None) -> None:
    """Once this commits, `staged` becomes the file; None deletes it."""
    sql = "INSERT INTO file_moves (scope, path, staged) VALUES (?,?,?)"
    id = system.db.run(sql, (scope, path, staged)).lastrowid
    system.after_commit.append(partial(_finish, system, id, scope, path, staged))


def _finish(
    system: StorageState, id: int | None, scope: str, path: str, staged: str | None
) -> None:
    *folders, name = path.split("/")
    folder = paths.folder_of(system.root, scope)
    try:
        with paths.opened_folder(folder, folders, create=staged is not None) as parent:
            if staged is None:
                os.unlink(name, dir_fd=parent)
            else:
                os.rename(uploads.folder(system) / staged, name, dst_dir_fd=parent)
            os.fsync(parent)
    except FileNotFoundError:
        pass  # It was done before the crash.
    except OSError as error:
        _LOGGER.error("Could not put %s of %s in place: %s", path, scope, error)
        return
    system.db.run(
        "DELETE FROM file_moves WHERE scope = ? AND path = ? AND id <= ?", (scope, path, id)
    )


def finish_all(system: StorageState) -> None:
    """At a start: finish the committed moves, and clear away what no job can still need."""
    for move in system.db.rows("SELECT id, scope, path, staged FROM file_moves ORDER BY id"):
        _finish(system, *move)
    system.uploads.clear()
    disk.keep_only(uploads.folder(system), system.db.column("SELECT staged FROM file_moves"))
    copies.repair(system)
    space.require(system)
