"""Stops a trigger that keeps starting itself, by way of other jobs, triggers or devices.

Each triggered job is remembered with the triggers that led to it. A restart forgets that, and a
loop that outlives it is found again.
"""

from dataclasses import dataclass
from typing import NamedTuple

from ..core.app import App, Problem
from ..process.workers.crashes import set_problem
from ..schedules.state import SchedulesState

TRIGGER_LOOP = "trigger_loop"
MOST_STARTS = 100
_WITHIN_SECONDS = 3600
# One change may well lead to many, and those to a last few.
_HARMLESS_ROUNDS = 2
_JOBS_REMEMBERED = 20_000
_MOST_DETACHED = 10


@dataclass(slots=True)
class _Loop:
    """What one start of a trigger has led to."""

    since: float
    starts: int = 0


class _Round(NamedTuple):
    loop: _Loop
    number: int


type Lineage = dict[tuple[str, str], _Round]
"""By the app and function of each trigger that led to a job."""


def lineage(system: SchedulesState, app: App, function: str, by: int | None) -> Lineage | None:
    """That of the job which a trigger is about to start because of the job `by`; None to refuse."""
    earlier = _lineage_of(system, by)
    loop, number = earlier.get((app.name, function)) or (_Loop(system.steady), -1)
    if number >= _HARMLESS_ROUNDS:
        if loop.starts >= MOST_STARTS:
            _report(system, app, function)
            return None
        if system.steady - loop.since > _WITHIN_SECONDS:
            loop.since, loop.starts = system.steady, 0
        loop.starts += 1
    return earlier | {(app.name, function): _Round(loop, number + 1)}


def remember(system: SchedulesState, job: int, lineage: Lineage) -> None:
    system.lineages.setdefault(job, lineage)
    if len(system.lineages) > _JOBS_REMEMBERED:
        system.lineages.popitem(last=False)


def _lineage_of(system: SchedulesState, job: int | None) -> Lineage:
    for _ in range(_MOST_DETACHED):
        root = job and system.db.value("SELECT pipeline FROM jobs WHERE id = ?", (job,))
        if not root:
            break
        if root in system.lineages:
            return dict(system.lineages[root])
        # The job that submitted it as detached, if one did.
        sql = "SELECT max(job) FROM links WHERE target = ?1 AND job < ?1 AND kind = 'ref'"
        job = system.db.value(sql, (root,))
    return {}


def _report(system: SchedulesState, app: App, function: str) -> None:
    if app.name not in system.problems:
        cause = (
            f'The trigger of "{function}" kept starting itself: what its job does sets it off '
            f"again. That was stopped after {MOST_STARTS} runs."
        )
        set_problem(system, app.name, Problem(TRIGGER_LOOP, cause))
