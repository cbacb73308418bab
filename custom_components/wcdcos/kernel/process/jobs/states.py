"""A job's life. Every change of a job's state is one of the transitions in this file.

    blocked --> scheduled --> queued --> running <--> waiting --> succeeded, failed or cancelled

A submit stores a job as blocked (by other jobs), scheduled (for a time) or queued (ready).

Move many jobs at once: in a syscall's savepoint, each statement with triggers is slower than the
last, as SQLite walks its journal in memory after each.
"""

from functools import cache
from typing import Literal, NamedTuple

from ....user.wcdcos.values import Json, dumps
from ...core import rows
from ...core.database import among
from .state import JobsState

type State = Literal[
    "blocked", "scheduled", "queued", "running", "waiting", "succeeded", "failed", "cancelled"
]

UNFINISHED: tuple[State, ...] = ("blocked", "scheduled", "queued", "running", "waiting")
ENDED_BADLY: tuple[State, ...] = ("failed", "cancelled")

ON_NEWEST = "version = NULL, tried = NULL, stays = NULL"

DECISION = 0
"""A held job is blocked on this job, which never ends."""


class Transition(NamedTuple):
    sources: tuple[State, ...]
    targets: tuple[State, ...]


TRANSITIONS = {
    "unblock": Transition(("blocked",), ("scheduled", "queued")),
    "fall_due": Transition(("scheduled",), ("queued",)),
    "start": Transition(("queued",), ("running",)),
    "join_batch": Transition(("queued",), ("running",)),
    "park": Transition(("running",), ("waiting",)),
    "resume": Transition(("waiting",), ("running",)),
    "wake": Transition(("waiting",), ("queued",)),
    "requeue": Transition(("running", "waiting"), ("queued",)),
    "start_over": Transition(("running", "waiting"), ("queued",)),
    # A job whose worker died has been queued again before it is found guilty.
    "rerun": Transition(("running", "waiting", "queued"), ("scheduled",)),
    "report": Transition(UNFINISHED, ("blocked", "running", "waiting")),
    "hold": Transition(UNFINISHED, ("blocked",)),
    "end": Transition(UNFINISHED, ("succeeded", *ENDED_BADLY)),
    "revive": Transition(ENDED_BADLY, ("blocked",)),
}
"""By the name of the function that makes it. A job in any other state is left as it is."""


_EACH = "FROM (SELECT key AS job, value AS given FROM json_each(?)) WHERE id = job"


def _move(
    system: JobsState,
    name: str,
    jobs: list[int] | dict[int, str | None],
    changes: str = "",
    *values: object,
    to: State | None = None,
) -> None:
    """`changes` assigns `values` to further columns. If `jobs` maps to a value, that is `given`."""
    if isinstance(jobs, dict):
        listed: int | str
        chosen, listed = _EACH, dumps(jobs)
    else:
        is_listed, listed = among(jobs)
        chosen = f"WHERE id {is_listed}"
    changed = system.db.rows(_update(name, to, changes, chosen), (*values, listed))
    for hint in dict.fromkeys(map(tuple, changed)):
        note_ready(system, *hint)
    system.jobs_changed = True


@cache
def _update(name: str, to: State | None, changes: str, chosen: str) -> str:
    sources, targets = TRANSITIONS[name]
    assert to in targets or len(targets) == 1
    to = to or targets[0]
    allowed = " OR ".join(f"+state = '{source}'" for source in sources)
    hints = "RETURNING app, function, queue, state, due_at" if to in ("scheduled", "queued") else ""
    changes = f"state = '{to}'{changes and ', '}{changes}"
    return f"UPDATE jobs SET {changes} {chosen} AND ({allowed}) {hints}"


def unblock(system: JobsState, jobs: list[int]) -> None:
    """Those of `jobs` whose dependencies are all met."""
    is_listed, listed = among(jobs)
    free = system.db.rows(
        f"SELECT id, due_at > ? FROM jobs WHERE id {is_listed}"
        " AND NOT EXISTS (SELECT 1 FROM links WHERE job = jobs.id AND met = 0)",
        (system.now, listed),
    )
    if later := [job for job, is_later in free if is_later]:
        _move(system, "unblock", later, to="scheduled")
    if ready := [job for job, is_later in free if not is_later]:
        _move(system, "unblock", ready, to="queued")


