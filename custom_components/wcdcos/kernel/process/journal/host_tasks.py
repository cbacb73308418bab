"""The event loop's side of the host's calls: a task for each open one."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from ....user.wcdcos.errors import ActionFailed, Error, Interrupted, Unavailable
from ....user.wcdcos.values import Json
from ...core.clock import Clock
from ...core.state import Run
from .host import HostCall, HostHandler, finish_call
from .state import JournalState

_LOGGER = logging.getLogger(__name__)

_RETRY_SECONDS = 5
_OVERTAKE_SECONDS = 5


class HostCalls:
    def __init__(self, run: Run[JournalState], clock: Clock) -> None:
        self.run = run
        self._clock = clock
        self.handlers: dict[str, HostHandler] = {}
        self.calls: dict[tuple[int, int], tuple[HostCall, asyncio.Task[None]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._left_running: dict[asyncio.Task[None], int] = {}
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

    async def persist[T](self, work: Callable[[JournalState], T]) -> T:
        """Keep trying while storage fails: an action's outcome cannot be had again."""
        while True:
            try:
                return await self.run(work)
            except Unavailable as error:
                if error.code == Unavailable.code:
                    raise asyncio.CancelledError from None
            await self._pause(_RETRY_SECONDS)

    def leave_running(self, job: int, seq: int) -> None:
        """The job has stopped waiting for an action that has begun."""
        if (entry := self.calls.get((job, seq))) and entry[1] not in self._left_running:
            self._left_running[entry[1]] = job
            entry[1].add_done_callback(self._left_running.pop)

    async def let_earlier_ones_end(self, job: int) -> None:
        """So that a clean-up's "close" does not overtake the slow "open" that was broken off."""
        for task in [task for task, its_job in self._left_running.items() if its_job == job]:
            await self._pause(_OVERTAKE_SECONDS, task)
            # One that is stuck delays the clean-up once, not at each of its actions.
            if task.remove_done_callback(self._left_running.pop):
                self._left_running.pop(task, None)

    async def _pause(self, seconds: float, *unless_done: asyncio.Task[None]) -> None:
        due: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        disarm = self._clock.call_at(self._clock.time() + seconds, partial(due.set_result, None))
        try:
            await asyncio.wait([due, *unless_done], return_when=asyncio.FIRST_COMPLETED)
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
