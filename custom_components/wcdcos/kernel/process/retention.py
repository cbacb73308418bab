"""Prunes finished pipelines, whole."""

from typing import TYPE_CHECKING

from ...user.wcdcos.abi import dumps
from ..database import IN_LIST
from ..messaging import channels
from ..storage import upkeep
from ..times import next_hour
from . import records
from .endings import KEEP_SECONDS

if TYPE_CHECKING:
    from ..system import System

KEEP_FAILED_SECONDS = 30 * 86_400
_JOBS_AT_ONCE = 2000


def prune(system: System) -> float | None:
    if system.backup:
        return None
    db = system.db
    jobs: list[int] = []
    roots = []
    sql = "SELECT id FROM jobs WHERE prune_at <= ? ORDER BY prune_at LIMIT 200"
    for root in db.column(sql, (system.now,)):
        if (until := _kept_until(system, root)) > system.now:
            db.run("UPDATE jobs SET prune_at = ? WHERE id = ?", (next_hour(until), root))
        elif len(jobs) < _JOBS_AT_ONCE:
            roots.append(root)
            jobs += db.column("SELECT id FROM jobs WHERE pipeline = ?", (root,))
    if jobs:
        _delete(system, roots, jobs)
    earliest: float | None = db.value("SELECT min(prune_at) FROM jobs WHERE prune_at NOT NULL")
    return earliest


def _kept_until(system: System, root: int) -> float:
    [(unfinished, failed, last)] = system.db.rows(
        "SELECT max(finished_at IS NULL), max(state = 'failed'), max(finished_at)"
        " FROM jobs WHERE pipeline = ?",
        (root,),
    )
    referred_to = unfinished or system.db.value(
        "SELECT 1 FROM jobs JOIN links ON links.target = jobs.id"
        " JOIN jobs AS other ON other.id = links.job"
        " WHERE jobs.pipeline = ? AND other.finished_at IS NULL LIMIT 1",
        (root,),
    )
    if referred_to:
        return system.now + 86_400
    return float(last) + (KEEP_FAILED_SECONDS if failed else KEEP_SECONDS)


def _delete(system: System, roots: list[int], jobs: list[int]) -> None:
    listed = dumps(jobs)
    records.drop_all(system, jobs)
    for table in ("links", "processes", "logs", "watches", "file_reads"):
        system.db.run(f"DELETE FROM {table} WHERE job {IN_LIST}", (listed,))
    system.db.run(f"DELETE FROM links WHERE target {IN_LIST} AND +met = 1", (listed,))
    # So that no id is given out twice.
    system.db.run("INSERT OR REPLACE INTO meta VALUES ('last_job', ?)", (system.last_job,))
    system.db.run(f"DELETE FROM jobs WHERE id {IN_LIST}", (listed,))
    scopes = [f"process:j{job}" for job in jobs] + [f"pipeline:p{root}" for root in roots]
    channels.drop(system, scopes)
    upkeep.drop_scopes(system, scopes)
    system.jobs_changed = True
