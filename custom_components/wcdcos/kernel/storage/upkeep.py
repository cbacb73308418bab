"""Clears away what storage holds for jobs that have ended, and does its background work."""

import os
import shutil
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from ...user.wcdcos.values import dumps
from ..core.database import IN_LIST
from ..recovery import checking
from . import bloom, cache, collections, copies, paths, uploads

if TYPE_CHECKING:
    from ..system import System

# Short enough that most copies go before the system writes them out.
_TIDY_SECONDS = 5


def executions_ended(system: System) -> None:
    if system.storage.uploads or system.storage.has_copies:
        uploads.tidy_by(system, system.now + _TIDY_SECONDS)


def drop_scopes(system: System, scopes: list[str]) -> None:
    """Those of pruned processes and pipelines."""
    collections.drop_scopes(system, scopes)
    system.db.run(f"DELETE FROM cache WHERE scope {IN_LIST}", (dumps(scopes),))
    system.after_commit.append(partial(_remove_folders, system, scopes))


def _remove_folders(system: System, scopes: list[str]) -> None:
    with suppress(FileNotFoundError):
        present = set(os.listdir(system.root / "scratch"))
        for scope in scopes:
            if scope.partition(":")[2] in present:
                shutil.rmtree(paths.folder_of(system.root, scope), ignore_errors=True)
    _drop_copies(system)


def _drop_copies(system: System) -> None:
    with suppress(OSError):
        copies.drop_unneeded(system)


def tend(system: System) -> float | None:
    """Do what is due, and say when there is more."""
    memory = system.storage
    if system.backup:
        return None
    if memory.tidy_at is not None and memory.tidy_at <= system.now:
        memory.tidy_at = None
        with suppress(OSError):
            uploads.drop_abandoned(system)
        system.after_commit.append(partial(_drop_copies, system))
    times = memory.tidy_at, bloom.fill(system), cache.prune(system), checking.check_later(system)
    return min(filter(None, times), default=None)
