"""Moves jobs towards the dispatcher."""

from typing import TYPE_CHECKING

from ...core.database import among

if TYPE_CHECKING:
    from ...system import System


def note_ready(
    system: System, app: str, function: str, queue: str | None, state: str, due_at: float | None
) -> None:
    """Leave the hints that a job in this state needs."""
    system.jobs_changed = True
    if state == "scheduled":
        system.wake_at(due_at)
    elif state == "queued":
        system.lanes[app, function] = None
        if queue:
            system.queues.add(queue)


def change(system: System, assignments: str, condition: str, *parameters: object) -> int:
    """Update jobs in a way that may make them ready, and count them."""
    changed = system.db.rows(
        f"UPDATE jobs SET {assignments} WHERE {condition}"
        " RETURNING app, function, queue, state, due_at",
        parameters,
    )
    for hint in set(map(tuple, changed)):
        note_ready(system, *hint)
    return len(changed)


def release(system: System, jobs: list[int]) -> None:
    """Unblock those of `jobs` whose dependencies are all met."""
    is_listed, listed = among(jobs)
    change(
        system,
        "state = iif(due_at > ?, 'scheduled', 'queued')",
        f"id {is_listed} AND +state = 'blocked'"
        " AND NOT EXISTS (SELECT 1 FROM links WHERE job = jobs.id AND met = 0)",
        system.now,
        listed,
    )


def wake(system: System, job: int) -> None:
    """A job that waits in no worker must be replayed to go on."""
    change(system, "state = 'queued'", "id = ? AND state = 'waiting'", job)


def stir(system: System, name: str) -> None:
    """Have the dispatcher look at every function of an app that has jobs ready."""
    function = ""
    while function := system.db.value(
        "SELECT function FROM jobs INDEXED BY jobs_ready WHERE state = 'queued' AND held = 0"
        " AND app = ? AND function > ? ORDER BY function LIMIT 1",
        (name, function),
    ):
        system.lanes[name, function] = None
