"""The event loop's side of the host's calls: a task for each open one."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ...user.wcdcos.abi import ActionFailed, Error, Interrupted, Json, Unavailable
from ..clock import Clock
from .host import HostCall, HostHandler, finish_call

if TYPE_CHECKING:
    from ..system import System
    from .pool import Run

_LOGGER = logging.getLogger(__name__)


class HostCalls:
    def __init__(self, run: Run, clock: Clock) -> None:
        self.run = run
        self._clock = clock
        self.handlers: dict[str, HostHandler] = {}
        self.calls: dict[tuple[int, int], tuple[HostCall, asyncio.Task[None]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def start(self, call: HostCall, interrupted: bool) -> None:
        if (call.job, call.seq) in self.calls or self._closed:
            return
        task = asyncio.create_task(self._serve(call, interrupted), name=f"wcdcos {call.handler}")
        self.calls[call.job, call.seq] = call, task
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def stop(self, job: int, seq: int) -> None:
        if entry := self.calls.pop((job, seq), None):
            entry[1].cancel()

    async def persist[T](self, work: Callable[[System], T]) -> T:
        """Keep trying while storage fails: an action's outcome cannot be had again."""
        while True:
            try:
                return await self.run(work)
            except Unavailable as error:
                if error.code == Unavailable.code:
                    raise asyncio.CancelledError from None
            due = asyncio.Event()
            disarm = self._clock.call_at(self._clock.time() + 5, due.set)
            try:
                await due.wait()
            finally:
                disarm()

    async def close(self, grace: float) -> None:
        self._closed = True
        if acting := [task for call, task in self.calls.values() if call.begun]:
            await asyncio.wait(acting, timeout=grace)
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=1)

    async def _serve(self, call: HostCall, interrupted: bool) -> None:
        outcome: Json
        try:
            if interrupted:
                raise Interrupted(
                    f"wcdcOS stopped during {call.arguments.get('name', 'an action')}, so it is "
                    "not known whether that ran. Check, and retry the job if it did not."
                )
            if call.handler not in self.handlers:
                raise Unavailable(f"Nothing serves {call.handler} here.")
            outcome = await self.handlers[call.handler](call)
        except Error as error:
            outcome = error
        except asyncio.CancelledError:
            task = asyncio.current_task()
            if self._closed or (task and task.cancelling()) or not call.begun:
                raise
            outcome = Interrupted("The action was cancelled, so it is not known whether it ran.")
        except Exception as error:
            _LOGGER.error("%s failed with %s", call.handler, type(error).__name__)
            outcome = ActionFailed(f"{type(error).__name__}: {error}")
        await self.persist(partial(finish_call, call=call, outcome=outcome))
