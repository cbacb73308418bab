"""The pool of workers, how often each app's have died in a row, and the trials under way."""

from dataclasses import dataclass, field

from ..jobs.executions import Worker
from ..scheduler.state import SchedulerState
from .pool import Pool


@dataclass(eq=False, slots=True)
class Trial:
    """Jobs that move to the newest version together, if each of them replays on it."""

    worker: Worker
    family: list[int]
    untried: list[int]
    replaying: set[int] = field(default_factory=set)


@dataclass(kw_only=True)
class WorkersState(SchedulerState):
    pool: Pool
    crashes: dict[str, int] = field(default_factory=dict)
    reads: list[str]
    """The syscalls that change nothing."""
    trials: dict[int, Trial] = field(default_factory=dict)
    """By each of their jobs, which do not start meanwhile."""
