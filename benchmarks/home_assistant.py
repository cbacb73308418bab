"""What wcdcOS costs a real Home Assistant: at rest, under full load, and with many waiting jobs.

Each Home Assistant has its default integrations. Memory includes the workers.
"""

import re
import statistics
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import psutil
from rig import parser_for, scratch, table

from wcdcos_tools.harness import HomeAssistant, wait_until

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
PIPELINE = {"pipelines/one.yaml": "steps: {one: {value: 1}}"}


def submit(ha, function, **arguments):
    job = {"function": f"bench.{function}", "arguments": arguments}
    return ha.call("wcdcos.submit_job", job, response=True)


def count(ha, *states):
    return ha.call("wcdcos.get_jobs", {"state": list(states), "limit": 1}, response=True)["total"]


def megabytes(ha):
    """Resident memory. What workers share counts once, and their libraries are loaded anyway."""
    total = psutil.Process(ha.process.pid).memory_info().rss
    for pid in ha.worker_pids():
        with suppress(OSError):
            shares = re.findall(r"Pss_Anon: *(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
            total += sum(map(int, shares)) * 1024
    return total / 1e6


def workers(ha):
    """Without the process that they are forked from, which stays."""
    return max(len(ha.worker_pids()) - 1, 0)


def wake_ups(thread_ids):
    return sum(sum(psutil.Process(id).num_ctx_switches()) for id in thread_ids)


def files(ha):
    paths = [*ha.config.glob("wcdcos/**"), *ha.config.glob(".cache/wcdcos/**")]
    return {(path, path.stat().st_mtime_ns) for path in paths}


def rest(ha):
    wait_until(lambda: not workers(ha), "the workers to stop", timeout=120)


def idle(boot, options):
    """Before any job has run, and once one has and its worker has gone."""
    bare, ours, drawn = boot(entry=False), boot(), boot(app=APP | PIPELINE)
    # A first start compiles and onboards, which no later one does.
    for ha in (bare, ours, drawn):
        ha.restart()
    time.sleep(2)
    without, started = megabytes(bare), megabytes(ours)
    for ha in (ours, drawn):
        ha.call("wcdcos.wait_for_job", submit(ha, "effects"))
    rest(drawn)
    rest(ours)
    threads = ours.call("probe.threads", response=True)["ids"]
    watched = [threads, [bare.process.pid], [ours.process.pid]]
    written = files(ours)
    # Listing the folders wakes their watchers, and the worker's end causes some last work.
    time.sleep(2)
    before = list(map(wake_ups, watched))
    time.sleep(IDLE_SECONDS)
    own, *loops = (wake_ups(ids) - earlier for ids, earlier in zip(watched, before, strict=True))
    table(
        [f"Idle for {IDLE_SECONDS} s", "Without wcdcOS", "With wcdcOS"],
        [
            [f"Wake-ups of our {len(threads)} threads", "", own],
            ["Wake-ups of Home Assistant's event loop", *loops],
            ["Files written", "", len(files(ours) - written)],
            ["Workers", "", workers(ours)],
            ["MB after a start", f"{without:.1f}", f"{started - without:+.1f}"],
            ["MB once an app has run", "", f"{megabytes(ours) - without:+.1f}"],
            ["The same, if it has a pipeline", "", f"{megabytes(drawn) - without:+.1f}"],
        ],
    )


def load(boot, options):
    ha, rows = boot(), []
    for title, function in (("None", None), ("No-op jobs", "noop"), ("Effects", "effects")):
        job = function and submit(ha, "endless", name=function)
        if job:
            wait_until(lambda: count(ha, "queued"), "the load")
        done = count(ha, "succeeded")
        late = ha.call("probe.delays", {"seconds": LOAD_SECONDS}, response=True)["late"]
        rate = (count(ha, "succeeded") - done) / LOAD_SECONDS
        figures = statistics.median(late), statistics.quantiles(late, n=100)[-1], max(late)
        rows.append([title, f"{rate:,.0f}", *(f"{it:.1f}" for it in figures)])
        if job:
            ha.call("wcdcos.cancel_job", job)
            wait_until(lambda: not count(ha, "queued", "running", "waiting"), "the load to end")
    assert not count(ha, "failed")
    table(["Load", "Jobs/s", "The loop's median delay (ms)", "p99", "Longest"], rows)


def starts(homes, rounds):
    """The median seconds of a start, and the memory after it, for each of these in turn."""
    samples = [[] for _ in homes]
    for _ in range(rounds):
        for ha, taken in zip(homes, samples, strict=True):
            ha.stop()
            began = time.perf_counter()
            ha.start()
            taken.append((time.perf_counter() - began, megabytes(ha)))
    return [[statistics.median(it) for it in zip(*taken, strict=True)] for taken in samples]


def fill(boot, options, state, **how):
    bare, ha = boot(entry=False), boot()
    ha.restart()
    peak, done = 0, False
    submit(ha, "many", jobs=options.waiting, **how)
    while not done:
        time.sleep(0.1)
        done, peak = count(ha, state) >= options.waiting, max(peak, megabytes(ha))
    rest(ha)
    at_rest = megabytes(ha)
    without, within = ([f"{s:.1f}", f"{mb:.0f}"] for s, mb in starts([bare, ha], options.rounds))
    table(
        ["Stored", "Start (s)", "MB after a start", "Most while submitting", "Then at rest"],
        [
            ["No wcdcOS", *without, "", ""],
            [f"{options.waiting:,} {state}", *within, f"{peak:.0f}", f"{at_rest:.0f}"],
        ],
    )


PARTS = {
    "idle": idle,
    "scheduled": partial(fill, state="scheduled", name="noop", delay=86_400),
    "sleeping": partial(fill, state="waiting", name="sleeps"),
    "load": load,
}


def boot(stack, folder, entry=True, app=APP):
    ha = HomeAssistant(
        Path(mkdtemp(dir=folder)),
        configuration="probe:",
        components=[Path(__file__).with_name("probe")],
        default_integrations=True,
    )
    stack.enter_context(ha).write_app("bench", app)
    ha.start()
    if entry:
        ha.add_integration()
    return ha


def main():
    parser = parser_for(__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="by default, all")
    parser.add_argument("--waiting", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with scratch(options) as folder:
        for name in options.parts or PARTS:
            with ExitStack() as stack:
                PARTS[name](partial(boot, stack, folder), options)


if __name__ == "__main__":
    main()
