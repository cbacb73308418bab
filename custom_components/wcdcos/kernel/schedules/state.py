"""Whether the schedules have been looked at since the start."""

from dataclasses import dataclass

from ..core import request
from ..storage.state import StorageState


@dataclass(kw_only=True)
class SchedulesState(StorageState):
    schedules_have_fired: bool = False


Request = request.Request[SchedulesState]
