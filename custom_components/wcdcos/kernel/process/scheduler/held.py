"""Jobs that are held for a decision. Each is blocked on job 0, which never ends."""

from typing import TYPE_CHECKING

from ....user.wcdcos.values import dumps
from ...core.database import IN_LIST
from ..jobs import states as readiness
from ..journal import host

if TYPE_CHECKING:
    from ...system import System

DECISION = 0


def hold(system: System, jobs: list[int]) -> None:
    listed = dumps(jobs)
    system.db.run(
        "INSERT OR IGNORE INTO links SELECT ?, value, 'decision', 0 FROM json_each(?)",
        (DECISION, listed),
    )
    system.db.run(f"UPDATE jobs SET state = 'blocked' WHERE id {IN_LIST}", (listed,))
    system.jobs_changed = True


def jobs(system: System) -> list[int]:
    return system.db.column(
        "SELECT job FROM links JOIN jobs ON jobs.id = job WHERE target = ? AND finished_at IS NULL",
        (DECISION,),
    )


def release(system: System, jobs: list[int]) -> int:
    """Let those of `jobs` that are held go on, and count them."""
    released = system.db.column(
        f"DELETE FROM links WHERE target = ? AND job {IN_LIST} RETURNING job",
        (DECISION, dumps(jobs)),
    )
    if released:
        readiness.release(system, released)
        if system.active:
            host.relaunch(system, released)
    return len(released)
