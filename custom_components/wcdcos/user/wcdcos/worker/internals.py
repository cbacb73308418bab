"""Every use of asyncio beyond its public API. Each has a test in test_asyncio.py."""

import asyncio
import inspect
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType
from typing import Any

type Task = asyncio.Task[Any]

# A task that waits in one of these modules waits for another task, not for the outside world.
_COORDINATION = {"asyncio.locks", "asyncio.queues", "asyncio.taskgroups"}


def intercept_scheduling(loop: Any, soon: Callable[..., Any], at: Callable[..., Any]) -> None:
    """Route the loop's `call_soon` and `call_at` through these, with the plain method first."""
    if "call_soon" not in vars(loop):
        loop.call_soon, loop.call_at = partial(soon, loop.call_soon), partial(at, loop.call_at)


def has_ready(loop: Any) -> bool:
    """Whether any callback waits for the loop's next turn."""
    return bool(loop._ready)


def task_of(callback: object) -> Task | None:
    """The task that a scheduled callback gives a turn to."""
    owner = getattr(callback, "__self__", None)
    return owner if isinstance(owner, asyncio.Task) else None


def awaited_by(task: Any) -> Any:
    """The future that a suspended task waits for, or None if it only yields its turn."""
    return task._fut_waiter


def exception_of(task: Any) -> BaseException | None:
    """Unlike `Task.exception`, this leaves the exception unretrieved."""
    error: BaseException | None = task._exception
    return error


def frames_of(task: Task) -> Iterator[FrameType]:
    """The frames of a suspended task, outermost first."""
    coroutine: Any = task.get_coro()
    while frame := getattr(coroutine, "cr_frame", None):
        yield frame
        coroutine = coroutine.cr_await


def waits_for_tasks(task: Task) -> bool:
    """Whether it is suspended in `gather`, `shield`, `wait`, a task group, a lock or a queue."""
    future = awaited_by(task)
    if isinstance(future, asyncio.Task) or type(future).__name__ == "_GatheringFuture":
        return True
    callbacks = getattr(future, "_callbacks", None) or ()
    if any(getattr(it, "__qualname__", "").startswith("shield.") for it, _ in callbacks):
        return True
    if not (frames := list(frames_of(task))):
        return False
    module, function = frames[-1].f_globals.get("__name__"), frames[-1].f_code.co_name
    return module in _COORDINATION or (module, function) == ("asyncio.tasks", "_wait")


def gather_of(task: Any) -> object | None:
    """What stands for the `gather` that made this task of an awaitable, which is no coroutine."""
    if getattr(task.get_coro(), "__name__", "") != "_wrap_awaitable":
        return None
    callbacks = [it for it, _ in task._callbacks or ()]
    is_gathered = len(callbacks) == 1 and getattr(callbacks[0], "__name__", "") == "_done_callback"
    return callbacks[0] if is_gathered else None


def closes_generator(task: Task | None) -> bool:
    """A `return` out of `async for` leaves such a task to the loop."""
    return task is not None and type(task.get_coro()).__name__ == "async_generator_athrow"


def intercept_cancel(task: Any, instead: Callable[..., bool]) -> None:
    """`gather`, task groups, timeouts and waiting tasks all pass a cancel on by this name."""
    task.cancel = instead


def restore_cancel(task: Any) -> None:
    del task.cancel


def discard(task: Task) -> None:
    """Mark it as done. `Task.cancel` would throw into its coroutine, and run `finally` blocks."""
    asyncio.Future.cancel(task)
    coroutine = task.get_coro()
    # One that never began has no such blocks, and Python would warn that nobody awaited it.
    if inspect.iscoroutine(coroutine) and inspect.getcoroutinestate(coroutine) == "CORO_CREATED":
        coroutine.close()
