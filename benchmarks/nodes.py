"""Steps on nodes, in a real Home Assistant, beside bare Dask on the same cluster.

Usage: PYTHONPATH=tools:custom_components/wcdcos/user python benchmarks/nodes.py
Eight nodes with one slot each run on loopback. The two contenders take turns.
"""

import operator
import statistics
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from distributed import Client

from wcdcos.testing.integration import kernel_module
from wcdcos_tools.harness import HomeAssistant, wait_until
from wcdcos_tools.harness.nodes import Node, pair
from wcdcos_tools.node.servers import security_of
from wcdcos_tools.offline import go_offline

SIZES = 1, 2, 4, 8
ROUNDS, IN_A_ROW, AT_ONCE = 5, 40, 400
SLEEP, SLEEPS_A_NODE = 0.5, 6
APP = {
    "app.yaml": """
        api: 1
        name: bench
        permissions: {nodes: ["*"]}
        exports: {in_a_row: {}, at_once: {}}
    """,
    "main.py": """
        import asyncio, time
        from wcdcos import function

        def nap(seconds):
            time.sleep(seconds)

        @function
        async def in_a_row(ctx, steps: int):
            times = []
            for _ in range(steps):
                began = time.perf_counter()
                await ctx.step(nap, 0, on="of1")
                times.append(time.perf_counter() - began)
            return times

        @function
        async def at_once(ctx, steps: int, seconds: float, tag: str):
            began = time.perf_counter()
            await asyncio.gather(*(ctx.step(nap, seconds, on=tag) for _ in range(steps)))
            return time.perf_counter() - began
    """,
}


def run(ha, function, **arguments):
    [job_id] = ha.command("wcdcos/run", function=f"bench.{function}", arguments=arguments)
    job = ha.call("wcdcos.wait_for_job", {"job_id": job_id}, response=True)
    if job["state"] != "succeeded":
        raise RuntimeError(job)
    return job["result"]


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def bare(client, steps, seconds, tag):
    submit = partial(client.submit, time.sleep, seconds, resources={tag: 1}, pure=False)
    return timed(lambda: client.gather([submit() for _ in range(steps)]))


def seconds_used(ha):
    """Of Home Assistant and all that it has started."""
    processes = map(psutil.Process, [ha.process.pid, *ha.worker_pids()])
    return sum(sum(it.cpu_times()[:2]) for it in processes)


def measure(ha, client):
    run(ha, "at_once", steps=32, seconds=0.1, tag="of8")
    run(ha, "in_a_row", steps=3)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours += run(ha, "in_a_row", steps=IN_A_ROW)
        theirs += [bare(client, 1, 0, "of1") for _ in range(IN_A_ROW)]
    medians = [1000 * statistics.median(it) for it in (ours, theirs)]
    print("| | wcdcOS | Bare Dask | Ratio |\n| --- | --- | --- | --- |")
    row("An empty step, there and back", "{:.1f} ms", *medians)
    for size in SIZES:
        work = {"steps": size * SLEEPS_A_NODE, "seconds": SLEEP, "tag": f"of{size}"}
        rates = [work["steps"] / it for it in (run(ha, "at_once", **work), bare(client, **work))]
        row(f"Steps of {SLEEP} s, nodes: {size}", "{:.2f}/s", *rates)
    work = {"steps": AT_ONCE, "seconds": 0, "tag": "of8"}
    before = seconds_used(ha)
    took = run(ha, "at_once", **work)
    used = seconds_used(ha) - before
    row("Empty steps, nodes: 8", "{:.0f}/s", AT_ONCE / took, AT_ONCE / bare(client, **work))
    print(f"\nProcessor time at home for each of those: {1000 * used / AT_ONCE:.1f} ms")
    memory = max(psutil.Process(it).memory_info().rss for it in ha.worker_pids())
    print(f"The largest process, which is Dask's client: {memory / 1e6:.0f} MB")


def row(title, form, *figures):
    print("|", title, "|", " | ".join(map(form.format, figures)), end=" | ")
    print(f"{operator.truediv(*figures):.2f} |", flush=True)


def main(folder, stack):
    nodes = []
    for number in range(1, max(SIZES) + 1):
        tags = [f"of{size}" for size in SIZES if number <= size]
        join = ["--join", nodes[0].code] if nodes else []
        node = Node(folder / f"node{number}", *join, "--slots", "1", "--tags", *tags)
        nodes.append(stack.enter_context(node))
    ha = stack.enter_context(HomeAssistant(folder / "home"))
    ha.write_app("bench", APP)
    ha.start()
    ha.add_integration()
    pair(ha, nodes[0].code)
    wait_until(lambda: len(ha.command("wcdcos/nodes")["clusters"][0]["nodes"]) == len(nodes))
    pairing = kernel_module().Pairing.read(nodes[0].code)
    security = security_of(pairing.authority, pairing.certificate, pairing.key)
    measure(ha, stack.enter_context(Client(pairing.address, security=security)))


if __name__ == "__main__":
    go_offline()
    with TemporaryDirectory() as name, ExitStack() as stack:
        main(Path(name), stack)
