"""Lets a stream of single submits start its jobs in groups, which saves most of their writes."""

_GAP_SECONDS = 0.005
_GATHER_SECONDS = 0.02
_IN_A_ROW = 3


class Bursts:
    def __init__(self) -> None:
        self.lanes: dict[tuple[str, str], None] = {}
        """Functions with jobs that a burst has stored and the dispatcher has not been told of."""
        self.until = 0.0
        self._last = 0.0
        self._submits = 0

    def note_call(self, now: float, is_submit: bool) -> None:
        # A caller who does anything else between submits, such as wait, is never held up.
        close = 0 <= now - self._last < _GAP_SECONDS
        self._submits = (self._submits * close + 1) * is_submit
        self._last = now

    def hold(self, now: float, lane: tuple[str, str]) -> bool:
        """Hold a function's new job back for a moment, if it is part of a burst."""
        if self._submits < _IN_A_ROW:
            return False
        if not self.lanes:
            self.until = now + _GATHER_SECONDS
        self.lanes[lane] = None
        return True

    def release(self, now: float) -> dict[tuple[str, str], None]:
        if self._submits >= _IN_A_ROW and 0 < self.until - now <= 2 * _GATHER_SECONDS:
            return {}
        lanes, self.lanes = self.lanes, {}
        return lanes
