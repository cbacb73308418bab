"""The pool of workers, and how often each app's have died in a row."""

from dataclasses import dataclass, field

from ..scheduler.state import SchedulerState
from .pool import Pool


@dataclass(kw_only=True)
class WorkersState(SchedulerState):
    pool: Pool
    crashes: dict[str, int] = field(default_factory=dict)
