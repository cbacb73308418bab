"""Watches the event loop, to know when a job has done all that it can without another answer.

Answers are handed over one at a time, each at such a moment. That is what makes a job's
concurrent branches interleave on a replay exactly as they did the first time.
"""

import asyncio
import heapq
import sys
import time
from collections import deque
from collections.abc import Callable
from contextvars import Context, ContextVar
from functools import partial
from typing import Any

from .cancellation import Shelter

current: ContextVar[Activity | None] = ContextVar("activity", default=None)

# A task that waits in one of these modules waits for another task, not for the outside world.
_COORDINATION = {"asyncio.locks", "asyncio.queues", "asyncio.taskgroups"}
_SPINS = 100


class KernelFuture(asyncio.Future[Any]):
    """A future that the worker itself resolves."""


class Activity:
    """The callbacks, timers and tasks of one job."""

    all_busy = 0.0

    def __init__(
        self,
        owner: Any,
        on_rest: Callable[[], None],
        on_raise: Callable[[BaseException, asyncio.Task[Any]], None],
    ) -> None:
        self.owner = owner
        self.frozen = False
        self.shelter: Shelter | None = None
        self.busy = 0.0
        self.tasks: dict[asyncio.Task[Any], BaseException | None] = {}
        """Each task, with the exception whose handling started it."""
        self.outside: set[asyncio.Task[Any]] = set()
        """Tasks that wait for something we do not control, such as a socket."""
        self.ready: deque[asyncio.Handle] = deque()
        self._creators: dict[asyncio.Task[Any], asyncio.Task[Any] | None] = {}
        self._timers: list[asyncio.TimerHandle] = []
        self._on_rest = on_rest
        self._on_raise = on_raise
        self._spins = 0

    def handling(self) -> BaseException | None:
        """The exception that the running code cleans up after, if any."""
        task = asyncio.current_task()
        return sys.exception() or (self.tasks.get(task) if task else None)

    def add_task(self, task: asyncio.Task[Any]) -> None:
        own = current.get() is self
        self.tasks[task] = self.handling() if own else None
        self._creators[task] = asyncio.current_task() if own else None
        if self.shelter:
            self.shelter.before_start(task, self._creators[task])

    def drop_task(self, task: asyncio.Task[Any]) -> None:
        self.tasks.pop(task, None)
        self._creators.pop(task, None)
        self.outside.discard(task)

    def loose_tasks(self, main: asyncio.Task[Any]) -> list[asyncio.Task[Any]]:
        """The tasks that `main` started, and those whose creator has ended."""
        return [
            task
            for task, creator in self._creators.items()
            if task is not main and (creator is main or creator not in self._creators)
        ]

    def is_sheltered(self, task: asyncio.Task[Any] | None) -> bool:
        """Whether it, or a task that started it, is finishing a `finally` block."""
        while task and self.shelter:
            if task in self.shelter.owed:
                return True
            task = self._creators.get(task)
        return False

    def has_timers(self) -> bool:
        while self._timers and self._timers[0].cancelled():
            heapq.heappop(self._timers)
        return bool(self._timers)

    def set_timer(
        self, call_at: Callable[[Any], asyncio.TimerHandle], callback: Any, args: tuple[Any, ...]
    ) -> asyncio.TimerHandle:
        def ring() -> None:
            timer.cancel()
            shelter = self.shelter
            if shelter:
                shelter.open = True
            try:
                callback(*args)
            finally:
                if shelter:
                    shelter.open = False
                if not self.ready:
                    self._on_rest()

        self.has_timers()
        timer = call_at(ring)
        heapq.heappush(self._timers, timer)
        return timer

    def run(self, callback: Callable[..., object], task: Any, args: tuple[Any, ...]) -> None:
        while self.ready.popleft().cancelled():
            pass
        # A job that ended in good order has no tasks left, and its connections may still close.
        if self.frozen and (task is not None or self.tasks) and not _closes_generator(task):
            return
        started = time.monotonic()
        try:
            callback(*args)
        finally:
            spent = time.monotonic() - started
            self.busy += spent
            Activity.all_busy += spent
            if task is not None:
                self._classify(task)
            while self.ready and self.ready[0].cancelled():
                self.ready.popleft()
            # A branch that spins on sleep(0) would otherwise keep its own job from every answer.
            if not self.ready or self._spins > _SPINS:
                self._spins = 0
                self._on_rest()

    def _classify(self, task: Any) -> None:
        if self.shelter:
            self.shelter.after_turn(task)
        if task.done():
            self.drop_task(task)
            if task._exception is not None:
                self._on_raise(task._exception, task)
        elif isinstance(task._fut_waiter, KernelFuture | asyncio.Task) or _coordinates(task):
            self.outside.discard(task)
        else:
            self._spins += task._fut_waiter is None and task in self.outside
            self.outside.add(task)


def _closes_generator(task: Any) -> bool:
    """A `return` out of `async for` leaves this task to the loop, for after the job's end."""
    return task is not None and type(task.get_coro()).__name__ == "async_generator_athrow"


def _coordinates(task: Any) -> bool:
    if type(task._fut_waiter).__name__ == "_GatheringFuture":
        return True
    if asyncio.isfuture(task._fut_waiter) and _is_shield(task._fut_waiter):
        return True
    coroutine = task.get_coro()
    while hasattr(getattr(coroutine, "cr_await", None), "cr_frame"):
        coroutine = coroutine.cr_await
    if (frame := getattr(coroutine, "cr_frame", None)) is None:
        return False
    module = frame.f_globals.get("__name__")
    return module in _COORDINATION or (module, frame.f_code.co_name) == ("asyncio.tasks", "_wait")


def _is_shield(future: Any) -> bool:
    names = (getattr(callback, "__qualname__", "") for callback, _ in future._callbacks or ())
    return any(name.startswith("shield.") for name in names)


def observe(loop: Any) -> None:
    """Have `loop` report each job's callbacks and timers to its `Activity`."""
    if "call_soon" in vars(loop):
        return
    plain_soon, plain_at = loop.call_soon, loop.call_at

    def call_soon(callback: Any, *args: Any, context: Context | None = None) -> Any:
        activity = current.get() if context is None else context.get(current)
        if activity is None:
            return plain_soon(callback, *args, context=context)
        task = getattr(callback, "__self__", None)
        if not isinstance(task, asyncio.Task):
            task = None
        elif task not in activity.tasks and not task.done():
            if activity.frozen:
                # Such as the task that closes a generator which the job left behind.
                return plain_soon(callback, *args, context=context)
            activity.add_task(task)
        handle = plain_soon(activity.run, callback, task, args, context=context)
        activity.ready.append(handle)
        return handle

    def call_at(when: float, callback: Any, *args: Any, context: Context | None = None) -> Any:
        if activity := current.get() if context is None else context.get(current):
            return activity.set_timer(partial(plain_at, when, context=context), callback, args)
        return plain_at(when, callback, *args, context=context)

    loop.call_soon, loop.call_at = call_soon, call_at
