"""Reports things once they have stopped changing."""

import asyncio
from collections.abc import Callable

# A program may keep its file open for good.
_LONGEST_HOLD_SECONDS = 30


class Settling[T]:
    """It has a timer only while something is unsettled."""

    def __init__(self, quiet: float, report: Callable[[list[T]], None]) -> None:
        self.held: set[T] = set()
        """Files that are open. A copy over a slow network pauses for longer than `quiet`."""
        self._quiet = quiet
        self._report = report
        self._loop = asyncio.get_running_loop()
        self._touched: dict[T, float] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._closed = False

    def touch(self, thing: T) -> None:
        if not self._closed:
            self._touched[thing] = self._loop.time()
            self._timer = self._timer or self._loop.call_later(self._quiet, self._check)

    def close(self) -> None:
        self._closed = True
        if self._timer:
            self._timer.cancel()

    def _check(self) -> None:
        now = self._loop.time()
        settled = [
            thing
            for thing, at in self._touched.items()
            if now - at >= (_LONGEST_HOLD_SECONDS if thing in self.held else self._quiet)
        ]
        for thing in settled:
            del self._touched[thing]
        self._timer = self._loop.call_later(self._quiet / 3, self._check) if self._touched else None
        if settled:
            self._report(settled)
