"""Prunes finished pipelines, whole, and the earlier children of jobs that start over."""

from ....user.wcdcos.values import dumps
from ...core import rows
from ...core.database import IN_LIST
from ...core.times import next_hour
from ..jobs import columns
from ..journal import records
from .endings import KEEP_SECONDS
from .state import SchedulerState

KEEP_FAILED_SECONDS = 30 * 86_400
TOPS_AT_ONCE = 200
_JOBS_AT_ONCE = 2000
_PIPELINE = "WITH tree AS (SELECT id FROM jobs WHERE pipeline = ?)"


def let_children_go(system: SchedulerState, parent: int) -> None:
    """A job that starts over may never end, so each child so far is pruned as if it were a root."""
    prune_at = next_hour(system.steady + KEEP_SECONDS)
    columns.prune_children_at(system, parent, prune_at)
    system.wake_at(system.on_the_clock(prune_at))


def prune(system: SchedulerState) -> float | None:
    if system.backup:
        return None
    sql = "SELECT id FROM jobs WHERE prune_at <= ? ORDER BY prune_at LIMIT ?"
    prune_now(system, system.db.column(sql, (system.steady, TOPS_AT_ONCE)), early=False)
    earliest = system.db.value("SELECT min(prune_at) FROM jobs WHERE prune_at NOT NULL")
    return None if earliest is None else system.on_the_clock(earliest)


def prune_now(system: SchedulerState, tops: list[int], early: bool) -> int:
    """Delete these jobs with all below them, unless needed or, if not `early`, too young.

    Says how many of `tops` it got through.
    """
    jobs: list[int] = []
    roots = []
    for done, top in enumerate(tops):
        if len(jobs) >= _JOBS_AT_ONCE:
            tops = tops[:done]
            break
        if (row := system.db.row("SELECT parent FROM jobs WHERE id = ?", (top,))) is None:
            continue
        tree = _PIPELINE if row["parent"] is None else rows.tree()
        if (until := _kept_until(system, tree, top, early)) <= system.steady:
            roots += [top] if row["parent"] is None else []
            jobs += system.db.column(f"{tree} SELECT id FROM tree", (top,))
        elif not early:
            columns.prune_later(system, top, next_hour(until))
    if jobs:
        _delete(system, roots, jobs)
    return len(tops)


def _kept_until(system: SchedulerState, tree: str, top: int, early: bool) -> float:
    [(unfinished, failed, last)] = system.db.rows(
        f"{tree} SELECT max(finished_at IS NULL), max(state = 'failed'), max(finished_at - skew)"
        " FROM tree CROSS JOIN jobs USING (id)",
        (top,),
    )
    referred_to = unfinished or system.db.value(
        f"{tree} SELECT 1 FROM tree CROSS JOIN links ON links.target = tree.id"
        " CROSS JOIN jobs ON jobs.id = links.job WHERE finished_at IS NULL LIMIT 1",
        (top,),
    )
    if referred_to:
        return system.steady + 86_400
    return 0 if early else float(last) + (KEEP_FAILED_SECONDS if failed else KEEP_SECONDS)


def _delete(system: SchedulerState, roots: list[int], jobs: list[int]) -> None:
    listed = dumps(jobs)
    records.drop_all(system, jobs)
    for table in ("links", "processes", "logs", "watches", "file_reads", "consents", "thoughts"):
        system.db.run(f"DELETE FROM {table} WHERE job {IN_LIST}", (listed,))
    system.db.run(f"DELETE FROM links WHERE target {IN_LIST} AND +met = 1", (listed,))
    # So that no id is given out twice.
    system.db.run("INSERT OR REPLACE INTO meta VALUES ('last_job', ?)", (system.last_job,))
    system.db.run(f"DELETE FROM jobs WHERE id {IN_LIST}", (listed,))
    scopes = [f"process:j{job}" for job in jobs] + [f"pipeline:p{root}" for root in roots]
    for hook in system.on_pruned:
        hook(scopes)
    system.jobs_changed = system.versions_changed = True
