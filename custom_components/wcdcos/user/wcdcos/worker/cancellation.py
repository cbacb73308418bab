"""Defers the cancel of a task that is already in a `finally` block, until that is over.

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

from .internals import Task, awaited_by, frames_of, intercept_cancel, restore_cancel


class FinallyGuard:
    def __init__(self, folder: Path) -> None:
        self.owed: dict[Task, bool] = {}
        """Each guarded task, and whether a cancel waits for it."""
        self.open = False
        """Set while a timer rings: a block's own `asyncio.timeout` must get through."""
        self._folder = str(folder)

    def protect(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            if task not in self.owed and not task.cancelling() and self._cleans_up(task):
                self.owed[task] = False
                intercept_cancel(task, functools.partial(self._defer, task))

    def before_call(self, task: Task) -> None:
        """Raise the cancel that the running task is owed, if it has left its block."""
        if task not in self.owed or self._in_finally(_running_frames()):
            return
        if self.release(task) and not isinstance(sys.exception(), asyncio.CancelledError):
            raise asyncio.CancelledError

    def before_start(self, task: Task, creator: Task | None) -> None:
        """A new task would get its first turn before the cancel that its creator is owed."""
        overdue = creator and self.owed.get(creator) and not self._in_finally(_running_frames())
        if overdue and not isinstance(sys.exception(), asyncio.CancelledError):
            task.cancel()

    def after_turn(self, task: Task) -> None:
        if task in self.owed and not self._cleans_up(task) and self.release(task):
            task.cancel()

    def release(self, task: Task) -> bool:
        """Tell whether it was owed a cancel."""
        restore_cancel(task)
        return self.owed.pop(task)

    def _defer(self, task: Task, msg: object = None) -> bool:
        if self.open:
            return asyncio.Task.cancel(task, msg)
        self.owed[task] = True
        if awaited_by(task) in self.owed and not self._in_finally(frames_of(task)):
            awaited_by(task).cancel()
        return True

    def _cleans_up(self, task: Task) -> bool:
        while isinstance(task, asyncio.Task):
            if self._in_finally(frames_of(task)):
                return True
            task = awaited_by(task)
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


@functools.cache
def _finally_lines(file: str) -> set[int]:
    return {
        line
        for node in ast.walk(ast.parse("".join(linecache.getlines(file))))
        if isinstance(node, ast.Try | ast.TryStar) and node.finalbody
        for line in range(node.finalbody[0].lineno, (node.end_lineno or 0) + 1)
    }
