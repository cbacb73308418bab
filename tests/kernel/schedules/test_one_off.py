"""Single jobs that wait for a time, queues with a rate limit, and what waiting costs."""

import pytest

from wcdcos import Error

CODE = """
@function
async def say(ctx, text: str = "", takes: float = 0) -> None:
    await ctx.action("test.say", {"text": text})
    if takes:
        await ctx.sleep(takes)
"""


@pytest.fixture
def said(system):
    """Each text, with the seconds from the start of the test."""
    said, start = [], system.clock.time()
    system.home.actions["test.say"] = lambda data: said.append(
        (data["text"], system.clock.time() - start)
    )
    return said


@pytest.mark.parametrize(("back_at", "state"), [(13, "succeeded"), (15, "failed")])
async def test_a_time_slot_runs_late_only_while_it_lasts(system, install, back_at, state):
    await install(CODE)
    job = await system.submit("app.say", at="2026-01-05 12:00", expires_after=7200)

    await system.restart(hours=back_at)
    await system.restart()

    found = await system.job(job)
    assert found["state"] == state
    assert len(system.home.calls) == (state == "succeeded")
    assert state == "succeeded" or found["error"]["code"] == "expired"


async def test_setting_the_clock_moves_a_delay_but_not_a_time(system, install, said):
    await install(CODE)
    await system.submit("app.say", {"text": "delay"}, delay=600)
    await system.submit("app.say", {"text": "at"}, at="2026-01-05 01:05")
    await system.clock.step(hours=1)
    await system.clock.advance(hours=1)
    assert said == [("at", 3900), ("delay", 4200)]


async def test_announcements_keep_their_order_and_their_distance(system, install, said):
    await install(CODE, 'queues: {speaker: {pause: "00:00:10"}}')
    app = system.kernel.apps["app"].identity

    async def announce(text, **options):
        await system.submit(
            "app.say", {"text": text, "takes": 5}, who=app, queue="speaker", **options
        )

    await announce("first")
    await announce("stale", expires_after=20)
    await announce("last")
    await announce("urgent", priority=1)
    await system.clock.advance(seconds=7)
    await system.restart()
    await system.clock.advance(minutes=1)

    assert said == [("first", 0), ("urgent", 15), ("last", 30)]
    [stale] = (await system.call("jobs.list", state="failed"))["jobs"]
    assert stale["error"]["code"] == "expired"


async def test_a_queue_starts_no_more_than_one_job_in_each_interval(system, install, said):
    await install(CODE, "queues: {api: {interval: {minutes: 1}, concurrency: 5}}")
    app = system.kernel.apps["app"].identity
    await system.call("jobs.submit", who=app, calls=[["say", {"takes": 100}]] * 3, queue="api")
    await system.clock.advance(minutes=5)
    assert [at for _, at in said] == [0, 60, 120]


async def test_a_bad_duration_is_refused_with_its_line(install):
    with pytest.raises(Error, match=r"app\.yaml, line 5: 'a while' is no duration"):
        await install(CODE, "permissions: {}\nqueues:\n  api: {pause: a while}")


async def test_an_idle_hour_neither_wakes_nor_writes(system, install, monkeypatch):
    await install(CODE, 'schedules: [{run: say, cron: "0 12 * * *"}]')
    await system.call("jobs.submit", calls=[["app.say", {}]] * 10_000, delay=86_400)
    files = [system.folder / name for name in ("wcdcos.db", "wcdcos.db-wal")]
    before = [file.read_bytes() for file in files]
    transactions = []
    monkeypatch.setattr(system.kernel.writer, "post", transactions.append)

    await system.clock.advance(hours=1)

    assert [file.read_bytes() for file in files] == before
    assert transactions == []
    await system.clock.advance(hours=11)
    assert len(transactions) == 1
