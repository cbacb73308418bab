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

from .cancellation import FinallyGuard
from .internals import (
    Task,
    awaited_by,
    closes_generator,
    exception_of,
    intercept_scheduling,
    task_of,
    waits_for_tasks,
)

current: ContextVar[Activity | None] = ContextVar("activity", default=None)

_SPINS = 100


class KernelFuture(asyncio.Future[Any]):
    """A future that the worker itself resolves."""


def _ignore(*_: object) -> None:
    pass


class Activity:
    """The callbacks, timers and tasks of one job."""

    all_busy = 0.0

    def __init__(
        self,
        owner: Any,
        on_blocked: Callable[[], None],
        on_raise: Callable[[BaseException, Task], None],
    ) -> None:
        self.owner = owner
        self.frozen = False
        self.guard: FinallyGuard | None = None
        self.busy = 0.0
        self.tasks: dict[Task, BaseException | None] = {}
        """Each task, with the exception whose handling started it."""
        self.outside: set[Task] = set()
        """Tasks that wait for something we do not control, such as a socket."""
        self.ready: deque[asyncio.Handle] = deque()
        self._creators: dict[Task, Task | None] = {}
        self._timers: list[asyncio.TimerHandle] = []
        self._on_blocked = on_blocked
        self._on_raise = on_raise
        self._spins = 0

    def disown(self) -> None:
        """Its job has ended."""
        self.owner = None
        self._on_blocked = self._on_raise = _ignore

    def handling(self) -> BaseException | None:
        """The exception that the running code cleans up after, if any."""
        task = asyncio.current_task()
        return sys.exception() or (self.tasks.get(task) if task else None)

    def add_task(self, task: Task) -> None:
        own = current.get() is self
        self.tasks[task] = self.handling() if own else None
        self._creators[task] = asyncio.current_task() if own else None
        if self.guard:
            self.guard.before_start(task, self._creators[task])

    def drop_task(self, task: Task) -> None:
        self.tasks.pop(task, None)
        self._creators.pop(task, None)
        self.outside.discard(task)

    def loose_tasks(self, main: Task) -> list[Task]:
        """The tasks that `main` started, and those whose creator has ended."""
        return [
            task
            for task, creator in self._creators.items()
            if task is not main and (creator is main or creator not in self._creators)
        ]

    def is_guarded(self, task: Task | None) -> bool:
        """Whether it, or a task that started it, is finishing a `finally` block."""
        while task and self.guard:
            if task in self.guard.owed:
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
            guard = self.guard
            if guard:
                guard.open = True
            try:
                callback(*args)
            finally:
                if guard:
                    guard.open = False
                if not self.ready:
                    self._on_blocked()

        self.has_timers()
        timer = call_at(ring)
        heapq.heappush(self._timers, timer)
        return timer

    def run(self, callback: Callable[..., object], task: Any, args: tuple[Any, ...]) -> None:
        while self.ready.popleft().cancelled():
            pass
        # A job that ended in good order has no tasks left, and its connections may still close.
        if self.frozen and (task is not None or self.tasks) and not closes_generator(task):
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
                self._on_blocked()

    def _classify(self, task: Any) -> None:
        if self.guard:
            self.guard.after_turn(task)
        if task.done():
            self.drop_task(task)
            if (error := exception_of(task)) is not None:
                self._on_raise(error, task)
            return
        awaited = awaited_by(task)
        if isinstance(awaited, KernelFuture) or waits_for_tasks(task):
            self.outside.discard(task)
        else:
            self._spins += awaited is None and task in self.outside
            self.outside.add(task)


def observe(loop: asyncio.AbstractEventLoop) -> None:
    """Have `loop` report each job's callbacks and timers to its `Activity`."""
    intercept_scheduling(loop, _call_soon, _call_at)


def _call_soon(plain: Any, callback: Any, *args: Any, context: Context | None = None) -> Any:
    activity = current.get() if context is None else context.get(current)
    if activity is None:
        return plain(callback, *args, context=context)
    task = task_of(callback)
    if task is not None and task not in activity.tasks and not task.done():
        if activity.frozen:
            # Such as the task that closes a generator which the job left behind.
            return plain(callback, *args, context=context)
        activity.add_task(task)
    try:
        handle = plain(activity.run, callback, task, args, context=context)
    except RuntimeError:
        if not activity.frozen:
            raise
        # The garbage collector runs the `finally` blocks of a job whose loop has been closed.
        return None
    activity.ready.append(handle)
    return handle


def _call_at(
    plain: Any, when: float, callback: Any, *args: Any, context: Context | None = None
) -> Any:
    if activity := current.get() if context is None else context.get(current):
        return activity.set_timer(partial(plain, when, context=context), callback, args)
    return plain(when, callback, *args, context=context)
