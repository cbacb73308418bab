"""Waiting jobs and long records take memory, and both have a bound."""

import pytest

from wcdcos.testing.integration import kernel_module

lifecycle = kernel_module("process.workers.lifecycle")

SLEEPER = """
@function
async def main(ctx, reads: int) -> str:
    try:
        for _ in range(reads):
            await ctx.now()
        await ctx.sleep(10)
    finally:
        await ctx.app.collection("c").increment("ends", "n")
    return "woke"

@function
async def slow(ctx):
    await ctx.step(asyncio.sleep, 600)
"""


@pytest.fixture(autouse=True)
def small_bounds(monkeypatch):
    monkeypatch.setattr(lifecycle, "MANY_WAITING", 10)
    monkeypatch.setattr(lifecycle, "MOST_WAITING", 30)


def jobs_by_worker(system):
    return [len(it.link.processes) for it in system.launcher.workers if not it.task.done()]


@pytest.mark.parametrize(
    ("jobs", "reads", "in_memory"), [(10, 0, 10), (11, 0, 0), (30, 5, 30), (31, 5, 0)]
)
async def test_a_crowded_worker_goes_and_its_jobs_replay(system, install, jobs, reads, in_memory):
    await install(SLEEPER)
    ids = [await system.submit("app.main", {"reads": reads}) for _ in range(jobs)]

    assert sum(jobs_by_worker(system)) == in_memory
    assert await system.documents("app", "c") == []

    await system.clock.advance(seconds=10)
    assert {await system.result(id) for id in ids} == {"woke"}
    assert await system.documents("app", "c") == [{"id": "ends", "n": jobs}]


async def test_running_jobs_do_not_multiply_workers(system, install):
    await install(SLEEPER)
    system.wait_for_steps = False
    await system.call("jobs.submit", calls=[["app.slow", {}]] * 40)
    await system.submit("app.slow")
    assert jobs_by_worker(system) == [41]

    for _ in range(4):
        await system.call("jobs.submit", calls=[["app.main", {"reads": 0}]] * 11)
        await system.submit("app.slow")
    assert jobs_by_worker(system) == [52, 12, 25]


async def test_a_loop_is_warned_long_before_its_record_is_full(system, install, monkeypatch):
    monkeypatch.setattr(kernel_module("inbox"), "MOST_CALLS", 100)
    await install("@function\nasync def main(ctx):\n    while True:\n        await ctx.sleep(60)")
    id = await system.submit("app.main")

    await system.clock.advance(minutes=20)
    lines = [line for it in (await system.job(id))["processes"] for line in it["log"]]
    assert [(it["level"], "start_over" in it["message"]) for it in lines] == [("warning", True)]

    await system.clock.advance(minutes=90)
    assert (await system.job(id))["error"]["code"] == "limit_exceeded"


CROWD = """
@function
async def waits(ctx, cause: str, first: str):
    if cause == "message":
        await ctx.receive("go")
    elif cause == "job":
        await ctx.settle([ctx.job(first)])
    else:
        await ctx.sleep(10)

@function
async def main(ctx, cause: str):
    first = await ctx.submit(waits("", ""), delay=99, key="first")
    await ctx.settle(await ctx.submit_all([waits(cause, first.id)] * 40))
"""


async def count_moves(system, state):
    """Gives a set that gains each statement which moves jobs to `state`."""
    moves = set()

    def note(sql):
        if sql.startswith(f"UPDATE jobs SET state = '{state}'"):
            moves.add(sql)

    await system.kernel.run(lambda it: it.db.connection.set_trace_callback(note))
    return moves


@pytest.mark.parametrize("cause", ["message", "job", "cancel", "time"])
async def test_one_statement_wakes_a_crowd(system, install, cause):
    await install(CROWD)
    main = await system.submit("app.main", {"cause": cause})
    [first] = await system.jobs(state="scheduled")
    await system.restart()
    assert len(await system.jobs(state="waiting")) == 41
    moves = await count_moves(system, "queued")

    if cause == "message":
        await system.call("messages.publish", channel="go", message=1)
    elif cause == "time":
        await system.clock.advance(seconds=10)
    else:
        await system.call("jobs.cancel", job_id=first["job_id"] if cause == "job" else main)

    assert await system.jobs(state="waiting") == []
    assert 1 <= len(moves) <= 2, "the crowd, and its parent"


@pytest.mark.parametrize("tie", ["children", "dependents"])
async def test_one_statement_revives_a_crowd(system, install, tie):
    await install(CROWD)
    if tie == "children":
        head = await system.submit("app.main", {"cause": "time"})
    else:
        call = ["app.waits", {"cause": "time", "first": ""}]
        [head] = await system.call("jobs.submit", calls=[call])
        await system.call("jobs.submit", calls=[call] * 41, after=[head])
    await system.call("jobs.cancel", job_id=head)
    moves = await count_moves(system, "blocked")

    assert await system.call("jobs.retry", job_id=head) == {"retried": 42}
    assert 1 <= len(moves) <= 2


async def test_of_dependents_with_one_key_only_one_is_revived(system, install):
    await install(CROWD)
    calls = [["app.waits", {"cause": "time", "first": ""}]]
    [head] = await system.call("jobs.submit", calls=calls)
    await system.call("jobs.cancel", job_id=head)
    for _ in range(2):
        await system.call("jobs.submit", calls=calls, after=[head], key="same")

    assert await system.call("jobs.retry", job_id=head) == {"retried": 2}
    assert len(await system.jobs(state="failed")) == 1


async def test_a_chain_of_dependents_fails_and_is_revived_as_one(system, install):
    await install(CROWD)
    calls = [["app.waits", {"cause": "time", "first": ""}]]
    chain = []
    for _ in range(12):
        chain += await system.call("jobs.submit", calls=calls, after=chain[-1:])
    events = []
    system.kernel.listen(events.append)

    moves = await count_moves(system, "failed")
    await system.call("jobs.cancel", job_id=chain[0])
    assert len(moves) == 1
    ended = [job for it in events if it.kind == "finished" for job in it.data]
    assert [(it.job_id, it.awaited) for it in ended] == [(id, id != chain[-1]) for id in chain]
    assert [(await system.job(id))["error"]["message"] for id in chain[1:3]] == [
        f"It was to run after app.waits ({chain[0]}), which was cancelled.",
        f"It was to run after app.waits ({chain[1]}), which failed.",
    ]

    moves = await count_moves(system, "blocked")
    assert await system.call("jobs.retry", job_id=chain[0]) == {"retried": 12}
    assert len(moves) == 2
    await system.clock.advance(minutes=3)
    assert len(await system.jobs(state="succeeded")) == 12
