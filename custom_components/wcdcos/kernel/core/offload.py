"""Takes slow work off the writer thread, where it would hold up everybody.

A handler asks for `result_of(request, work)`. That ends its call with nothing changed; the work
runs in another thread, and the call is made again from the top, now with the result at hand.
"""

import asyncio
import threading
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ...user.wcdcos.errors import Unavailable

if TYPE_CHECKING:
    from .request import Request

type Done = asyncio.Future[Any]

_WAITED = object()


class Offload(Exception):
    def __init__(self, work: Callable[[], object]) -> None:
        self.work = work


def result_of[T](request: Request, work: Callable[[], T]) -> T:
    """`work` must not touch what the writer thread owns."""
    if not request.system.threaded:
        return work()
    done, request.offloaded = request.offloaded, None
    if done is None:
        raise Offload(work)
    result: T = done.result()
    return result


class Offloader:
    """The event loop's side. Each caller has one thread at a time, so none crowds out another."""

    def __init__(self) -> None:
        self.closed = False
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._tasks: set[asyncio.Task[None]] = set()

    async def perform(self, who: str, work: Callable[[], object]) -> Done:
        async with self._turns[who]:
            done = asyncio.get_running_loop().run_in_executor(None, work)
            done.add_done_callback(lambda it: it.cancelled() or it.exception())
            await asyncio.wait([done])
        return done

    def start(
        self, who: str, work: Callable[[], object], then: Callable[[Done], Awaitable[None]]
    ) -> None:
        async def serve() -> None:
            # When storage fails or stops, the job is replayed and asks again.
            with suppress(Unavailable):
                await then(await self.perform(who, work))

        if not self.closed:
            task = asyncio.create_task(serve(), name="wcdcos offload")
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self.closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


def wait_until(over: threading.Event | None) -> None:
    """If there is such an event, end this call, and make it again from the top once that is set."""
    if over is not None:
        raise Offload(lambda: over.wait() and _WAITED)


def give_way() -> None:
    """End this call, and make it again from the top when others have had their turn."""
    raise Offload(lambda: _WAITED)


def has_only_waited(done: Done | None) -> bool:
    return done is not None and not done.exception() and done.result() is _WAITED
