"""wcdcOS: the threaded kernel and a real sandboxed worker, without Home Assistant."""

import asyncio
import time
from contextlib import contextmanager

from wcdcos.testing.integration import kernel_module

ADMIN = kernel_module().SYSTEM
APP = """
import time
from wcdcos import function

@function
async def noop(ctx):
    pass

@function
async def clock(ctx) -> float:
    return time.time()

@function
async def store(ctx, id: str):
    await ctx.app.collection("things").put(id, {"n": 1})
"""
MANIFEST = "api: 1\nname: bench\npermissions: {app: [documents.*]}"
NOOP = ["bench.noop", {}]


class Ours:
    def __init__(self, kernel, runner):
        self.kernel = kernel
        self.run = runner.run

    async def submit(self, calls, **options):
        return await self.kernel.call(ADMIN, "jobs.submit", calls=calls, **options)

    async def finish(self, last):
        job = await self.kernel.wait(ADMIN, last)
        counts = await self.kernel.call(ADMIN, "jobs.counts")
        assert job["state"] == "succeeded"
        assert not counts["failed"] + counts["queued"] + counts["running"] + counts["blocked"]
        return job["result"]

    def bulk(self, jobs):
        async def work():
            for start in range(0, jobs, 1000):
                ids = await self.submit([NOOP] * min(1000, jobs - start))
            await self.finish(ids[-1])

        self.run(work())

    def one_by_one(self, jobs):
        async def work():
            for _ in range(jobs):
                ids = await self.submit([NOOP])
            await self.finish(ids[-1])

        self.run(work())

    def chain(self, jobs):
        async def work():
            ids = []
            for _ in range(jobs):
                ids = await self.submit([NOOP], after=ids)
            await self.finish(ids[-1])

        self.run(work())

    def start_delay(self):
        async def work():
            submitted = time.time()
            [id] = await self.submit([["bench.clock", {}]])
            return await self.finish(id) - submitted

        return self.run(work())


@contextmanager
def open_in(folder):
    root, cache = folder / "wcdcos", folder / ".cache"
    (root / "apps/bench").mkdir(parents=True, exist_ok=True)
    (root / "apps/bench/app.yaml").write_text(MANIFEST)
    (root / "apps/bench/main.py").write_text(APP)

    async def start():
        launcher = kernel_module("process.workers.sandbox").ProcessLauncher(folder, cache)
        assert await launcher.form() != "none"
        kernel = kernel_module().Kernel(root, cache, launcher)
        await kernel.open()
        await kernel.reload()
        await kernel.activate()
        return kernel

    with asyncio.Runner() as runner:
        kernel = runner.run(start())
        try:
            yield Ours(kernel, runner)
        finally:
            runner.run(kernel.close())
