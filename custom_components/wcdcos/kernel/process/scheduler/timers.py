"""Everything that falls due. One timer serves it all, and none runs when nothing is due."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ....user.wcdcos.errors import TimedOut
from ...apps import catalog
from ...audit import log as audit
from ...core import rows
from ...messaging import channels
from ...schedules import firing
from ...storage import upkeep
from ...system import NEVER, iso
from ..jobs import executions
from ..jobs import states as readiness
from ..journal import records
from . import endings, queues, retention

if TYPE_CHECKING:
    from ...system import System

# More than this waits for the next transaction, so that callers get a turn in between.
_AT_ONCE = 1000


def fire(system: System) -> None:
    system.next_due = NEVER
    for source in SOURCES:
        system.wake_at(source(system))


def _expire_jobs(system: System) -> float | None:
    unstarted = "expires_at IS NOT NULL AND started_at IS NULL AND finished_at IS NULL"
    found = system.db.rows(
        f"SELECT id, expires_at FROM jobs WHERE {unstarted} AND expires_at < ?", (system.now,)
    )
    endings.end(
        system,
        [
            endings.failure(job, "expired", f"It had not started when it expired, at {iso(at)}.")
            for job, at in found
        ],
    )
    earliest = system.db.value(f"SELECT min(expires_at) FROM jobs WHERE {unstarted}")
    return None if earliest is None else float(earliest) + 0.001


def _release_jobs(system: System) -> float | None:
    scheduled = "FROM jobs INDEXED BY jobs_due WHERE state = 'scheduled'"
    due = system.db.column(
        f"SELECT id {scheduled} AND due_at <= ? ORDER BY due_at, id LIMIT ?", (system.now, _AT_ONCE)
    )
    for job in due:
        assignments = "state = 'queued', place = iif(started_at, place, ?)"
        readiness.change(system, assignments, "id = ?", system.turn(), job)
    earliest: float | None = system.db.value(f"SELECT min(due_at) {scheduled}")
    return earliest


def _end_waits(system: System) -> float | None:
    for job, seq, topic, state in system.db.rows(
        "SELECT job, seq, topic, wait FROM records WHERE due_at <= ? ORDER BY due_at LIMIT ?",
        (system.now, _AT_ONCE),
    ):
        # A wait on nothing but time is a sleep. For any other, the time is its timeout.
        outcome = rows.parsed(state) if topic is None else TimedOut("The wait timed out.")
        records.answer(system, job, seq, outcome)
    earliest: float | None = system.db.value(
        "SELECT min(due_at) FROM records WHERE due_at NOT NULL"
    )
    return earliest


SOURCES: list[Callable[[System], float | None]] = [
    firing.fire,
    _expire_jobs,
    _release_jobs,
    _end_waits,
    queues.wake_rested,
    catalog.retry_blocked,
    retention.prune,
    audit.prune,
    channels.prune,
    upkeep.tend,
]
"""Each does what is due and says when it next has something to do."""


def clock_stepped(system: System, seconds: float) -> None:
    """Delays that were measured from the wrong clock keep their real length."""
    system.next_due = 0
    if abs(seconds) < 1:
        return
    system.db.run(
        "UPDATE jobs SET due_at = due_at + ?1, expires_at = expires_at + ?1"
        " WHERE anchor = ?2 AND state IN ('blocked', 'scheduled', 'queued')",
        (seconds, system.boot),
    )
    system.db.run(
        "UPDATE records SET due_at = due_at + ? WHERE due_at NOT NULL AND anchor = ?",
        (seconds, system.boot),
    )
    firing.clock_stepped(system, seconds)
    system.jobs_changed = True


def change_time_zone(system: System, name: str) -> None:
    if name != system.time_zone:
        system.time_zone = name
        system.next_due = 0
        for worker in system.workers:
            executions.retire(system, worker)
