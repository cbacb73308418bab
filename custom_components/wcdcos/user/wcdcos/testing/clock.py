"""A clock that moves only when a test says so."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import uuid4


class VirtualClock:
    def __init__(self, start: datetime, settle: Callable[[], Awaitable[None]]) -> None:
        self._time = start.timestamp()
        self._stepped = 0.0
        self._boot_id = uuid4().hex
        self._settle = settle
        self._timers: dict[object, tuple[float, Callable[[], None]]] = {}
        self._watchers: list[Callable[[float], None]] = []

    @property
    def now(self) -> datetime:
        return datetime.fromtimestamp(self._time, UTC)

    async def advance(self, seconds: float | timedelta = 0, **duration: float) -> None:
        """Let time pass, as in `advance(minutes=10)`. All that falls due runs, in order."""
        end = self._time + _length(seconds, duration)
        if end < self._time:
            raise ValueError("Time passes forwards only. To set the clock back, use clock.step.")
        await self._settle()
        while due := [(when, key) for key, (when, _) in self._timers.items() if when <= end]:
            when, key = min(due, key=lambda timer: timer[0])
            self._time = max(self._time, when)
            self._timers.pop(key)[1]()
            await self._settle()
        self._time = end

    async def step(self, seconds: float | timedelta = 0, **duration: float) -> None:
        """Set the clock, forwards or backwards, with no time passing."""
        change = _length(seconds, duration)
        self._time += change
        self._stepped += change
        for watcher in self._watchers:
            watcher(change)
        await self.advance()

    # The kernel's side

    def time(self) -> float:
        return self._time

    def elapsed(self) -> float:
        return self._time - self._stepped

    def boot_id(self) -> str | None:
        return self._boot_id

    def call_at(self, when: float, callback: Callable[[], None]) -> Callable[[], object]:
        key = object()
        self._timers[key] = when, callback
        return partial(self._timers.pop, key, None)

    def watch(self, on_step: Callable[[float], None]) -> Callable[[], None]:
        self._watchers.append(on_step)
        return partial(self._watchers.remove, on_step)

    def take_due(self) -> bool:
        """Fire the timers whose time has already come, and tell whether there were any."""
        due = [key for key, (when, _) in self._timers.items() if when <= self._time]
        for key in due:
            self._timers.pop(key)[1]()
        return bool(due)


def _length(seconds: float | timedelta, parts: dict[str, float]) -> float:
    first = seconds if isinstance(seconds, timedelta) else timedelta(seconds=seconds)
    return (first + timedelta(**parts)).total_seconds()
