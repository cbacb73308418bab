"""Jobs that are held for a decision. Each is blocked on job 0, which never ends."""

from ....user.wcdcos.values import dumps
from ...core.database import IN_LIST
from ..jobs import states
from ..jobs.states import DECISION
from ..journal import host
from .state import SchedulerState


def hold(system: SchedulerState, jobs: list[int]) -> None:
    system.db.run(
        "INSERT OR IGNORE INTO links SELECT ?, value, 'decision', 0 FROM json_each(?)",
        (DECISION, dumps(jobs)),
    )
    states.hold(system, jobs)


def jobs(system: SchedulerState) -> list[int]:
    return system.db.column(
        "SELECT job FROM links JOIN jobs ON jobs.id = job WHERE target = ? AND finished_at IS NULL",
        (DECISION,),
    )


def release(system: SchedulerState, jobs: list[int]) -> int:
    """Let those of `jobs` that are held go on, and count them."""
    released = system.db.column(
        f"DELETE FROM links WHERE target = ? AND job {IN_LIST} RETURNING job",
        (DECISION, dumps(jobs)),
    )
    if released:
        states.unblock(system, released)
        if system.active:
            host.relaunch(system, released)
    return len(released)
