import pytest

from wcdcos import Conflict, JobFailed
from wcdcos.testing.integration import kernel_module


async def test_a_job_starts_only_after_all_its_dependencies(system, app, done, states):
    await app("")
    short = await system.submit("app.work", {"what": "short", "seconds": 10})
    long = await system.submit("app.work", {"what": "long", "seconds": 20})
    last = await system.submit("app.work", {"what": "last"}, after=[short, long])

    await system.clock.advance(19)
    assert await states(short, long, last) == ["succeeded", "waiting", "blocked"]
    await system.clock.advance(1)

    assert done() == ["short", "long", "last"]
    assert (await system.job(last))["after"] == [short, long]


async def test_a_dependent_with_a_delay_waits_for_both(system, app, states):
    await app("")
    first = await system.submit("app.work", {"what": "a", "seconds": 10})
    second = await system.submit("app.work", {"what": "b"}, after=[first], delay=60)
    await system.clock.advance(59)
    assert await states(second) == ["scheduled"]
    await system.clock.advance(1)
    assert await states(second) == ["succeeded"]


@pytest.mark.parametrize("retry_which", [0, 2])
async def test_a_failure_runs_down_a_chain_and_a_retry_revives_it(system, app, done, retry_which):
    await app("")
    chain = [await system.submit("app.work", {"what": "a", "seconds": 1, "fail": True})]
    for what in "bc":
        chain.append(await system.submit("app.work", {"what": what}, after=chain[-1:]))
    await system.clock.advance(1)
    codes = [(await system.job(job))["error"]["code"] for job in chain]
    assert codes == ["exception", "dependency_failed", "dependency_failed"]

    system.home.set_state("test.mended", "on")
    await system.call("jobs.retry", job_id=chain[retry_which])

    assert [await system.result(job) for job in chain] == ["a", "b", "c"]
    assert done() == ["a", "b", "c"]


async def test_a_dependent_of_two_failures_stays_failed_until_both_are_retried(system, app, states):
    await app("")
    causes = [await system.submit("app.work", {"what": it, "fail": True}) for it in "ab"]
    dependent = await system.submit("app.work", {"what": "c"}, after=causes)
    system.home.set_state("test.mended", "on")

    await system.call("jobs.retry", job_id=causes[0])
    assert await states(dependent) == ["failed"]
    await system.call("jobs.retry", job_id=causes[1])
    assert await states(dependent) == ["succeeded"]


async def test_only_a_job_that_ended_badly_can_be_retried(system, app):
    await app("")
    job = await system.submit("app.work", {"what": "a"})
    with pytest.raises(Conflict, match="succeeded"):
        await system.call("jobs.retry", job_id=job)


PROMISES = """
@function
async def choose(ctx, how: str, plan: list) -> object:
    jobs = [await ctx.submit(work(*entry)) for entry in plan]
    if how == "gather":
        return await asyncio.gather(*jobs)
    return await ctx.settle(jobs) if how == "settle" else await getattr(ctx, how)(*jobs)
"""
MIXED = [["slow", 30], ["bad", 10, True], ["quick", 20]]


@pytest.mark.parametrize(
    ("how", "plan", "outcome"),
    [
        ("gather", [["slow", 30], ["quick", 20]], ["slow", "quick"]),
        ("gather", MIXED, JobFailed),
        ("race", [["slow", 30], ["quick", 20]], "quick"),
        ("race", MIXED, JobFailed),
        ("any", MIXED, "quick"),
        ("any", [["bad", 10, True], ["bad", 20, True]], JobFailed),
        ("settle", MIXED, ["succeeded", "failed", "succeeded"]),
    ],
)
async def test_jobs_are_promises_across_restarts(system, app, how, plan, outcome):
    await app(PROMISES)
    job = await system.submit("app.choose", {"how": how, "plan": plan})
    for _ in range(6):
        await system.clock.advance(5)
        await system.restart()

    if outcome is JobFailed:
        with pytest.raises(JobFailed, match="bad broke"):
            await system.result(job)
    else:
        assert await system.result(job) == outcome


async def test_retrying_a_parent_retries_the_child_that_it_failed_on(system, app, done):
    await app(PROMISES)
    job = await system.submit("app.choose", {"how": "gather", "plan": MIXED})
    await system.clock.advance(30)
    system.home.set_state("test.mended", "on")

    await system.call("jobs.retry", job_id=job)

    assert await system.result(job) == ["slow", "bad", "quick"]
    assert done() == ["slow", "bad", "quick"]


async def test_children_outlive_their_parent_and_a_detached_one_has_its_own_pipeline(system, app):
    await app("""
        @function
        async def parent(ctx) -> list[str]:
            return [(await ctx.submit(work("x", 60), detach=it)).id for it in (False, True)]
    """)
    parent = await system.job(await system.submit("app.parent"))
    await system.clock.advance(60)

    child, detached = [await system.job(job) for job in parent["result"]]
    assert (child["state"], child["pipeline_id"]) == ("succeeded", parent["pipeline_id"])
    assert child["parent_id"] == parent["job_id"]
    assert detached["parent_id"] is None
    assert detached["pipeline_id"] != parent["pipeline_id"]


