"""Limits how fast one caller's denials enter the audit log."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from ..core import request
from ..security.state import SecurityState

DENIALS_A_MINUTE = 100
REPEATS_A_MINUTE = 20


@dataclass(slots=True)
class _Minute:
    number: int
    left_out: int
    recorded: Counter[Hashable] = field(default_factory=Counter)


class DenialLimits:
    def __init__(self) -> None:
        self._by_caller: dict[str, _Minute] = {}

    def admit(self, who: str, denial: Hashable, now: float) -> int | None:
        """None if it is only counted; else how many were, since the caller's last entry."""
        minute = self._by_caller.get(who)
        if minute is None or minute.number != now // 60:
            minute = _Minute(int(now // 60), minute.left_out if minute else 0)
            self._by_caller[who] = minute
        recorded = minute.recorded
        if recorded[denial] >= REPEATS_A_MINUTE or recorded.total() >= DENIALS_A_MINUTE:
            minute.left_out += 1
            return None
        recorded[denial] += 1
        left_out, minute.left_out = minute.left_out, 0
        return left_out


@dataclass(kw_only=True)
class AuditState(SecurityState):
    denials: DenialLimits = field(default_factory=DenialLimits)


Request = request.Request[AuditState]
