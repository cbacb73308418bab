"""What the worker relies on in asyncio beyond its public API."""

import asyncio
import gc
import inspect
import re
from pathlib import Path

import pytest

from wcdcos.worker import internals


async def suspended(work):
    task = asyncio.create_task(work)
    await asyncio.sleep(0)
    return task


async def awaiting(make):
    await make()


def test_no_other_module_of_the_sdk_uses_them():
    private = r"_fut_waiter|\._callbacks|\._exception|\.cancel =|Future\.cancel|\.call_soon ="
    private += r"|loop\._"
    sdk = Path(internals.__file__).parent.parent
    assert [it.name for it in sdk.rglob("*.py") if re.search(private, it.read_text())] == [
        "internals.py"
    ]


def test_every_turn_of_a_task_and_every_timer_goes_through_the_loops_methods():
    turns, timers = [], []

    def soon(plain, callback, *args, context=None):
        turns.append(internals.task_of(callback))
        return plain(callback, *args, context=context)

    def at(plain, when, *args, context=None):
        timers.append(when)
        return plain(when, *args, context=context)

    async def work():
        await asyncio.sleep(0)
        await asyncio.sleep(0.001)

    loop = asyncio.new_event_loop()
    internals.intercept_scheduling(loop, soon, at)
    internals.intercept_scheduling(loop, soon, at)
    loop.run_until_complete(task := loop.create_task(work()))
    loop.close()
    assert (turns.count(task), len(timers)) == (3, 1)


async def test_a_task_shows_what_it_awaits_where_it_stands_and_what_it_raised():
    future = asyncio.Future()
    task = await suspended(awaiting(lambda: awaiting(lambda: future)))
    assert internals.awaited_by(task) is future
    assert [it.f_code.co_name for it in internals.frames_of(task)] == ["awaiting", "awaiting"]
    assert not internals.waits_for_tasks(task)
    future.set_exception(error := ValueError())
    await asyncio.wait([task])
    assert internals.exception_of(task) is error is task.exception()


async def in_a_group(other):
    async with asyncio.TaskGroup() as group:
        group.create_task(awaiting(lambda: other))


WAYS_TO_WAIT = [lambda it: it, asyncio.gather, in_a_group]


@pytest.mark.parametrize(
    "wait",
    [
        *WAYS_TO_WAIT,
        asyncio.shield,
        lambda it: asyncio.wait([it]),
        lambda _: asyncio.Event().wait(),
        lambda _: asyncio.Queue().get(),
    ],
)
async def test_waiting_for_other_tasks_is_told_from_waiting_for_the_world(wait):
    other = await suspended(asyncio.sleep(60))
    task = await suspended(awaiting(lambda: wait(other)))
    assert internals.waits_for_tasks(task)
    assert not internals.waits_for_tasks(other)
    task.cancel()
    other.cancel()
    await asyncio.wait([task, other])


@pytest.mark.parametrize("wait", WAYS_TO_WAIT)
async def test_a_cancel_is_passed_on_through_the_tasks_attribute(wait):
    other, cancels = await suspended(asyncio.sleep(60)), []
    task = await suspended(awaiting(lambda: wait(other)))
    await asyncio.sleep(0)
    internals.intercept_cancel(other, lambda msg=None: cancels.append(msg) or True)
    task.cancel()
    await asyncio.sleep(0)
    assert (cancels, other.cancelling()) == ([None], 0)
    internals.restore_cancel(other)
    other.cancel()
    await asyncio.wait([task, other])


async def test_a_discarded_task_is_done_and_has_not_unwound():
    task = await suspended(awaiting(asyncio.Future))
    internals.discard(task)
    await asyncio.sleep(0)
    assert task.done()
    assert list(internals.frames_of(task))


async def test_a_task_that_is_discarded_before_it_began_leaves_nothing_to_warn_of(monkeypatch):
    loop = asyncio.get_running_loop()
    with monkeypatch.context() as frozen:
        frozen.setattr(loop, "call_soon", lambda *_, **__: None)
        task = loop.create_task(awaiting(asyncio.Future))
    internals.discard(task)
    assert inspect.getcoroutinestate(task.get_coro()) == inspect.CORO_CLOSED


async def test_the_task_that_closes_a_generator_is_recognised():
    closers = []

    async def numbers():
        try:
            yield 1
        finally:
            closers.append(asyncio.current_task())

    async for _ in numbers():
        break
    gc.collect()
    for _ in range(3):
        await asyncio.sleep(0)
    assert [internals.closes_generator(it) for it in closers] == [True]
    assert not internals.closes_generator(asyncio.current_task())


async def test_a_task_shows_which_gather_made_it_of_an_awaitable():
    class Asking:
        def __await__(self):
            return asking().__await__()

    async def asking():
        return internals.gather_of(asyncio.current_task())

    first, second, of_a_coroutine = await asyncio.gather(Asking(), Asking(), asking())
    [other] = await asyncio.gather(Asking())
    assert first is second is not other
    assert None not in (first, other)
    assert of_a_coroutine is None
    assert [await it for it in asyncio.as_completed([Asking()])] == [None]


async def test_a_loop_tells_whether_anything_is_ready():
    loop = asyncio.get_running_loop()
    loop.call_soon(lambda: None)
    assert internals.has_ready(loop)
    await asyncio.sleep(0)
    assert not internals.has_ready(loop)
