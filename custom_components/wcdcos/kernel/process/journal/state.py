"""The open calls that the host is serving."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...core import request
from ..jobs.state import JobsState

if TYPE_CHECKING:
    from .host_tasks import HostCalls


@dataclass(kw_only=True)
class JournalState(JobsState):
    host: HostCalls
    served_ahead: list[tuple[int, int]] = field(default_factory=list)
    """Those that are not on disk yet. If the commit fails, they never were."""


Request = request.Request[JournalState]
