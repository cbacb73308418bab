"""Bad requests get a clear error and change nothing. Finished pipelines are pruned."""

from datetime import datetime, timedelta

import pytest

from wcdcos import Error, JobFailed, NotFound
from wcdcos.testing.integration import kernel_module


def nested(levels):
    return [nested(levels - 1)] if levels else 1


@pytest.mark.parametrize(
    ("function", "arguments", "options", "message"),
    [
        ("app.wrok", {}, {}, 'There is no function "app.wrok"'),
        ("nobody.work", {}, {}, "no function"),
        ("app.work", {}, {}, '"what" is required'),
        ("app.work", {"what": "x", "second": 1}, {}, 'Did you mean "seconds"'),
        ("app.work", {"what": "x", "seconds": "soon"}, {}, "must be a number, not 'soon'"),
        ("app.work", {"what": "x", "fail": 1}, {}, "must be true or false"),
        ("app.work", {"what": 1j}, {}, "not JSON"),
        ("app.work", {"what": "x" * 2**20}, {}, "1 MiB"),
        ("app.takes", {"value": nested(64)}, {}, "64 levels"),
        ("app.work", {"what": "x"}, {"after": ["j99"]}, 'no job "j99"'),
        ("app.work", {"what": "x"}, {"delay": -1}, "at least 0"),
        ("app.work", {"what": "x"}, {"at": "tomorrow"}, "a date and time"),
        ("app.work", {"what": "x"}, {"at": "2026-02-01", "delay": 1}, "not both"),
        ("app.work", {"what": "x"}, {"if_exists": "drop"}, "one of keep, replace"),
    ],
)
async def test_a_bad_submit_is_refused(system, app, function, arguments, options, message):
    await app("@function\nasync def takes(ctx, value): pass")
    with pytest.raises(Error, match=message):
        await system.submit(function, arguments, **options)
    assert not any((await system.call("jobs.counts")).values())


async def test_numbers_and_their_text_convert_as_templates_need(system, app):
    await app("@function\nasync def takes(ctx, a: str, b: int, c: float): return [a, b, c]")
    assert await system.run("app.takes", a=12, b="7", c="0.5") == ["12", 7, 0.5]


async def test_jobs_nest_to_a_hundred_levels(system, app):
    await app("""
        @function
        async def dive(ctx, level: int) -> int:
            try:
                return await (await ctx.submit(dive(level + 1)))
            except LimitExceeded:
                return level
    """)
    assert await system.run("app.dive", level=1) == 100


async def test_the_limit_of_unfinished_jobs_refuses_the_whole_submit(system, app):
    await app("")
    sql = "UPDATE job_counts SET jobs = 999999 WHERE state = 'blocked'"
    await system.kernel.run(lambda it: it.db.run(sql))
    with pytest.raises(Error, match="1,000,000 unfinished"):
        await system.call("jobs.submit", calls=[["app.work", {"what": "x"}]] * 2)
    assert await system.run("app.work", what="x") == "x"


async def test_a_job_whose_function_was_removed_fails_visibly(system, app):
    await app("@function\nasync def gone(ctx): pass")
    job = await system.submit("app.gone", delay=1)
    await app("")
    await system.clock.advance(1)
    with pytest.raises(JobFailed, match='no longer has a function "gone"'):
        await system.result(job)


async def test_lists_page_and_filter(system, app):
    await app("")
    ids = await system.call("jobs.submit", calls=[["app.work", {"what": "x"}]] * 5)
    await system.submit("app.work", {"what": "y"}, key="k", delay=9)
    first = await system.call("jobs.list", state="succeeded", limit=3)
    rest = await system.call(
        "jobs.list", state="succeeded", function="app.work", cursor=first["cursor"]
    )

    assert [job["job_id"] for job in first["jobs"] + rest["jobs"]] == ids[::-1]
    assert (first["total"], rest["total"], rest["cursor"]) == (5, 5, None)
    assert (await system.call("jobs.list", key="k"))["total"] == 1


