"""Ends an app's jobs, and deletes what the kernel holds for it."""

import os
from pathlib import Path

from ....user.wcdcos.values import Json, dumps
from ...core.database import IN_LIST
from ...process.jobs import states
from ...process.scheduler import cancel, retention
from ...schedules.state import SchedulesState
from ...schedules.switches import WHOLE_APP
from ...storage import paths, upkeep
from .. import catalog, snapshots, switching, versions
from ..state import AppsState
from . import table

# More than this waits for the next transaction, so that callers get a turn in between.
_AT_ONCE = 500
_UNFINISHED = f"FROM jobs WHERE +app = ?1 AND state IN {states.UNFINISHED}"
_WHY = "cancelled", "Its app was removed."


def begin(system: AppsState, app: str) -> None:
    if last := versions.last_of_deleted(system, app):
        # In the transaction that cancels its jobs, so that they do nothing but clean up.
        catalog.install(system, last)
    switching.set_position(system, app, WHOLE_APP, on=False)
    cancel_jobs(system, app)


def stand_in_or_drop(system: AppsState, app: str) -> Path | None:
    """For an app with no folder. While it is being removed, its stored copy does the clean-up."""
    known = system.apps.get(app)
    is_leaving = table.load(system, app).state == "removing"
    copy = None
    if known and is_leaving:
        copy = snapshots.find(system.root / versions.FOLDER / app, known.digest)
    if copy is None:
        catalog.remove(system, app)
    return copy


def cancel_jobs(system: SchedulesState, app: str) -> bool:
    """Spares what a clean-up submits. Says whether any job is left that can still end by itself."""
    for job in system.db.column(
        f"SELECT id {_UNFINISHED} AND pipeline NOT IN"
        f" (SELECT pipeline {_UNFINISHED} AND cancelling) ORDER BY +id LIMIT ?2",
        (app, _AT_ONCE),
    ):
        cancel.cancel_tree(system, job, *_WHY)
    problem = system.problems.get(app)
    is_stuck = app not in system.apps or (problem and problem.blocks and problem.retry_at is None)
    is_stuck = is_stuck and not any(it.app == app for it in system.executions.values())
    return not is_stuck and bool(system.db.value(f"SELECT 1 {_UNFINISHED} LIMIT 1", (app,)))


def finish(system: SchedulesState, app: str) -> None:
    """Its folder is gone, and so is its entry in the catalog."""
    for job in system.db.column(f"SELECT id {_UNFINISHED} ORDER BY +id", (app,)):
        cancel.force_tree(system, job, *_WHY)
    switching.keep_only(system, app, [])
    erase = table.load(system, app).erase
    if erase:
        _erase(system, app)
    table.save(system, table.Install(app, "removed", erase=erase))


def erase_some_jobs(system: SchedulesState, app: str, tops: list[int] | None) -> list[int]:
    """One transaction's share of the finished jobs. Give it None first, and then its answer."""
    if tops is None:
        tops = system.db.column("SELECT id FROM jobs WHERE app = ? AND parent IS NULL", (app,))
    return tops[retention.prune_now(system, tops, early=True) :]


def _erase(system: SchedulesState, app: str) -> None:
    db, tops = system.db, None
    while tops != []:
        tops = erase_some_jobs(system, app, tops)
    upkeep.drop_scopes(system, _scopes(system, app))
    db.run("DELETE FROM subscriptions WHERE app = ?", (app,))
    db.run("DELETE FROM seen WHERE name GLOB ?", (f"{app}/*",))
    for name in system.vault.secrets(app):
        system.vault.store(app, name, None)


def _scopes(system: SchedulesState, app: str) -> list[str]:
    sql = "SELECT DISTINCT scope FROM collections WHERE scope GLOB ?"
    return [f"app:{app}", *system.db.column(sql, (f"personal:{app}:*",))]


def holdings(system: SchedulesState, app: str) -> dict[str, Json]:
    """What any app of this name can reach: documents by collection, files, secrets and jobs."""
    counts = system.db.rows(
        "SELECT name, count(*) FROM collections CROSS JOIN documents ON collection = collections.id"
        f" WHERE scope {IN_LIST} GROUP BY name",
        (dumps(_scopes(system, app)),),
    )
    folder = paths.folder_of(system.root, f"app:{app}")
    return {
        "documents": dict(map(tuple, counts)),
        "files": sum(len(names) for _, _, names in os.walk(folder)),
        "secrets": sorted(it for it in system.vault.secrets(app) if "/" not in it),
        "jobs": system.db.value(f"SELECT count(*) {_UNFINISHED}", (app,)),
    }
