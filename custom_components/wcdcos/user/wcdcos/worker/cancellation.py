"""Holds a cancel back from a task that is already in a `finally` block, until that is over.

Plain asyncio would break the block off, and a cancel at the wrong moment would leave a valve open.
"""

import ast
import asyncio
import functools
import linecache
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

type Task = asyncio.Task[Any]


class Shelter:
    def __init__(self, folder: Path) -> None:
        self.owed: dict[Task, bool] = {}
        """Each sheltered task, and whether a cancel waits for it."""
        self.open = False
        """Set while a timer rings: a block's own `asyncio.timeout` must get through."""
        self._folder = str(folder)

    def take_in(self, tasks: Iterable[Any]) -> None:
        for task in tasks:
            if task not in self.owed and not task.cancelling() and self._cleans_up(task):
                self.owed[task] = False
                # `gather`, task groups and waiting tasks all pass a cancel on by this name.
                task.cancel = functools.partial(self._hold_back, task)

    def before_call(self, task: Task) -> None:
        """Raise the cancel that the running task is owed, if it has left its block."""
        if task not in self.owed or self._in_finally(_running_frames()):
            return
        if self.let_out(task) and not isinstance(sys.exception(), asyncio.CancelledError):
            raise asyncio.CancelledError

    def before_start(self, task: Task, creator: Task | None) -> None:
        """A new task would get its first turn before the cancel that its creator is owed."""
        overdue = creator and self.owed.get(creator) and not self._in_finally(_running_frames())
        if overdue and not isinstance(sys.exception(), asyncio.CancelledError):
            task.cancel()

    def after_turn(self, task: Task) -> None:
        if task in self.owed and not self._cleans_up(task) and self.let_out(task):
            task.cancel()

    def let_out(self, task: Any) -> bool:
        """Tell whether it was owed a cancel."""
        del task.cancel
        return self.owed.pop(task)

    def _hold_back(self, task: Any, msg: object = None) -> bool:
        if self.open:
            return asyncio.Task.cancel(task, msg)
        self.owed[task] = True
        if task._fut_waiter in self.owed and not self._in_finally(_suspended_frames(task)):
            task._fut_waiter.cancel()
        return True

    def _cleans_up(self, task: Any) -> bool:
        while isinstance(task, asyncio.Task):
            if self._in_finally(_suspended_frames(task)):
                return True
            task = getattr(task, "_fut_waiter", None)
        return False

    def _in_finally(self, frames: Iterable[FrameType]) -> bool:
        return any(
            frame.f_lineno in _finally_lines(frame.f_code.co_filename)
            for frame in frames
            if frame.f_code.co_filename.startswith(self._folder)
        )


def _running_frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame:
        yield frame
        frame = frame.f_back


def _suspended_frames(task: Task) -> Iterator[FrameType]:
    coroutine: Any = task.get_coro()
    while frame := getattr(coroutine, "cr_frame", None):
        yield frame
        coroutine = coroutine.cr_await


@functools.cache
def _finally_lines(file: str) -> set[int]:
    return {
        line
        for node in ast.walk(ast.parse("".join(linecache.getlines(file))))
        if isinstance(node, ast.Try | ast.TryStar) and node.finalbody
        for line in range(node.finalbody[0].lineno, (node.end_lineno or 0) + 1)
    }
