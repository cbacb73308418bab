"""Tries a failed step or action again in place."""

import math
from collections.abc import Awaitable, Callable

from ..abi import retry_pause
from ..errors import ActionFailed, Error
from ..functions import Runnable
from ..values import Json
from .calls import Calls


class RetryingCalls(Calls):
    start: dict[str, Json]
    runnable: Runnable

    async def retrying(self, attempt: Callable[[Exception | None], Awaitable[Json]]) -> Json:
        """Try a step or action again in place, so that nothing around it unwinds."""
        last: Exception | None = None
        seqs: list[int] = []
        tries = 0
        while True:
            try:
                return await attempt(last)
            except Exception as error:
                last = error
                seqs += self._history.seqs_of(error)
                final = isinstance(error, Error) and not error.retryable
                until = error.details.get("deadline") if isinstance(error, ActionFailed) else None
                if final or not await self.back_off(tries, repr(error), until, seqs):
                    self._history.note_failure(error, seqs)
                    self._history.note_given_up(error)
                    raise
            tries += 1

    async def back_off(
        self, tries: int, cause: str, deadline: float | None, seqs: list[int]
    ) -> bool:
        """Pause before another attempt, or give False if there is to be none."""
        left = await self._time_until(deadline) if tries < self.start["retries"] else 0
        if left <= 0:
            return False
        pause = retry_pause(self.runnable.backoff, tries)
        if pause >= left:
            await self.call("time.sleep", {"seconds": left}, idle=True)
            return False
        self.log(f"Trying again in {pause:g} s after: {cause}", "warning")
        seqs.append(await self.call("jobs.back_off", {"seconds": pause}, idle=True))
        # Home Assistant may have been down meanwhile.
        return await self._time_until(deadline) > 0

    async def _time_until(self, deadline: float | None) -> float:
        if deadline is None:
            return math.inf
        now, _ = await self.call("time.now", {}, identity={"deadline": deadline})
        return float(deadline - now)

    def same_failure(self, recorded: BaseException, live: BaseException) -> None:
        self._history.note_failure(live, self._history.seqs_of(recorded))
