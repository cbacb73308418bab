"""Functions that take their jobs in batches."""

import pytest

from wcdcos import JobFailed
from wcdcos.testing.integration import kernel_module

CODE = """
from dataclasses import dataclass
from datetime import date
from wcdcos import Fatal, function

@dataclass
class Item:
    n: int
    day: date | None = None

    def __post_init__(self):
        if self.n < 0:
            raise Fatal("negative")

@function(batch=3, backoff=10)
async def double(ctx, items: list[Item]) -> list[int | Exception]:
    numbers = [it.n for it in items]
    await ctx.action("test.saw", {"n": numbers, "caller": ctx.caller.name})
    if 13 in numbers:
        raise RuntimeError("unlucky")
    return [ValueError("seven") if n == 7 else {1} if n == 8 else 2 * n for n in numbers]

@function(batch=3, concurrency=1)
async def slow(ctx, items: list[Item]) -> list[date | None]:
    await ctx.action("test.saw", {"n": [it.n for it in items]})
    try:
        await ctx.sleep(60)
    finally:
        await ctx.action("test.done", {})
    return [it.day for it in items]

@function(batch=9)
async def short(ctx, items: list[Item]):
    return [1][: len(items) - 1]

@function
async def fan_out(ctx, count: int):
    jobs = await ctx.submit_all(slow(n, date(2027, 1, n + 1)) for n in range(count))
    return [(await job).day for job in jobs]
"""
MANIFEST = "{api: 1, name: app, permissions: {actions: [test.*]}, exports: {double: }}"


@pytest.fixture(autouse=True)
async def app(system):
    await edit(system, CODE)


async def edit(system, code):
    await system.install("app", {"app.yaml": MANIFEST, "main.py": code})


async def submit(system, function, *numbers, **options):
    calls = [[f"app.{function}", {"n": n}] for n in numbers]
    jobs = await system.call("jobs.submit", calls=calls, **options)
    await system.settle()
    return jobs


def seen(system):
    return [data["n"] for name, data in system.home.calls if name == "test.saw"]


async def outcomes(system, jobs):
    found = [await system.job(it) for it in jobs]
    return [it["error"]["code"] if it["error"] else it["result"] or it["state"] for it in found]


async def test_each_job_has_its_own_result_or_failure(system):
    jobs = await submit(system, "double", 1, 7, 8, -1, 2)
    assert seen(system) == [[1, 7, 8], [2]]
    assert await outcomes(system, jobs) == [2, "exception", "not_json", "fatal", 4]
    with pytest.raises(JobFailed, match="ValueError: seven"):
        await system.result(jobs[1])
    batch = await system.job((await system.job(jobs[0]))["batch_id"])
    assert (batch["function"], batch["state"]) == ("app.double:batch", "succeeded")


async def test_a_job_that_failed_is_run_again_without_the_others(system):
    jobs = await submit(system, "double", 1, 7, retries=1)
    await system.clock.advance(10)
    assert seen(system) == [[1, 7], [7]]
    await edit(system, CODE.replace("n == 7", "False"))
    await system.call("jobs.retry", job_id=jobs[1])
    assert await outcomes(system, jobs) == [2, 14]
    assert seen(system) == [[1, 7], [7], [7]]


@pytest.mark.parametrize("whole", [False, True])
async def test_a_batch_that_raised_goes_on_from_its_record_when_retried(system, whole):
    jobs = await submit(system, "double", 1, 13)
    [after] = await submit(system, "double", 2, after=jobs[:1])
    assert await outcomes(system, [*jobs, after]) == ["exception"] * 2 + ["dependency_failed"]
    await edit(system, CODE.replace("13 in", "0 in"))
    batch = (await system.job(jobs[1]))["batch_id"]
    await system.call("jobs.retry", job_id=batch if whole else jobs[1])
    assert await outcomes(system, [*jobs, after]) == [2, 26, 4]
    assert seen(system) == [[1, 13], [2]]


async def test_a_list_of_the_wrong_length_fails_all_and_a_retry_starts_afresh(system):
    jobs = await submit(system, "short", 1, 2, 3)
    assert "list of as many" in (await system.job(jobs[2]))["error"]["message"]
    await edit(system, CODE.replace(" - 1]", "]"))
    await system.call("jobs.retry", job_id=jobs[0])
    assert await outcomes(system, jobs) == [1, "fatal", "fatal"]


async def test_a_batch_keeps_its_list_and_its_code_through_restarts_and_edits(system):
    parent = await system.submit("app.fan_out", {"count": 5})
    await system.settle()
    await system.restart()
    await edit(system, CODE.replace("sleep(60)", "sleep(1)"))
    for _ in range(2):
        await system.clock.advance(60)
        await system.restart()
    assert await system.result(parent) == [1, 2, 3, 4, 5]
    assert seen(system) == [[0, 1, 2], [3, 4]]


async def test_a_cancelled_job_leaves_its_batch_running_and_is_not_done_twice(system):
    jobs = await submit(system, "slow", 1, 2, 3, 4)
    for job in (jobs[0], jobs[3]):
        await system.call("jobs.cancel", job_id=job)
    await system.clock.advance(60)
    assert await outcomes(system, jobs) == ["cancelled", "succeeded", "succeeded", "cancelled"]
    await system.call("jobs.retry", job_id=jobs[0])
    assert await outcomes(system, jobs[:1]) == ["succeeded"]
    assert seen(system) == [[1, 2, 3]]


async def test_a_batch_unwinds_when_all_its_jobs_are_cancelled(system):
    parent = await system.submit("app.fan_out", {"count": 2})
    await system.settle()
    await system.call("jobs.cancel", job_id=parent)
    assert {it["state"] for it in await system.jobs()} == {"cancelled"}
    assert [name for name, _ in system.home.calls] == ["test.saw", "test.done"]

    await system.call("jobs.retry", job_id=parent)
    await system.clock.advance(60)
    assert await system.result(parent) == [1, 2]
    assert seen(system) == [[0, 1]]


async def test_jobs_of_different_callers_share_no_batch(system):
    await submit(system, "double", 1, 2, delay=5)
    await submit(system, "double", 3, delay=5, who=kernel_module().AUTOMATIONS)
    await system.clock.advance(5)
    assert seen(system) == [[1, 2], [3]]
    assert system.home.calls[1][1]["caller"] == "automations"


async def test_a_job_that_began_by_itself_is_retried_with_its_own_record(system):
    plain = CODE.replace("batch=3, backoff", "backoff").replace(
        "items: list[Item]) -> list[int | Exception]:\n", "n: int):\n    items = [Item(n)]\n"
    )
    await edit(system, plain)
    [job] = await submit(system, "double", 13)
    await edit(system, CODE.replace("13 in", "0 in"))
    await system.call("jobs.retry", job_id=job)
    assert (await system.result(job), seen(system)) == (26, [[13]])


async def test_a_parameter_that_is_no_list_of_dataclasses_is_refused(system):
    with pytest.raises(Exception, match="a list of a dataclass"):
        await edit(system, CODE.replace("list[Item]", "list[int]"))
