"""`asyncio.gather` over many jobs, which makes one recorded wait."""

import pytest

from wcdcos import JobFailed
from wcdcos.worker import gathering

CODE = """
from datetime import date

@function
async def day(ctx, n: int, seconds: float = 0) -> date:
    await ctx.sleep(seconds)
    if n == 13 and await ctx.state("test.broken") == "on":
        raise Fatal("unlucky")
    return date.fromordinal(n + 1)

@function
async def days(ctx, count: int, seconds: float = 0, quietly: bool = False) -> list:
    jobs = await ctx.submit_all(day(n, n * seconds) for n in range(count))
    found = await asyncio.gather(*jobs, return_exceptions=quietly)
    await did(ctx, "gathered")
    await ctx.sleep(seconds)
    return [it.toordinal() - 1 if isinstance(it, date) else it.message[-7:] for it in found]
"""


def waits(system, job):
    sql = "SELECT count(*) FROM records WHERE job = ? AND syscall = 'jobs.wait'"
    return system.kernel._system.db.value(sql, (int(job[1:]),))


async def test_a_thousand_jobs_make_one_wait_and_keep_their_order_and_types(system, app):
    await app(CODE)
    job = await system.submit("app.days", {"count": 1010, "seconds": 1e-5})
    assert waits(system, job) == 2
    await system.clock.advance(1)
    assert await system.result(job) == list(range(1010))


async def test_a_failure_raises_at_once_and_a_retry_finishes(system, app, done):
    await app(CODE)
    system.home.set_state("test.broken", "on")
    job = await system.submit("app.days", {"count": 20, "seconds": 10})
    await system.clock.advance(135)
    with pytest.raises(JobFailed, match="unlucky"):
        await system.result(job)

    system.home.set_state("test.broken", "off")
    await system.call("jobs.retry", job_id=job)
    await system.restart()
    await system.clock.advance(400)
    assert await system.result(job) == list(range(20))
    assert done() == ["gathered"]


async def test_failures_can_be_returned(system, app):
    await app(CODE)
    system.home.set_state("test.broken", "on")
    found = await system.run("app.days", count=20, quietly=True)
    assert found == [*range(13), "unlucky", *range(14, 20)]


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("stop_at", [55, 195], ids=["in the gather", "after it"])
@pytest.mark.parametrize(("fewest", "recorded"), [(8, 1), (99, 20)], ids=["now", "as 0.2.0 did"])
async def test_it_carries_on_after_a_restart(
    system, app, done, monkeypatch, fewest, recorded, stop_at, is_edited
):
    await app(CODE)
    with monkeypatch.context() as patch:
        patch.setattr(gathering, "FEWEST", fewest)
        job = await system.submit("app.days", {"count": 20, "seconds": 10})
        await system.clock.advance(stop_at)
    assert waits(system, job) == recorded
    await system.restart()
    if is_edited:
        await app(CODE.replace("return [it", "return ['new'] + [it"))
    await system.clock.advance(200)
    assert await system.result(job) == ["new"] * is_edited + list(range(20))
    assert done() == ["gathered"]


async def test_other_ways_to_wait_still_hear_of_each_job_as_it_ends(system, app, done):
    await app(f"""{CODE}
@function
async def in_turn(ctx):
    for first in asyncio.as_completed(await ctx.submit_all(day(n, n * 10) for n in range(9))):
        await did(ctx, (await first).day)

@function
async def wrapped(ctx):
    async def tell(job):
        await did(ctx, (await job).day)
    await asyncio.gather(*map(tell, await ctx.submit_all(day(n, n * 10) for n in range(9))))
""")
    await system.submit("app.in_turn")
    await system.submit("app.wrapped")
    await system.clock.advance(15)
    assert done() == [1, 1, 2, 2]


async def test_results_that_are_too_large_for_one_answer_all_arrive(system, app):
    await app("""
        @function
        async def text(ctx, n: int) -> str:
            return str(n) * 400_000

        @function
        async def texts(ctx) -> list:
            found = await asyncio.gather(*await ctx.submit_all(map(text, range(9))))
            return [[it[0], len(it)] for it in found]
    """)
    assert await system.run("app.texts") == [[str(n), 400_000] for n in range(9)]


async def test_a_gather_that_could_never_end_raises_deadlock(system, app):
    await app("""
        @function(concurrency=1)
        async def fan(ctx, is_top: bool = True):
            if is_top:
                await asyncio.gather(*await ctx.submit_all([fan(False)] * 9))
    """)
    with pytest.raises(JobFailed) as failure:
        await system.run("app.fan")
    assert failure.value.code == "deadlock"
