"""A caller who submits a job and waits for its end in one go."""

import asyncio

import pytest

from tests.kernel.jobs.test_commits import fail_next_commit
from wcdcos.errors import Unavailable
from wcdcos.testing.integration import kernel_module


@pytest.fixture
async def submit(system, app):
    await app("""
        @function
        async def fails(ctx, after: int):
            await ctx.sleep(after)
            raise ValueError("no")
    """)

    def submit(ended, after=60):
        call = ["app.fails", {"after": after}]
        return system.kernel.submit_awaited(kernel_module().SYSTEM, call, "context", ended)

    return submit


@pytest.mark.parametrize("leaves", ["never", "at once", "later"])
async def test_a_failure_counts_as_heard_only_if_the_caller_is_still_there(system, submit, leaves):
    events, ended = [], asyncio.Future()
    system.kernel.listen(events.append)
    submitting = asyncio.create_task(submit(ended))
    await asyncio.sleep(0)
    if leaves == "at once":
        submitting.cancel()
    else:
        await system.settle()
    if leaves != "never":
        ended.cancel()

    await system.clock.advance(minutes=2)

    [job] = [job for it in events if it.kind == "finished" for job in it.data]
    assert job.awaited is (leaves == "never")
    assert ended.cancelled() or "no" in ended.result()["error"]["message"]
    assert not system.kernel._waiters


async def test_a_halt_ends_the_wait_of_earlier_and_later_callers(system, submit):
    await submit(earlier := asyncio.Future())
    await system.kernel.halt()
    await submit(later := asyncio.Future())
    assert (await earlier, await later) == (None, None)


async def test_a_failed_commit_leaves_nobody_waiting(system, submit):
    fail_next_commit(system.kernel._system.db)
    with pytest.raises(Unavailable, match="disk is full"):
        await submit(asyncio.Future())
    assert not system.kernel._waiters
