import asyncio

import pytest

from wcdcos import JobFailed


def flaky(system, name, failures):
    """Have an action fail its first calls."""
    calls = []

    def handle(_):
        calls.append(system.clock.time())
        if len(calls) <= failures:
            raise RuntimeError("not yet")

    system.home.actions[name] = handle
    return calls


VALVE = """
@function(retries=3)
async def water(ctx):
    try:
        await did(ctx, "open")
        await ctx.action("test.flaky")
    finally:
        await did(ctx, "close")
"""


async def test_a_failed_action_is_retried_in_place_with_backoff(system, app, done):
    await app(VALVE)
    calls = flaky(system, "test.flaky", 3)
    job = await system.submit("app.water")
    await system.restart(seconds=1)
    await system.clock.advance(60)

    assert [at - calls[0] for at in calls] == [0, 1, 3, 7]
    assert done() == ["open", "close"]
    assert (await system.job(job))["attempts"] == 4
    assert await system.result(job) is None


async def test_an_action_that_has_had_its_retries_is_not_given_more_by_a_rerun(system, app, done):
    await app(VALVE)
    calls = flaky(system, "test.flaky", 5)
    job = await system.submit("app.water")
    await system.clock.advance(3600)
    assert (len(calls), (await system.job(job))["state"]) == (4, "failed")

    await system.call("jobs.retry", job_id=job)
    await system.clock.advance(3600)

    assert (len(calls), (await system.job(job))["state"]) == (6, "succeeded")
    assert done() == ["open", "close", "close"]


async def test_a_rerun_keeps_effects_and_timers_and_forgets_reads_and_clean_up(system, app, done):
    await app("""
        @function(retries=1, backoff=10)
        async def main(ctx) -> list:
            early = await ctx.state("test.door")
            try:
                await did(ctx, "open")
                await ctx.sleep(100)
                if (late := await ctx.state("test.door")) != "shut":
                    raise RuntimeError("still open")
            finally:
                await asyncio.gather(did(ctx, "close"))
            return [early, late]
    """)
    system.home.set_state("test.door", "open")
    job = await system.submit("app.main")
    await system.clock.advance(100)
    assert (await system.job(job))["state"] == "scheduled"
    system.home.set_state("test.door", "shut")
    await system.restart(seconds=10)

    assert await system.result(job) == ["open", "shut"]
    assert done() == ["open", "close", "close"]


async def test_a_rerun_keeps_what_other_branches_did_while_one_cleaned_up(system, app, done):
    await app("""
        async def failing(ctx):
            try:
                if await ctx.state("test.mended") != "on":
                    raise RuntimeError
            finally:
                await ctx.sleep(10)
                await did(ctx, "cleaned")

        async def other(ctx):
            await ctx.sleep(5)
            await did(ctx, "fed")

        @function(retries=1)
        async def main(ctx):
            await asyncio.gather(failing(ctx), other(ctx))
    """)
    await system.submit("app.main")
    await system.clock.advance(100)
    assert done() == ["fed", "cleaned", "cleaned"]


@pytest.mark.parametrize(
    ("statement", "code", "attempts"),
    [
        ("raise Fatal('no')", "fatal", 1),
        ("raise KeyError('no')", "exception", 3),
        ("raise SystemExit(3)", "exception", 1),
        ("return {1, 2}", "not_json", 1),
        ("return {1: 2}", "not_json", 1),
        ("return float('nan')", "not_json", 1),
        ("return 'x' * 2**20", "limit_exceeded", 1),
        ("await ctx.step(lambda: object())", "not_json", 1),
        ("await ctx.step(lambda: 1 / 0)", "exception", 3),
        ("await ctx.submit(Call('app.nothing'))", "unknown_function", 3),
        ("await work('x')", "invalid", 1),
    ],
)
async def test_only_what_may_pass_is_retried(system, app, statement, code, attempts):
    await app(f"@function(retries=2)\nasync def main(ctx):\n    {statement}")
    job = await system.submit("app.main")
    await system.clock.advance(60)
    found = await system.job(job)
    assert (found["state"], found["error"]["code"], found["attempts"]) == ("failed", code, attempts)


@pytest.mark.parametrize(
    ("repeatable", "calls", "state"), [(False, 1, "failed"), (True, 2, "succeeded")]
)
async def test_a_crash_inside_an_action_repeats_it_only_if_allowed(
    system, app, repeatable, calls, state
):
    await app(f"""
        @function(retries=3)
        async def feed(ctx):
            await ctx.action("test.feed", repeatable={repeatable})
    """)
    system.home.actions["test.feed"] = lambda _: asyncio.Future()
    job = await system.submit("app.feed")
    del system.home.actions["test.feed"]
    await system.restart()
    await system.clock.advance(3600)

    found = await system.job(job)
    assert (len(system.home.calls), found["state"]) == (calls, state)
    assert repeatable or found["error"]["code"] == "interrupted"


async def test_a_timeout_counts_running_time_only_and_lets_the_job_clean_up(system, app, done):
    await app("""
        @function(timeout=0.3)
        async def main(ctx):
            await ctx.sleep(3600)
            try:
                await did(ctx, "woke")
                await asyncio.sleep(60)
            finally:
                await did(ctx, "cleaned")
    """)
    job = await system.submit("app.main")
    await system.clock.advance(3600)
    with pytest.raises(JobFailed) as failure:
        await system.result(job)
    assert (failure.value.code, done()) == ("timeout", ["woke", "cleaned"])


async def test_every_execution_leaves_its_times_and_its_log(system, app):
    await app("""
        @function(retries=1)
        async def main(ctx):
            ctx.log("before")
            await ctx.sleep(100)
            ctx.log("after")
            raise RuntimeError("broke")
    """)
    job = await system.submit("app.main")
    await system.clock.advance(100)

    found = await system.job(job)
    logs = [(it["outcome"], [line["message"] for line in it["log"]]) for it in found["processes"]]
    assert logs == [("parked", ["before"]), ("failed", ["after"])]
    assert all(it["started_at"] <= it["finished_at"] for it in found["processes"])
    assert 'File "main.py", line' in found["traceback"]


async def test_a_backoff_of_over_five_minutes_holds_for_a_retry_in_place(system, app):
    await app(VALVE.replace("retries=3", "retries=3, backoff=3600"))
    calls = flaky(system, "test.flaky", 2)
    await system.submit("app.water")
    await system.clock.advance(hours=3)
    assert [at - calls[0] for at in calls] == [0, 3600, 7200]
