"""What decides when copies of apps' code may be removed."""

from collections.abc import Callable
from dataclasses import dataclass

from ..core import request
from ..schedules.state import SchedulesState


@dataclass(kw_only=True)
class AppsState(SchedulesState):
    is_loading: Callable[[], bool]
    """Whether the loader may have made a copy that is not installed yet."""
    is_built_in: Callable[[str], bool]
    copies_changed: bool = False


Request = request.Request[AppsState]