PRUNED = """
@function
async def parent(ctx, fail: bool = False):
    await ctx.pipeline.collection("c").put("x", {})
    await ctx.process.files.write("f", "x")
    await ctx.app.collection("c").put("x", {})
    ctx.log("hello")
    await ctx.submit(work("child", fail=fail))

@function
async def remembers(ctx) -> str:
    job = await ctx.submit(work("kept"), detach=True)
    await ctx.sleep(40 * 86400)
    return await job
"""


@pytest.mark.parametrize(("fail", "days"), [(False, 7), (True, 30)])
async def test_a_finished_pipeline_is_pruned_whole_and_app_data_stays(system, app, fail, days):
    await app(PRUNED)
    job = await system.submit("app.parent", {"fail": fail})
    await system.clock.advance(days=days, hours=-1)
    assert (await system.call("jobs.list"))["total"] == 2

    await system.clock.advance(hours=2)

    with pytest.raises(NotFound):
        await system.job(job)
    tables = ("jobs", "records", "processes", "logs", "links", "documents")
    sizes = await system.kernel.run(
        lambda it: [it.db.value(f"SELECT count(*) FROM {table}") for table in tables]
    )
    assert sizes == [0, 0, 0, 0, 0, 1]
    assert not list(system.folder.glob("scratch/*"))


async def test_a_pipeline_that_an_unfinished_job_refers_to_is_kept(system, app):
    await app(PRUNED)
    job = await system.submit("app.remembers")
    await system.clock.advance(days=40)
    assert await system.result(job) == "kept"


@pytest.mark.parametrize("minute", ["00:01", "0:01:00", {"minutes": 1}, "60"])
async def test_ctx_takes_the_durations_of_home_assistant(system, install, minute):
    await install(f"""
        @function(timeout={minute!r})
        async def nap(ctx):
            await ctx.sleep({minute!r})

        @function
        async def plan(ctx):
            await (await ctx.submit(nap(), delay={minute!r}))
    """)
    job = await system.submit("app.plan")

    await system.clock.advance(seconds=119)
    assert (await system.job(job))["state"] == "waiting"
    await system.clock.advance(seconds=1)
    assert (await system.job(job))["state"] == "succeeded"


async def test_one_submit_keeps_each_calls_function_arguments_and_turn(system, app):
    await app("@function(retries=2)\nasync def echo(ctx, it): await did(ctx, it); return it")
    values = ["a\x00'\"\\u0041 é😀", 1e-7, 2**63 - 1, {"b": [None, 1.0]}]
    calls = [["app.echo", {"it": it}] for it in values]
    calls.insert(2, ["app.work", {"what": "between"}])
    ids = await system.call("jobs.submit", calls=calls, queue="in order")
    ids += [await system.submit("app.echo", {"it": it}) for it in values]

    expected = [*values[:2], "between", *values[2:], *values]
    assert repr([await system.result(id) for id in ids]) == repr(expected)
    assert [data["what"] for _, data in system.home.calls] == expected


async def test_a_retried_job_counts_towards_the_limit_again(system, app, monkeypatch):
    monkeypatch.setattr(kernel_module("process.scheduler.admission"), "MOST_UNFINISHED", 2)
    await app("")
    later = {"what": "x", "seconds": 60}
    for _ in range(2):
        await system.call("jobs.cancel", job_id=await system.submit("app.work", later))
    await system.submit("app.work", later)
    await system.call("jobs.retry", job_id="j1")
    with pytest.raises(Error, match="2 unfinished"):
        await system.submit("app.work", later)


async def test_a_stream_of_submits_starts_in_groups_and_soon(system, install):
    await install("@function\nasync def noop(ctx): pass")
    for _ in range(200):
        await system.submit("app.noop")
        await system.clock.advance(seconds=0.002)
    await system.clock.advance(seconds=1)

    jobs = (await system.call("jobs.list", limit=200))["jobs"]
    delays = [
        datetime.fromisoformat(it["started_at"]) - datetime.fromisoformat(it["created_at"])
        for it in reversed(jobs)
    ]
    assert len({it["started_at"] for it in jobs}) < 20
    assert (delays[0], max(delays) < timedelta(seconds=0.051)) == (timedelta(0), True)