def fall_due(system: JobsState, job: int) -> None:
    _move(system, "fall_due", [job], "place = iif(started_at, place, ?)", system.turn())


def start(system: JobsState, jobs: list[int], takes_slot: bool) -> None:
    changes = (
        "started_at = coalesce(started_at, ?), attempts = attempts + (midway = 0), midway = 1,"
        " executions = executions + 1, holding = ?"
    )
    _move(system, "start", jobs, changes, system.now, takes_slot)


def join_batch(system: JobsState, jobs: list[int], batch: int) -> None:
    """Their batch runs for them, so they have nothing to unwind."""
    changes = (
        "started_at = coalesce(started_at, ?1), attempts = attempts + (batch IS NOT ?2), batch = ?2"
    )
    _move(system, "join_batch", jobs, changes, system.now, batch)


def park(system: JobsState, job: int) -> None:
    """It has got as far as a wait, so it is no longer suspected of killing workers."""
    _move(system, "park", [job], "strikes = 0")


def resume(system: JobsState, job: int) -> None:
    _move(system, "resume", [job])


def wake(system: JobsState, jobs: list[int]) -> None:
    """A job that waits in no worker must be replayed to go on."""
    if jobs:
        _move(system, "wake", jobs)


def requeue(system: JobsState, jobs: list[int]) -> None:
    """Their worker is gone."""
    _move(system, "requeue", jobs)


def start_over(system: JobsState, job: int, arguments: str, cursors: str) -> None:
    changes = f"arguments = ?, cursors = ?, reruns = 0, strikes = 0, error = NULL, {ON_NEWEST}"
    _move(system, "start_over", [job], changes, arguments, cursors)
    system.versions_changed = True


def rerun(system: JobsState, job: int, pause: float, error: Json) -> None:
    changes = "due_at = ?, anchor = ?, error = ?, midway = 0, reruns = reruns + 1"
    _move(system, "rerun", [job], changes, system.now + pause, system.boot, dumps(error))


def report(system: JobsState, job: int, state: State) -> None:
    """The host runs it, and says how it stands."""
    _move(system, "report", [job], to=state)


def hold(system: JobsState, jobs: list[int]) -> None:
    _move(system, "hold", jobs)


def end(system: JobsState, outcomes: dict[int, str | None], state: State, prune_at: float) -> None:
    """An outcome is the result of a job that has succeeded, and the error of any other."""
    empty, column = ("error", "result") if state == "succeeded" else ("result", "error")
    changes = (
        "finished_at = ?, holding = 0, midway = 0, cancelling = 0, strikes = 0,"
        f" prune_at = iif(parent IS NULL, ?, prune_at), skew = ?, {empty} = NULL, {column} = "
    )
    values = system.now, prune_at, system.steady_time.skew
    if len(alike := set(outcomes.values())) == 1:
        _move(system, "end", list(outcomes), f"{changes}?", *values, *alike, to=state)
    else:
        _move(system, "end", outcomes, f"{changes}given", *values, to=state)


def revive(system: JobsState, jobs: list[int]) -> None:
    changes = (
        "finished_at = NULL, error = NULL, reruns = 0, expires_at = NULL,"
        " held = queue IS NOT NULL, due_at = iif(started_at, NULL, due_at)"
    )
    _move(system, "revive", jobs, changes)


def pending_cancel(system: JobsState, job: int) -> Json:
    """The error of a cancel that a job is still to carry out, or None."""
    return rows.parsed(
        system.db.value("SELECT error FROM jobs WHERE id = ? AND cancelling", (job,))
    )


def note_ready(
    system: JobsState, app: str, function: str, queue: str | None, state: str, due_at: float | None
) -> None:
    """Leave the hints that a job in this state needs."""
    system.jobs_changed = True
    if state == "scheduled":
        system.wake_at(due_at)
    elif state == "queued":
        system.lanes[app, function] = None
        if queue:
            system.queues.add(queue)


def stir(system: JobsState, name: str) -> None:
    """Have the dispatcher look at every function of an app that has jobs ready."""
    function = ""
    while function := system.db.value(
        "SELECT function FROM jobs INDEXED BY jobs_ready WHERE state = 'queued' AND held = 0"
        " AND app = ? AND function > ? ORDER BY function LIMIT 1",
        (name, function),
    ):
        system.lanes[name, function] = None
