"""A job that leaves its worker is never unwound, until the garbage collector closes it."""

import asyncio
import gc
import sys

from wcdcos.testing import System

CODE = """
import asyncio
from wcdcos import function

@function
async def hold(ctx):
    lock = asyncio.Lock()

    async def branch():
        async with lock:
            await ctx.sleep(60)

    await asyncio.gather(branch(), branch())

@function
async def gather(ctx):
    await asyncio.gather(*await ctx.submit_all([hold()] * 10))
"""


def test_it_is_collected_in_silence_after_its_loop_has_closed(tmp_path, monkeypatch):
    async def leave_jobs():
        async with System(tmp_path) as system:
            await system.install("app", {"app.yaml": "api: 1\nname: app", "main.py": CODE})
            await system.submit("app.gather")
            assert len(await system.jobs(state="waiting")) == 11

    gc.collect()
    unraisable = []
    monkeypatch.setattr(sys, "unraisablehook", lambda it: unraisable.append(repr(it.exc_value)))
    asyncio.run(leave_jobs())
    gc.collect()
    assert unraisable == []
