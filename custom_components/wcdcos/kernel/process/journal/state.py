"""The open calls that the host is serving."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...core import request
from ..jobs.state import JobsState

if TYPE_CHECKING:
    from .host_tasks import HostCalls


@dataclass(kw_only=True)
class JournalState(JobsState):
    host: HostCalls


Request = request.Request[JournalState]
