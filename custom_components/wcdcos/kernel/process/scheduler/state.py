"""What the scheduler keeps in memory, and whom it tells of a job's end."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ...core import request
from ...core.database import Row
from ..journal.state import JournalState
from .batching import SubmitBatching


@dataclass(kw_only=True)
class SchedulerState(JournalState):
    batching: SubmitBatching = field(default_factory=SubmitBatching)
    on_ended: list[Callable[[list[int]], None]] = field(default_factory=list)
    """Hooks: these jobs have ended."""
    on_batch_ended: list[Callable[[list[Row]], None]] = field(default_factory=list)
    """Hooks: these batches, or members of batches, have ended."""
    on_pruned: list[Callable[[list[str]], None]] = field(default_factory=list)
    """Hooks: these scopes went with their jobs."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.last_job: int = self.db.value(
            "SELECT max(coalesce((SELECT max(id) FROM jobs), 0),"
            " coalesce((SELECT value FROM meta WHERE name = 'last_job'), 0))"
        )


Request = request.Request[SchedulerState]
