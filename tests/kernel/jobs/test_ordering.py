"""Queues, keys, priorities, concurrency and time."""

import pytest

from wcdcos import JobFailed


async def test_a_queue_runs_in_order_and_a_waiting_job_keeps_its_place(system, app, done):
    await app("")
    for what in "abc":
        await system.submit("app.work", {"what": what, "seconds": 100}, queue="q")
    await system.submit("app.work", {"what": "urgent", "seconds": 100}, queue="q", priority=1)
    await system.submit("app.work", {"what": "elsewhere"})

    await system.restart(seconds=99)
    assert done() == ["a", "elsewhere"]
    await system.clock.advance(400)
    assert done() == ["a", "elsewhere", "urgent", "b", "c"]


async def test_overdue_jobs_run_in_the_order_that_they_fell_due(system, app, done):
    await app("")
    for what, delay in (("late", 30), ("early", 10), ("middle", 20)):
        await system.submit("app.work", {"what": what}, queue="q", delay=delay)
    await system.restart(hours=1)
    assert done() == ["early", "middle", "late"]


@pytest.mark.parametrize(
    ("limits", "starts"),
    [
        ({"concurrency": 2}, [0, 0, 4, 4]),
        ({"concurrency": 9, "interval": 3}, [0, 3, 6, 9]),
        ({"pause": 10}, [0, 14, 28, 42]),
    ],
)
async def test_a_queue_keeps_its_limits(system, app, limits, starts):
    await app("")
    began, seen = system.clock.time(), []
    system.home.actions["test.did"] = lambda _: seen.append(system.clock.time() - began)
    await system.call("queues.configure", queue="q", **limits)
    await system.call(
        "jobs.submit", calls=[["app.work", {"what": "x", "seconds": 4}]] * 4, queue="q"
    )
    await system.clock.advance(60)
    assert seen == starts


async def test_concurrency_counts_waiting_jobs_and_priority_picks_the_next(system, app, done):
    await app("""
        @function(concurrency=2)
        async def limited(ctx, what: str):
            await did(ctx, what)
            await ctx.sleep(100)
    """)
    for what, priority in (("a", 0), ("b", 0), ("c", 0), ("d", 0), ("e", 5)):
        await system.submit("app.limited", {"what": what}, priority=priority)
    await system.restart(seconds=50)
    assert done() == ["a", "b"]
    await system.clock.advance(50)
    assert done() == ["a", "b", "e", "c"]


async def test_a_key_keeps_its_unfinished_job(system, app):
    await app("")
    first = await system.submit("app.work", {"what": "a"}, key="k", delay=10)
    assert await system.submit("app.work", {"what": "b"}, key="k") == first
    await system.clock.advance(10)
    assert await system.submit("app.work", {"what": "c"}, key="k") != first


async def test_the_latest_replacement_runs_once_its_forerunner_has_cleaned_up(system, app, done):
    await app("""
        @function
        async def light(ctx, what: str):
            try:
                await did(ctx, f"{what} on")
                await ctx.sleep(300)
            finally:
                await ctx.sleep(5)
                await did(ctx, f"{what} off")
    """)
    jobs = [
        await system.submit("app.light", {"what": what}, key="k", if_exists="replace")
        for what in "abc"
    ]
    await system.restart(seconds=5)

    assert done() == ["a on", "a off", "c on"]
    with pytest.raises(JobFailed) as failure:
        await system.result(jobs[0])
    assert failure.value.code == "replaced"


async def test_keys_belong_to_the_submitters_app(system, app):
    await app("""
        @function
        async def keyed(ctx) -> str:
            return (await ctx.submit(work("x", 99), key="k")).id
    """)
    from_home = await system.submit("app.work", {"what": "x", "seconds": 99}, key="k")
    assert await system.run("app.keyed") != from_home


@pytest.mark.parametrize(("downtime", "state"), [(2, "succeeded"), (4, "failed")])
async def test_an_overdue_job_runs_unless_it_has_expired(system, app, downtime, state):
    await app("")
    job = await system.submit("app.work", {"what": "x"}, delay=3600, expires_after=7200)
    await system.restart(hours=downtime)
    found = await system.job(job)
    assert found["state"] == state
    assert (found["error"] or {"code": "expired"})["code"] == "expired"


async def test_a_delay_keeps_its_length_when_the_clock_is_corrected(system, app, done):
    await app("")
    await system.submit("app.work", {"what": "delayed"}, delay=1800)
    await system.submit("app.work", {"what": "dated"}, at="2026-01-06 07:00")
    await system.clock.step(days=3)
    await system.clock.advance(1799)
    assert done() == ["dated"]
    await system.clock.advance(1)
    assert done() == ["dated", "delayed"]


async def test_a_fan_out_costs_few_commits_and_lets_another_app_through(system, app):
    await app("""
        @function
        async def noop(ctx):
            pass
    """)
    await app("@function\nasync def noop(ctx): pass", name="other")
    gate = await system.submit("app.noop", delay=1)
    fan = await system.call("jobs.submit", calls=[["app.noop", {}]] * 1000, after=[gate])
    other = await system.submit("other.noop", after=[gate])
    batches = []
    system.kernel.listen(lambda it: it.kind == "finished" and batches.append(it.data))

    await system.clock.advance(1)

    order = [job.job_id for batch in batches for job in batch]
    assert sorted(order) == sorted([gate, *fan, other])
    assert len(batches) < 15
    assert order.index(other) < 800


async def test_a_job_that_is_to_follow_the_one_it_replaces_fails_at_once(system, app):
    await app("")
    old = await system.submit("app.work", {"what": "a"}, key="k", delay=9)
    new = await system.submit("app.work", {"what": "b"}, key="k", if_exists="replace", after=[old])
    assert (await system.job(new))["error"]["code"] == "dependency_failed"


async def test_a_job_can_replace_itself(system, app, done):
    await app("""
        @function
        async def first(ctx):
            await ctx.submit(keyed(), key="k")

        @function
        async def keyed(ctx):
            await ctx.submit(work("successor"), key="k", if_exists="replace")
    """)
    await system.submit("app.first")
    assert done() == ["successor"]