DEADLOCKS = """
@function
async def in_queue(ctx, name: str):
    await (await ctx.submit(Call(name), queue="q"))

@function
async def itself(ctx):
    await ctx.job(ctx.job_id)

@function
async def dependent(ctx):
    await (await ctx.submit(work("x"), after=[ctx.job_id]))

@function
async def same_queue(ctx):
    await (await ctx.submit(work("x"), queue="q"))

@function(concurrency=1)
async def same_slot(ctx, inner: bool = False):
    if not inner:
        await (await ctx.submit(same_slot(True)))

@function
async def waiter(ctx, target: str):
    await ctx.sleep(1)
    await ctx.job(target)

@function
async def each_other(ctx):
    await (await ctx.submit(waiter(ctx.job_id)))

@function
async def settles(ctx):
    await ctx.settle([await ctx.submit(work("x", 99)), await ctx.submit(work("y"), queue="q")])
"""


@pytest.mark.parametrize(
    "function", ["itself", "dependent", "same_queue", "same_slot", "each_other", "settles"]
)
async def test_a_cycle_of_waits_raises_deadlock(system, app, function):
    await app(DEADLOCKS)
    job = await system.submit("app.in_queue", {"name": function})
    await system.clock.advance(1)
    with pytest.raises(JobFailed, match="could never end"):
        await system.result(job)


async def test_slots_deadlock_only_when_every_holder_is_stuck(system, app):
    await app("""
        @function(concurrency=2)
        async def nest(ctx, pause: float, inner: bool = False) -> str:
            await ctx.sleep(pause)
            try:
                return "inner" if inner else await (await ctx.submit(nest(0, True)))
            except Deadlock:
                return "deadlock"
    """)
    jobs = [await system.submit("app.nest", {"pause": pause}) for pause in (1, 2)]
    await system.clock.advance(2)
    assert [await system.result(job) for job in jobs] == ["inner", "deadlock"]


async def test_a_race_with_one_way_out_is_no_deadlock(system, app):
    await app("""
        @function
        async def main(ctx) -> str:
            behind_me = await ctx.submit(work("late"), after=[ctx.job_id])
            return await ctx.race(behind_me, await ctx.submit(work("free", 5)))
    """)
    job = await system.submit("app.main")
    await system.clock.advance(5)
    assert await system.result(job) == "free"


async def test_a_cycle_that_a_queue_closes_by_moving_on_raises_deadlock(system, app):
    await app("""
        @function(concurrency=1)
        async def single(ctx, waits: bool):
            if waits:
                await ctx.submit(work("first", 10), queue="line")
                await ctx.submit(single(False), queue="line")
                await (await ctx.submit(work("last"), queue="line"))
    """)
    job = await system.submit("app.single", {"waits": True})
    await system.clock.advance(10)
    assert (await system.job(job))["error"]["code"] == "deadlock"


async def test_any_raises_deadlock_once_its_only_way_out_has_failed(system, app):
    await app("""
        @function
        async def main(ctx):
            stuck = await ctx.submit(work("stuck"), after=[ctx.job_id])
            await ctx.any(stuck, await ctx.submit(work("way out", 10, True)))
    """)
    job = await system.submit("app.main")
    await system.clock.advance(10)
    assert (await system.job(job))["error"]["code"] == "deadlock"


NESTING = """
@function(concurrency={limit})
async def nest(ctx, inner: bool, queue: str | None):
    if inner:
        return await ctx.sleep(100)
    await (await ctx.submit(nest(True, None), queue=queue, delay=10))

@function
async def bystander(ctx, job: str):
    await ctx.settle([ctx.job(job)])
"""


@pytest.mark.parametrize(("before", "after"), [(3, 1), (None, 1), (3, 2)])
@pytest.mark.parametrize("queue", [None, "line"])
async def test_a_cycle_that_a_lower_limit_closes_raises_deadlock(system, app, before, after, queue):
    async def limit_to(limit):
        manifest = f"queues: {{line: {{concurrency: {limit or 9}}}}}"
        await app(NESTING.format(limit=None if queue else limit), manifest)

    await limit_to(before)
    arguments = {"inner": False, "queue": queue}
    calls = [["app.nest", arguments]] * 2
    itself = kernel_module().Identity("app:app")
    jobs = await system.call("jobs.submit", who=itself, calls=calls, queue=queue)
    bystander = await system.submit("app.bystander", {"job": jobs[0]}, queue="other")

    await limit_to(after)
    await system.clock.advance(1000)

    ended = [await system.job(job) for job in (*jobs, bystander)]
    assert [job["error"]["code"] if job["error"] else job["state"] for job in ended] == [
        "deadlock" if after == 1 else "succeeded",
        "deadlock",
        "succeeded",
    ]


async def test_a_lower_limit_waits_for_as_many_holders_as_it_must(system, app):
    await app(NESTING.format(limit=3))
    await system.submit("app.nest", {"inner": True, "queue": None})
    job = await system.submit("app.nest", {"inner": False, "queue": None})
    await app(NESTING.format(limit=1))
    await system.clock.advance(1000)
    assert (await system.job(job))["error"]["code"] == "deadlock"
