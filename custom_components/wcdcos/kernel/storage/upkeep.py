"""Clears away what storage holds for jobs that have ended, and does its background work."""

import os
import shutil
from contextlib import suppress
from functools import partial

from ...user.wcdcos.values import dumps
from ..core.database import IN_LIST
from . import bloom, cache, collections, copies, paths, quota, uploads
from .state import StorageState

# Short enough that most copies go before the system writes them out.
_TIDY_SECONDS = 5


def executions_ended(system: StorageState) -> None:
    if system.uploads or system.has_copies:
        uploads.tidy_by(system, system.now + _TIDY_SECONDS)


def drop_scopes(system: StorageState, scopes: list[str]) -> None:
    """Those of pruned processes and pipelines."""
    collections.drop_scopes(system, scopes)
    quota.drop_scopes(system, scopes)
    system.db.run(f"DELETE FROM cache WHERE scope {IN_LIST}", (dumps(scopes),))
    system.after_commit.append(partial(_remove_folders, system, scopes))


def _remove_folders(system: StorageState, scopes: list[str]) -> None:
    with suppress(FileNotFoundError):
        present = set(os.listdir(system.root / "scratch"))
        for scope in scopes:
            if scope.partition(":")[2] in present:
                shutil.rmtree(paths.folder_of(system.root, scope), ignore_errors=True)
    _drop_copies(system)


def _drop_copies(system: StorageState) -> None:
    with suppress(OSError):
        copies.drop_unneeded(system)


def tend(system: StorageState) -> float | None:
    """Do what is due, and say when there is more."""
    if system.backup:
        return None
    if system.tidy_at is not None and system.tidy_at <= system.now:
        system.tidy_at = None
        with suppress(OSError):
            uploads.drop_abandoned(system)
        system.after_commit.append(partial(_drop_copies, system))
    times = system.tidy_at, bloom.fill(system), cache.prune(system)
    return min(filter(None, times), default=None)
