"""What a pipeline's `for_each` costs, beside `submit_all` for the same jobs.

Both run on the real kernel, with its SQLite file and a worker process, and wait for every job.
The first pair ignores the results, and the second adds them up.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from custom_components.wcdcos.kernel import Identity, Kernel
from custom_components.wcdcos.kernel.process.workers.sandbox import ProcessLauncher

ITEMS = 10_000
ROUNDS = 5
STEP = "{for_each: '{{ range(inputs.count) }}', run: double, with: {n: '{{ item }}'}}"
PIPELINE = f"inputs: {{count: }}\nsteps: {{each: {STEP}}}\n"
FILES = {
    "app.yaml": "{api: 1, name: fan}",
    "pipelines/for_each.yaml": PIPELINE,
    "pipelines/for_each_sum.yaml": PIPELINE + "result: '{{ steps.each | sum }}'",
    "main.py": """
from wcdcos import function

@function
async def double(ctx, n: int) -> int:
    return n * 2

@function
async def submit_all(ctx, count: int):
    await ctx.settle(await ctx.submit_all(double(n) for n in range(count)))

@function
async def submit_all_sum(ctx, count: int):
    jobs = await ctx.submit_all(double(n) for n in range(count))
    await ctx.settle(jobs)
    return sum(await ctx.results(jobs))
""",
}
ADMIN = Identity.user("admin", is_admin=True)


async def seconds_for(kernel: Kernel, function: str, count: int) -> float:
    began = time.perf_counter()
    [job_id] = await kernel.call(ADMIN, "jobs.submit", calls=[[function, {"count": count}]])
    job = await kernel.wait(ADMIN, job_id)
    expected = count * (count - 1) if function.endswith("sum") else None
    if job["error"] or job["result"] != expected:
        raise RuntimeError(job)
    return time.perf_counter() - began


async def main(folder: Path) -> None:
    for name, text in FILES.items():
        (path := folder / "wcdcos/apps/fan" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    kernel = Kernel(folder / "wcdcos", folder / "cache", ProcessLauncher(folder, folder / "cache"))
    await kernel.open()
    try:
        await kernel.reload()
        await kernel.activate()
        await seconds_for(kernel, "fan.for_each", 1)
        print(f"{ITEMS:,} jobs, median of {ROUNDS} alternating rounds")
        for ending, title in (("", "results ignored"), ("_sum", "results added up")):
            rounds = [
                [
                    await seconds_for(kernel, f"fan.{it}{ending}", ITEMS)
                    for it in ("submit_all", "for_each")
                ]
                for _ in range(ROUNDS)
            ]
            plain, each = map(statistics.median, zip(*rounds, strict=True))
            times = f"submit_all {plain:.2f} s, for_each {each:.2f} s"
            print(f"{title}: {times}, ratio {each / plain:.2f}")
    finally:
        await kernel.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(main(Path(temporary)))
