"""What decides when copies of apps' code may be removed."""

from collections.abc import Callable
from dataclasses import dataclass

from ..schedules.state import SchedulesState


@dataclass(kw_only=True)
class AppsState(SchedulesState):
    is_loading: Callable[[], bool]
    """Whether the loader may have made a copy that is not installed yet."""
    copies_changed: bool = False
