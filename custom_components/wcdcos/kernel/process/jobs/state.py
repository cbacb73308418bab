"""The jobs that are in workers, and hints of where there may be work. A crash loses all of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ...audit.state import AuditState
from ...core import request

if TYPE_CHECKING:
    from .executions import Execution, Worker


class FailedStart(NamedTuple):
    times: int
    retry_at: float
    cause: str


@dataclass(kw_only=True)
class JobsState(AuditState):
    workers: list[Worker] = field(default_factory=list)
    executions: dict[int, Execution] = field(default_factory=dict)
    outgoing: list[tuple[Execution, str]] = field(default_factory=list)
    """The messages that workers get at the end of the turn."""
    on_left: list[Callable[[], None]] = field(default_factory=list)
    """Hooks: some executions are over."""
    failed_starts: dict[tuple[str, str], FailedStart] = field(default_factory=dict)
    """By app and digest: the versions whose last worker did not start."""

    # A needless hint costs a query and nothing more.
    lanes: dict[tuple[str, str], None] = field(default_factory=dict)
    queues: set[str] = field(default_factory=set)
    new_waits: dict[int, list[int]] = field(default_factory=dict)
    parking: list[Execution] = field(default_factory=list)
    jobs_changed: bool = False

    def follow_ups(self) -> list[list[Any]]:
        return [*super().follow_ups(), self.outgoing]


Request = request.Request[JobsState]
