"""What schedules and triggers keep in memory."""

from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from ..core import request
from ..storage.state import StorageState


@dataclass(kw_only=True)
class SchedulesState(StorageState):
    schedules_have_fired: bool = False
    lineages: OrderedDict[int, Any] = field(default_factory=OrderedDict)
    """By job, the triggers that led to it."""


Request = request.Request[SchedulesState]
