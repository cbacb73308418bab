"""What wcdcOS costs a real Home Assistant: at rest, under full load, and with many waiting jobs.

Usage: PYTHONPATH=tools python benchmarks/home_assistant.py
Each Home Assistant has its default integrations. Memory includes the workers, and a figure in
brackets is the difference to the same Home Assistant without wcdcOS.
"""

import argparse
import statistics
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from rig import table

from wcdcos_tools.harness import HomeAssistant, wait_until
from wcdcos_tools.offline import go_offline

IDLE_SECONDS = 20
LOAD_SECONDS = 8
APP = {
    "app.yaml": """
        api: 1
        name: bench
        permissions: {app: [documents.*], actions: [probe.nothing]}
    """,
    "main.py": """
        from wcdcos import Call, function

        @function
        async def noop(ctx):
            pass

        @function
        async def effects(ctx):
            await ctx.app.collection("things").put(ctx.job_id, {"n": 1})
            await ctx.action("probe.nothing")

        @function
        async def sleeps(ctx):
            await ctx.sleep(86_400)

        @function
        async def many(ctx, name: str, jobs: int, delay: float | None = None):
            await ctx.submit_all([Call(name)] * jobs, delay=delay, detach=True)

        @function
        async def endless(ctx, name: str):
            batch = []
            while True:
                earlier, batch = batch, await ctx.submit_all([Call(name)] * 1000)
                await ctx.settle(earlier)
    """,
}


def submit(ha, function, **arguments):
    job = {"function": f"bench.{function}", "arguments": arguments}
    return ha.call("wcdcos.submit_job", job, response=True)


def count(ha, *states):
    return ha.call("wcdcos.get_jobs", {"state": list(states), "limit": 1}, response=True)["total"]


def megabytes(ha):
    """Resident memory, less the shared libraries of workers, which Home Assistant has anyway."""
    total = psutil.Process(ha.process.pid).memory_info().rss
    for pid in ha.worker_pids():
        with suppress(psutil.NoSuchProcess):
            memory = psutil.Process(pid).memory_info()
            total += memory.rss - memory.shared
    return total / 1e6


def workers(ha):
    """Without the process that they are forked from, which stays."""
    return max(len(ha.worker_pids()) - 1, 0)


def wake_ups(thread_ids):
    return sum(sum(psutil.Process(id).num_ctx_switches()) for id in thread_ids)


def files(ha):
    paths = [*ha.config.glob("wcdcos/**"), *ha.config.glob(".cache/wcdcos/**")]
    return {(path, path.stat().st_mtime_ns) for path in paths}


def idle(bare, ours):
    """Once a job has run and its worker has gone."""
    wait_until(lambda: not workers(ours), "the worker to stop")
    threads = ours.call("probe.threads", response=True)["ids"]
    watched = [threads, [bare.process.pid], [ours.process.pid]]
    written = files(ours)
    # Listing the folders wakes their watchers, and the worker's end causes some last work.
    time.sleep(2)
    before = list(map(wake_ups, watched))
    time.sleep(IDLE_SECONDS)
    own, *loops = (wake_ups(ids) - earlier for ids, earlier in zip(watched, before, strict=True))
    without, within = megabytes(bare), megabytes(ours)
    table(
        [f"Idle for {IDLE_SECONDS} s", "Without wcdcOS", "With wcdcOS"],
        [
            [f"Wake-ups of our {len(threads)} threads", "", own],
            ["Wake-ups of Home Assistant's event loop", *loops],
            ["Files written", "", len(files(ours) - written)],
            ["Workers", "", workers(ours)],
            ["Memory (MB)", f"{without:.1f}", f"{within:.1f} ({within - without:+.1f})"],
        ],
    )


def loop_delays(ha):
    rows = []
    for title, function in (("None", None), ("No-op jobs", "noop"), ("Effects", "effects")):
        load = function and submit(ha, "endless", name=function)
        if load:
            wait_until(lambda: count(ha, "queued"), "the load")
        done = count(ha, "succeeded")
        late = ha.call("probe.delays", {"seconds": LOAD_SECONDS}, response=True)["late"]
        rate = (count(ha, "succeeded") - done) / LOAD_SECONDS
        figures = statistics.median(late), statistics.quantiles(late, n=100)[-1], max(late)
        rows.append([title, f"{rate:,.0f}", *(f"{it:.1f}" for it in figures)])
        if load:
            ha.call("wcdcos.cancel_job", load)
            wait_until(lambda: not count(ha, "queued", "running", "waiting"), "the load to end")
    assert not count(ha, "failed")
    table(["Load", "Jobs/s", "The loop's median delay (ms)", "p99", "Longest"], rows)


def fill(ha, state, jobs, **how):
    """Give the most memory that was seen until all these jobs wait, and the memory at rest."""
    peak = megabytes(ha)
    submit(ha, "many", jobs=jobs, **how)
    while count(ha, state) < jobs:
        peak = max(peak, megabytes(ha))
        time.sleep(0.25)
    peak = max(peak, megabytes(ha))
    wait_until(lambda: not workers(ha), "the workers to stop", timeout=120)
    return peak, megabytes(ha)


def starts(homes, rounds):
    """The median seconds of a start, and the memory after it, for each of these in turn."""
    samples = {title: [] for title in homes}
    for _ in range(rounds):
        for title, ha in homes.items():
            began = time.perf_counter()
            ha.start()
            samples[title].append((time.perf_counter() - began, megabytes(ha)))
            ha.stop()
    return {
        title: [statistics.median(column) for column in zip(*rows, strict=True)]
        for title, rows in samples.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--waiting", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--folder", help="where the databases go; it must be on a real disk")
    options = parser.parse_args()
    go_offline()
    with TemporaryDirectory(dir=options.folder) as folder, ExitStack() as stack:
        homes = {}

        def boot(title, entry=True):
            ha = homes[title] = HomeAssistant(
                Path(folder, str(len(homes))),
                configuration="probe:",
                components=[Path(__file__).with_name("probe")],
                default_integrations=True,
            )
            stack.enter_context(ha).write_app("bench", APP)
            ha.start()
            if entry:
                ha.add_integration()
            return ha

        bare, empty = boot("No wcdcOS", entry=False), boot("No jobs")
        # A first start compiles and onboards, which no later one does.
        for ha in (bare, empty):
            ha.restart()
        empty.call("wcdcos.wait_for_job", submit(empty, "effects"))

        filling = {}
        for state, how in (
            ("scheduled", {"name": "noop", "delay": 86_400}),
            ("waiting", {"name": "sleeps"}),
        ):
            title = f"{options.waiting:,} {'in ctx.sleep' if state == 'waiting' else state}"
            filling[title] = fill(boot(title), state, options.waiting, **how)
            homes[title].stop()
        idle(bare, empty)
        bare.stop()
        empty.stop()

        figures = starts(homes, options.rounds)
        base_seconds, base_memory = figures["No wcdcOS"]

        def memory(it):
            return f"{it:.0f} ({it - base_memory:+.0f})" if it else ""

        table(
            ["Stored", "Start (s)", "MB after a start", "Most while submitting", "Then at rest"],
            [
                [
                    *(title, f"{s:.2f} ({s - base_seconds:+.2f})"),
                    *map(memory, (mb, *filling.get(title, (0, 0)))),
                ]
                for title, (s, mb) in figures.items()
            ],
        )
        empty.start()
        loop_delays(empty)


if __name__ == "__main__":
    main()
