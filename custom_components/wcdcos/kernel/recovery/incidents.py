"""Holds jobs that may have run since the stored state, until a person decides."""

import json
from typing import Literal

from ...user.wcdcos.values import Json
from ..process.scheduler import cancel, held
from ..schedules import firing
from .state import RecoveryState, Request

_NOT_YET_DUE = "state = 'scheduled' AND due_at > :now"
# A job that only waits for other jobs or for a time to come cannot have gone on without them.
_ONLY_WAITING = """
state = 'blocked' OR state = 'waiting' AND NOT EXISTS (
    SELECT 1 FROM records WHERE job = jobs.id AND wait IS NOT NULL
    AND (due_at <= :now OR topic != 'jobs'))
    AND NOT EXISTS (SELECT 1 FROM checkpoints WHERE job = jobs.id)
"""


def hold_if_due(system: RecoveryState) -> None:
    db = system.db
    why = db.value("DELETE FROM meta WHERE name = 'to_hold' RETURNING value")
    if why is None:
        return
    if why != "salvaged":
        # The state is an earlier one, and what the schedules have missed since may well have run.
        firing.fire(system)
    safe = (
        f"({_NOT_YET_DUE} OR {_ONLY_WAITING})"
        if why == "restored"
        else f"({_NOT_YET_DUE} AND started_at IS NULL)"
    )
    jobs = db.column(
        f"SELECT id FROM jobs WHERE finished_at IS NULL AND NOT {safe}", {"now": system.now}
    )
    held.hold(system, jobs)


def status(request: Request) -> Json:
    """What happened, if anything that nobody has acknowledged, and how many jobs are held."""
    system = request.system
    incident = system.db.value("SELECT value FROM meta WHERE name = 'incident'")
    return {"incident": incident and json.loads(incident), "held": len(held.jobs(system))}


def decide(request: Request, decision: Literal["run", "cancel"]) -> None:
    """Run or cancel every job that is still held, and acknowledge the incident."""
    system = request.system
    jobs = held.jobs(system)
    request.detail = {"decision": decision, "jobs": len(jobs)}
    if decision == "cancel":
        for job in sorted(jobs):
            cancel.cancel_tree(system, job, "cancelled", "It was held, and then cancelled.")
    held.release(system, jobs)
    system.db.run("DELETE FROM meta WHERE name = 'incident'")
