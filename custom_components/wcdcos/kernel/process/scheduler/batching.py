"""Lets a stream of single submits start its jobs in groups, which saves most of their writes."""

from math import inf

_GAP_SECONDS = 0.005
_LONGEST_DELAY = 0.05
_IN_A_ROW = 3


class SubmitBatching:
    def __init__(self) -> None:
        self.until = inf
        """When the jobs that were put off must start."""
        self._lanes: dict[tuple[str, str], None] = {}
        self._began = 0.0
        self._last = 0.0
        self._submits = 0

    def note_call(self, now: float, is_submit: bool) -> None:
        # A caller who does anything else between submits, such as wait, is never delayed.
        if not (is_submit and self._submits and 0 <= now - self._last < _GAP_SECONDS):
            self._began, self._submits = now, 0
        self._submits += is_submit
        self._last = now

    def defer(self, now: float, lane: tuple[str, str]) -> bool:
        """Put off a function's new job, for at most as long as its burst has lasted."""
        if self._submits < _IN_A_ROW or now != self._last:
            return False
        self.until = min(self.until, now + min(now - self._began, _LONGEST_DELAY))
        self._lanes[lane] = None
        return True

    def release(self, now: float) -> dict[tuple[str, str], None]:
        """The functions whose deferred jobs may start now."""
        if self._submits >= _IN_A_ROW and self._last <= now < self.until:
            return {}
        lanes, self._lanes, self.until = self._lanes, {}, inf
        return lanes
