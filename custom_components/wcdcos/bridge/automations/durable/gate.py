"""Hides a run's commits from what would otherwise overtake it.

Home Assistant takes quick steps one after another with nothing in between. A commit makes a gap,
in which a parallel branch would act out of turn, `single` would drop the next run, and `restart`
would cut this one short. So those wait here, and find the run where they would have found it.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

# A run leaves a block over several turns of the event loop, before it may commit again.
_TURNS = 50
# So that a long stretch of quick steps can still be stopped.
_MOST_SECONDS = 1.0


class Gate:
    def __init__(self) -> None:
        self._commits = 0
        self._waiters: list[asyncio.Future[bool]] = []
        self._opening: asyncio.Handle | None = None
        self._limit: asyncio.TimerHandle | None = None
        self._turns_left = 0

    @contextmanager
    def closed(self) -> Iterator[None]:
        self._commits += 1
        try:
            yield
        finally:
            self._commits -= 1
            self._turns_left = _TURNS
            self._open_soon()

    async def passed(self, *, in_turn: bool = False) -> None:
        """With `in_turn`, not before the committing run and those that already wait."""
        loop = asyncio.get_running_loop()
        must_wait = self._commits or (in_turn and (self._turns_left or self._waiters))
        while must_wait:
            self._waiters.append(waiter := loop.create_future())
            self._limit = self._limit or loop.call_later(_MOST_SECONDS, self._open, True)
            must_wait = not await waiter and self._commits

    def _open_soon(self) -> None:
        if self._opening is None:
            self._opening = asyncio.get_running_loop().call_soon(self._count_turn)

    def _count_turn(self) -> None:
        self._opening = None
        if self._commits:
            return
        self._turns_left -= 1
        if self._turns_left > 0:
            self._open_soon()
        else:
            self._open(False)

    def _open(self, forced: bool) -> None:
        waiters, self._waiters = self._waiters, []
        if self._limit:
            self._limit.cancel()
            self._limit = None
        for waiter in waiters:
            if not waiter.done():
                waiter.set_result(forced)
