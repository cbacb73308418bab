"""Ordinary asyncio in a job, through reruns, replays and cancels."""

import pytest

from wcdcos import JobFailed

BEDS = """
async def bed(ctx, name, turn):
    async with turn:
        if name == "a" and not await ctx.app.collection("mended").count():
            raise RuntimeError("dry")
        await ctx.app.collection("watered").increment(name, "times")

@function(retries=1)
async def main(ctx):
    turn = asyncio.Semaphore(SLOTS)
    await asyncio.gather(*(bed(ctx, name, turn) for name in "abc"))
"""


async def mend(system):
    await system.call("documents.put", scope="app:app", collection="mended", id="x", data={})


@pytest.mark.parametrize("slots", [1, 3])
async def test_a_rerun_reads_afresh_and_repeats_nothing_that_other_branches_did(system, app, slots):
    await app(BEDS.replace("SLOTS", str(slots)))
    job = await system.submit("app.main")
    await mend(system)
    await system.restart(seconds=1)
    assert await system.result(job) is None
    watered = await system.documents("app", "watered")
    assert {it["id"]: it["times"] for it in watered} == {"a": 1, "b": 1, "c": 1}


async def test_a_wait_that_the_failure_cut_short_keeps_no_stale_read(system, app):
    await app("""
        @function(retries=1)
        async def main(ctx):
            child = await ctx.submit(work("child", 5))
            waiting = asyncio.ensure_future(child)
            await ctx.sleep(1)
            [mended] = await asyncio.gather(ctx.app.collection("mended").count())
            if not mended:
                raise RuntimeError
            return await waiting
    """)
    job = await system.submit("app.main")
    await system.clock.advance(1)
    await mend(system)
    await system.clock.advance(10)
    assert await system.result(job) == "child"


async def test_a_failure_that_is_raised_after_more_work_can_be_retried(system, app, done):
    await app("""
        @function(retries=1)
        async def main(ctx):
            jobs = await ctx.submit_all([work("a", 0, True), work("b")])
            outcomes = await asyncio.gather(*jobs, return_exceptions=True)
            await ctx.app.collection("reports").increment("sent", "times")
            for outcome in outcomes:
                if isinstance(outcome, Exception):
                    raise outcome
            return outcomes
    """)
    job = await system.submit("app.main")
    await system.clock.advance(10)
    assert (await system.job(job))["error"]["code"] == "job_failed"
    system.home.set_state("test.mended", "on")
    await system.call("jobs.retry", job_id=job)
    assert await system.result(job) == ["a", "b"]
    assert await system.documents("app", "reports") == [{"id": "sent", "times": 1}]


async def test_calls_that_hold_a_timestamp_keep_their_own_answers(system, app):
    await app("""
        import time

        async def fetch(name, seconds, at):
            await asyncio.sleep(seconds)
            return name

        @function
        async def main(ctx):
            delays = {"a": 0.1, "b": 0, "c": 0.05}
            steps = [ctx.step(fetch, *it, time.time_ns()) for it in delays.items()]
            names = await asyncio.gather(*steps)
            await ctx.sleep(100)
            return names
    """)
    job = await system.submit("app.main")
    await system.restart(seconds=100)
    assert await system.result(job) == ["a", "b", "c"]


@pytest.mark.parametrize("wait", ["asyncio.shield(child)", "ctx.sleep(10)"])
async def test_a_wait_that_timed_out_does_so_again_although_its_answer_came(system, app, wait):
    await app(f"""
        @function
        async def main(ctx):
            child = await ctx.submit(work("child", 10))
            try:
                await asyncio.wait_for({wait}, 0.05)
                outcome = "in time"
            except TimeoutError:
                outcome = "late"
            await did(ctx, outcome)
            await ctx.sleep(100)
            return outcome
    """)
    job = await system.submit("app.main")
    await system.clock.advance(10)
    await system.restart(seconds=100)
    assert await system.result(job) == "late"


async def test_a_wait_whose_timeout_was_edited_away_is_made_again(system, app, done):
    code = """
        @function
        async def main(ctx):
            try:
                await asyncio.wait_for(ctx.receive("news"), SECONDS)
            except TimeoutError:
                pass
            await did(ctx, "went on")
            await ctx.sleep(100)
    """
    await app(code.replace("SECONDS", "0.05"))
    job = await system.submit("app.main")
    await app(code.replace("SECONDS", "None"))
    await system.clock.advance(100)
    await system.call("messages.publish", channel="news", message=1)
    assert (await system.result(job), done()) == (None, ["went on"])


async def test_a_replayed_cancel_arrives_where_the_job_had_got_to(system, app, done):
    await app("""
        @function
        async def main(ctx):
            await did(ctx, "open")
            await asyncio.sleep(0.01)
            try:
                await ctx.sleep(1000)
            finally:
                await did(ctx, "close")
    """)
    job = await system.submit("app.main")
    await system.restart()
    await system.call("jobs.cancel", job_id=job)
    assert done() == ["open", "close"]


async def test_a_branch_may_clean_up_with_tasks_of_its_own(system, app, done):
    await app("""
        async def close(ctx, name):
            await ctx.sleep(1)
            await did(ctx, name)

        async def zone(ctx):
            try:
                await ctx.sleep(1000)
            finally:
                await asyncio.gather(close(ctx, "a"), close(ctx, "b"))

        @function
        async def main(ctx):
            await asyncio.gather(ctx.sleep(1000), zone(ctx))
    """)
    job = await system.submit("app.main")
    await system.call("jobs.cancel", job_id=job)
    await system.clock.advance(1)
    assert ((await system.job(job))["state"], done()) == ("cancelled", ["a", "b"])


async def test_a_request_that_a_failure_cut_short_is_not_sent_again(system, app):
    await app("""
        @function(accepts={"ask": dict})
        async def server(ctx):
            await ctx.sleep(1000)

        async def fail(ctx):
            await ctx.sleep(1)
            raise RuntimeError

        @function(retries=2)
        async def main(ctx, id):
            await asyncio.gather(ctx.request(id, {"ask": {}}), fail(ctx))
    """)
    await system.submit("app.main", {"id": await system.submit("app.server")})
    await system.clock.advance(10)
    assert await system.kernel.run(lambda it: it.db.value("SELECT count(*) FROM messages")) == 1


async def test_a_timeout_in_the_clean_up_of_a_fatal_error_is_not_retried(system, app):
    await app("""
        @function(retries=1, timeout=0.2)
        async def main(ctx):
            try:
                raise Fatal("no")
            finally:
                await asyncio.sleep(60)
    """)
    with pytest.raises(JobFailed, match="timeout"):
        await system.run("app.main")


async def test_a_read_that_fails_a_branch_during_a_replay_is_forgotten(system, app):
    code = """
        async def check(ctx):
            mended = await ctx.app.collection("mended").count()
            try:
                assert mended >= LEAST
            except AssertionError:
                await did(ctx, "clean-up")
                raise

        async def count(ctx):
            for _ in range(3):
                await ctx.app.collection("c").increment("n", "n")
            await ctx.sleep(100)

        @function(retries=2)
        async def main(ctx):
            await asyncio.gather(check(ctx), count(ctx))
    """
    await app(code.replace("LEAST", "0"))
    job = await system.submit("app.main")
    await app(code.replace("LEAST", "1"))
    await mend(system)
    await system.clock.advance(200)
    assert await system.result(job) is None
    assert await system.documents("app", "c") == [{"id": "n", "n": 3}]
