"""When the database is next to be checked."""

from dataclasses import dataclass

from ..apps.state import AppsState
from ..core import request


@dataclass(kw_only=True)
class RecoveryState(AppsState):
    check_at: float | None = None
    """When to check the database for damage; 0 if that is not to be done."""


Request = request.Request[RecoveryState]
