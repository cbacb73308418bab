"""Named queues: each lets its jobs through in order, within its limits."""

from typing import Annotated, NamedTuple

from ...core.request import Name, Seconds
from ..jobs import columns, states
from .state import Request, SchedulerState

LET_THROUGH = "queue = ? AND held = 0 AND finished_at IS NULL"


class Limits(NamedTuple):
    concurrency: int = 1
    interval: float = 0
    """The least time from one job's start to the next one's."""
    pause: float = 0
    """The least time from one job's end to the next one's start."""
    free_at: float | None = None


def configure(
    request: Request,
    queue: Name,
    concurrency: Annotated[int, {"minimum": 1, "maximum": 10_000}] = 1,
    interval: Seconds = 0,
    pause: Seconds = 0,
) -> None:
    name = f"{request.who.namespace}/{queue}"
    request.detail = {"queue": queue}
    request.changed = set_limits(request.system, name, concurrency, interval, pause)


def set_limits(
    system: SchedulerState, name: str, concurrency: int = 1, interval: float = 0, pause: float = 0
) -> bool:
    before = limits_of(system, name)
    if before[:3] == (concurrency, interval, pause):
        return False
    if concurrency < before.concurrency:
        _recheck_all_holders(system)
    system.db.run(
        "INSERT INTO queues VALUES (?1, ?2, ?3, ?4, NULL) ON CONFLICT DO UPDATE SET"
        " concurrency = ?2, interval = ?3, pause = ?4, free_at = min(free_at, ?5)",
        (name, concurrency, interval, pause, system.now + max(interval, pause)),
    )
    system.queues.add(name)
    return True


def limit_function(system: SchedulerState, app: str, function: str) -> None:
    """A function's concurrency is new or has changed. Its jobs that have begun keep a slot."""
    columns.give_slots_to_begun(system, app, function)
    _recheck_all_holders(system)


def _recheck_all_holders(system: SchedulerState) -> None:
    """A lower limit can close a cycle of waits that are already there."""
    for job, seq in system.db.rows(
        "SELECT DISTINCT job, seq FROM awaits CROSS JOIN jobs ON id = job"
        " WHERE holding OR queue IS NOT NULL ORDER BY job"
    ):
        system.new_waits.setdefault(job, []).append(seq)


def limits_of(system: SchedulerState, name: str) -> Limits:
    row = system.db.row(
        "SELECT concurrency, interval, pause, free_at FROM queues WHERE name = ?", (name,)
    )
    return Limits(*row) if row else Limits()


def let_through(system: SchedulerState, name: str) -> None:
    limits = limits_of(system, name)
    if limits.free_at is not None and limits.free_at > system.now:
        system.wake_at(limits.free_at)
        return
    through, unstarted = system.db.rows(
        f"SELECT count(*), total(started_at IS NULL) FROM jobs WHERE {LET_THROUGH}", (name,)
    )[0]
    room = limits.concurrency - through
    if limits.interval:
        # The interval counts from a job's real start, which a cold worker delays.
        room = min(room, 0 if unstarted else 1)
    if room <= 0:
        return
    for app, function in columns.let_through(system, name, room):
        states.note_ready(system, app, function, None, "queued", None)
        _recheck_holders(system, app, function)


def _recheck_holders(system: SchedulerState, app: str, function: str) -> None:
    """A job now holds its queue and needs a slot, whose holders may be waiting for that queue."""
    for job, seq in system.db.rows(
        "SELECT DISTINCT job, seq FROM jobs INDEXED BY jobs_holding CROSS JOIN awaits ON job = id"
        " WHERE holding = 1 AND app = ? AND function = ?",
        (app, function),
    ):
        system.new_waits.setdefault(job, []).append(seq)


def note_start(system: SchedulerState, name: str) -> None:
    _pause(system, name, "interval")


def note_end(system: SchedulerState, name: str, ran: bool) -> None:
    system.queues.add(name)
    if ran:
        _pause(system, name, "pause")


def _pause(system: SchedulerState, name: str, gap: str) -> None:
    system.wake_at(
        system.db.value(
            f"UPDATE queues SET free_at = max(coalesce(free_at, 0), ? + {gap})"
            f" WHERE name = ? AND {gap} > 0 RETURNING free_at",
            (system.now, name),
        )
    )


def wake_paused(system: SchedulerState) -> float | None:
    """Look again at queues whose pause is over, and say when the next one's is."""
    next_free = None
    for name, free_at, longest in system.db.rows(
        "SELECT name, free_at, max(interval, pause) FROM queues WHERE free_at IS NOT NULL"
    ):
        if free_at <= system.now:
            system.queues.add(name)
            continue
        # After the clock has stepped back, a pause must not last until it has caught up.
        if free_at > system.now + longest:
            free_at = system.now + longest
            system.db.run("UPDATE queues SET free_at = ? WHERE name = ?", (free_at, name))
        next_free = min(free_at, next_free or free_at)
    return next_free
