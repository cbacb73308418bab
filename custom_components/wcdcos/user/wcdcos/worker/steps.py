"""Steps: outside work that runs apart from the job's own code, and whose outcome is recorded."""

import asyncio
import contextvars
import dataclasses
import enum
import functools
import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import PurePath
from typing import TYPE_CHECKING, Any
from uuid import UUID

from .. import runtime
from ..errors import Invalid
from ..hints import Hint, decode, encode, hints_of
from ..runtime import in_step
from ..values import MAX_STEP_RESULT, Json, checked_json, dumps
from .failures import pack
from .tracking import KernelFuture, current

if TYPE_CHECKING:
    from .process import Process

_BY_TEXT = (str, int, float, type(None), Decimal, date, time, timedelta, PurePath, UUID, enum.Enum)
# A closure often holds a loop's whole input, which would be walked again at every turn.
_MOST_CAPTURED_ITEMS = 16


def log_target() -> runtime.Process | None:
    activity = current.get()
    process: runtime.Process | None = activity.owner if activity else in_step.get()
    return process


async def run_step(
    process: Process, work: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    if not callable(work):
        raise Invalid("Pass a step its function and arguments apart: ctx.step(fetch, url).")
    if in_step.get():
        raise Invalid("A step cannot hold another step. Call the function directly.")
    inner = work
    while isinstance(inner, functools.partial):
        inner = inner.func
    name = getattr(inner, "__qualname__", type(inner).__qualname__)
    returns = _return_hint(inner)
    failure: list[BaseException] = []

    async def perform() -> str:
        await process.wait_for_commit()
        try:
            result = encode(await _in_own_context(process, work, args, kwargs), returns)
            return f'{{"value":{checked_json(result, f"The result of {name}", MAX_STEP_RESULT)}}}'
        except Exception as error:
            failure.append(error)
            return dumps({"error": pack(error)})

    content = repr(_fingerprint([work, args, kwargs], 0))
    try:
        return decode(await process.recorded("steps.record", name, content, perform), returns)
    except Exception as error:
        if not failure:
            raise
        process.same_failure(error, failure[0])
    # The live exception has the traceback, and fields that a record cannot hold.
    raise failure[0]


def _return_hint(work: Callable[..., Any]) -> Hint:
    if isinstance(work, type):
        return work
    try:
        return hints_of(work).get("return", Any)
    except TypeError:
        return Any


def _fingerprint(value: Any, depth: int, most: int | None = None) -> Json:
    """What tells one step from another. It leaves out all that differs between workers."""
    if isinstance(value, _BY_TEXT):
        return repr(value)
    if isinstance(value, bytes | bytearray):
        return hashlib.sha256(value).hexdigest()
    parts: Any
    if depth > 8:
        parts = ()
    elif isinstance(value, dict):
        parts = islice(value.items(), most)
    elif isinstance(value, list | tuple):
        parts = islice(value, most)
    elif isinstance(value, set | frozenset):
        return sorted(repr(_fingerprint(it, depth + 1, most)) for it in islice(value, most))
    elif isinstance(value, functools.partial):
        parts = value.func, value.args, value.keywords
    elif inspect.ismethod(value):
        parts, most = (value.__qualname__, value.__self__), _MOST_CAPTURED_ITEMS
    elif inspect.isfunction(value):
        parts, most = [value.__qualname__, value.__defaults__], _MOST_CAPTURED_ITEMS
        for cell in value.__closure__ or ():
            with suppress(ValueError):
                parts.append(cell.cell_contents)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        parts = [getattr(value, field.name, None) for field in dataclasses.fields(value)]
    else:
        return getattr(value, "__qualname__", type(value).__qualname__)
    return [_fingerprint(part, depth + 1, most) for part in parts]


async def _in_own_context(
    process: Process, work: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """Run `work` in a context of its own, so that its sockets and timers are not the job's."""
    context = contextvars.copy_context()
    context.run(current.set, None)
    context.run(in_step.set, process)
    outcome = KernelFuture()
    task = process.link.loop.create_task(_perform(process, work, args, kwargs), context=context)

    def finish(_: object) -> None:
        process.steps.discard(task)
        if not outcome.done():
            outcome.set_result(None)

    process.steps.add(task)
    task.add_done_callback(finish, context=process.link.outside_jobs)
    try:
        await outcome
    finally:
        task.cancel()
    return task.result()


async def _perform(
    process: Process, work: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    link = process.link
    bound = functools.partial(_no_exit, work, *args, **kwargs)
    if inspect.iscoroutinefunction(work):
        with process.stopwatch.counting():
            return await bound()
    # Time spent waiting for a free thread is not the job's running time.
    async with link.free_threads:
        with process.stopwatch.counting():
            running = link.threads.submit(contextvars.copy_context().run, bound)
            try:
                result = await asyncio.wrap_future(running)
            finally:
                if not running.done():
                    # Only the end of the worker stops a thread.
                    link.send('["retire"]')
            return await result if inspect.isawaitable(result) else result


def _no_exit(work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    try:
        return work(*args, **kwargs)
    except (SystemExit, StopIteration) as error:
        raise RuntimeError(f"The step raised {error!r}.") from error
