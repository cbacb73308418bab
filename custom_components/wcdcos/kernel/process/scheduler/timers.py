"""Jobs and waits that fall due. Each function does what is due and says when there is more."""

from ....user.wcdcos.errors import TimedOut
from ...core import rows
from ...core.times import iso
from ..jobs import columns, states
from ..journal import records
from . import endings
from .state import SchedulerState

# More than this waits for the next transaction, so that callers get a turn in between.
_AT_ONCE = 1000


def expire_jobs(system: SchedulerState) -> float | None:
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


def release_jobs(system: SchedulerState) -> float | None:
    scheduled = "FROM jobs INDEXED BY jobs_due WHERE state = 'scheduled'"
    due = system.db.column(
        f"SELECT id {scheduled} AND due_at <= ? ORDER BY due_at, id LIMIT ?", (system.now, _AT_ONCE)
    )
    for job in due:
        states.fall_due(system, job)
    earliest: float | None = system.db.value(f"SELECT min(due_at) {scheduled}")
    return earliest


def end_waits(system: SchedulerState) -> float | None:
    due = system.db.rows(
        "SELECT job, seq, topic, wait FROM records WHERE due_at <= ? ORDER BY due_at LIMIT ?",
        (system.now, _AT_ONCE),
    )
    # A wait on nothing but time is a sleep. For any other, the time is its timeout.
    outcomes = [
        (job, seq, rows.parsed(state) if topic is None else TimedOut("The wait timed out."))
        for job, seq, topic, state in due
    ]
    records.answer_all(system, outcomes)
    earliest: float | None = system.db.value(
        "SELECT min(due_at) FROM records WHERE due_at NOT NULL"
    )
    return earliest


def clock_stepped(system: SchedulerState, seconds: float) -> None:
    """Delays that were measured from the wrong clock keep their real length."""
    columns.shift_due_times(system, seconds)
    system.db.run(
        "UPDATE records SET due_at = due_at + ? WHERE due_at NOT NULL AND anchor = ?",
        (seconds, system.boot),
    )
    system.jobs_changed = True
