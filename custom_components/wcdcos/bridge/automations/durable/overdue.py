"""Waits that ran out during a downtime end in the order of their deadlines.

All at once, the run that was to turn a heater on at six might act after the one that was to turn it
off at seven.
"""

import asyncio
import heapq
import itertools

from homeassistant.core import HomeAssistant

from ...compat.script_runs import Run

# A slow action holds up the next run for this long.
_HEAD_START_SECONDS = 2
# A run comes back to its place, in blocks and scripts, over several turns of the event loop.
_TURNS = 50


class Overdue:
    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._line: list[tuple[float, int, Run, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()
        self._current: tuple[object, asyncio.Future[None]] | None = None
        self._calling: asyncio.Task[None] | None = None

    async def turn_of(self, run: Run, due: float) -> None:
        turn: asyncio.Future[None] = self._hass.loop.create_future()
        heapq.heappush(self._line, (due, next(self._arrivals), run, turn))
        if self._calling is None or self._calling.done():
            self._calling = self._hass.async_create_background_task(self._call(), "wcdcos overdue")
        await asyncio.wait([turn, run.stopping], return_when=asyncio.FIRST_COMPLETED)

    def give_way(self, job: object) -> None:
        """The job has come to its next wait, or it or one of its branches has ended."""
        if self._current and self._current[0] is job and not self._current[1].done():
            self._current[1].set_result(None)

    async def _call(self) -> None:
        while self._line:
            for _ in range(_TURNS):
                await asyncio.sleep(0)
            *_, run, turn = heapq.heappop(self._line)
            over: asyncio.Future[None] = self._hass.loop.create_future()
            self._current = run.keeper, over
            turn.set_result(None)
            await asyncio.wait(
                [over, run.stopping],
                timeout=_HEAD_START_SECONDS,
                return_when=asyncio.FIRST_COMPLETED,
            )
        self._current = None
