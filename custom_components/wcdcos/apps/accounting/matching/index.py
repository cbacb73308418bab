"""Look-up by a key and a span of dates."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable

NEAREST = 24


class Index[T]:
    def __init__(self) -> None:
        self._days: dict[Hashable, list[int]] = defaultdict(list)
        self._values: dict[Hashable, list[T]] = defaultdict(list)

    def add(self, keys: Iterable[Hashable], day: dt.date, value: T) -> None:
        for key in keys:
            position = bisect_right(self._days[key], day.toordinal())
            self._days[key].insert(position, day.toordinal())
            self._values[key].insert(position, value)

    def near(self, keys: Iterable[Hashable], day: dt.date, before: int, after: int) -> set[T]:
        """For each key, the NEAREST values on either side of the day. That bounds all work."""
        found: set[T] = set()
        centre = day.toordinal()
        for key in keys:
            if days := self._days.get(key):
                middle = bisect_right(days, centre)
                start = max(bisect_left(days, centre - before), middle - NEAREST)
                end = min(bisect_right(days, centre + after), middle + NEAREST)
                found.update(self._values[key][start:end])
        return found
