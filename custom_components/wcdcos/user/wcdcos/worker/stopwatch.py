"""Measures a job's running time against its timeout."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context

from .tracking import Activity


class Stopwatch:
    """Runs while the job's code or one of its steps does. Other jobs' turns do not count."""

    def __init__(self, activity: Activity, limit: float | None, on_limit: Callable[[], None]):
        self._activity = activity
        self._limit = limit
        self._on_limit = on_limit
        self._holders = 0
        self._used = 0.0
        self._since = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def _now(self) -> float:
        return time.monotonic() - (Activity.all_busy - self._activity.busy)

    def _left(self) -> float:
        used = self._used + (self._now() - self._since if self._holders else 0)
        return float("inf") if self._limit is None else self._limit - used

    @property
    def overdue(self) -> bool:
        return self._left() <= 0

    def hold(self) -> None:
        self._holders += 1
        if self._holders == 1:
            self._since = self._now()
            self._arm()

    def release(self) -> None:
        self._holders -= 1
        if self._holders == 0:
            self._used += self._now() - self._since
            self._arm()

    @contextmanager
    def counting(self) -> Iterator[None]:
        self.hold()
        try:
            yield
        finally:
            self.release()

    def restart(self, limit: float | None) -> None:
        self._limit, self._used, self._since = limit, 0.0, self._now()
        self._arm()

    def disown(self) -> None:
        """Its job has ended, and it has no limit any more."""
        del self._on_limit

    def refund(self, seconds: float) -> None:
        """Give back running time, though never more than was used."""
        if self._limit is not None:
            self._used -= min(seconds, self._limit - self._left())
            self._arm()

    def _arm(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if self._limit is not None and (self._holders or self.overdue):
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(max(self._left(), 0), self._check, context=Context())

    def _check(self) -> None:
        if self.overdue:
            self._on_limit()
        else:
            self._arm()
