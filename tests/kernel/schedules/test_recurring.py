"""Schedules that come due, are missed, or meet their own unfinished run."""

import pytest

from wcdcos import Error
from wcdcos.testing.integration import kernel_module

HOURLY = 'cron: "0 * * * *"'
MISSED = ["07:00", "08:00", "09:00"]


@pytest.mark.parametrize(
    ("rule", "runs", "skips"),
    [
        ("missed: skip", [], [(time, "missed") for time in MISSED]),
        ("missed: once", ["09:00"], [("07:00", "missed"), ("08:00", "missed")]),
        ("", ["09:00"], [("07:00", "missed"), ("08:00", "missed")]),
        ("missed: all", MISSED, []),
        ("within: {minutes: 10}", [], [(time, "too_late") for time in MISSED]),
        ('missed: all, within: "01:30"', MISSED[1:], [("07:00", "too_late")]),
    ],
)
async def test_work_missed_during_downtime_follows_its_rule(system, timetable, rule, runs, skips):
    await timetable.begin(f"{HOURLY}, {rule}")

    await system.restart(hours=2, minutes=50)
    await system.restart()

    assert timetable.ran_for() == runs
    assert await timetable.skips() == skips
    assert (await timetable.listed())["skips"] == len(skips)
    await system.clock.advance(minutes=40)
    assert timetable.ran_for() == [*runs, "10:00"]


async def test_skip_means_skip_however_short_the_downtime(system, timetable):
    await timetable.begin(f"{HOURLY}, missed: skip")
    await system.restart(minutes=30, seconds=10)
    assert timetable.ran() == []


async def test_a_year_of_missed_seconds_is_caught_up_at_once(system, timetable):
    await timetable.begin('cron: "* * * * * *"')
    await system.restart(days=365)
    assert timetable.ran() == ["06:30"]
    assert (await timetable.listed())["skips"] == 1000


@pytest.mark.parametrize("missed", ["once", "skip", "all"])
async def test_a_schedule_does_not_pile_up_behind_its_own_run(system, timetable, missed):
    await timetable.begin(f"{HOURLY}, missed: {missed}, arguments: {{takes: 9000}}")

    await system.clock.advance(hours=4)

    assert timetable.ran() == ["07:00", "10:00"]
    assert await timetable.skips() == [("08:00", "still_running"), ("09:00", "still_running")]


async def test_caught_up_runs_go_one_by_one_and_the_next_follows(system, timetable):
    await timetable.begin(f"{HOURLY}, missed: all, arguments: {{takes: 1200}}")
    await system.restart(hours=2, minutes=50)
    await system.clock.advance(minutes=65)
    assert timetable.ran() == ["09:20", "09:40", "10:00", "10:20"]
    assert timetable.ran_for() == [*MISSED, "10:00"]


async def test_an_interval_keeps_its_beat_across_restarts_and_edits(system, timetable):
    await timetable.begin('interval: "00:45:00"')
    await system.restart(minutes=20)
    await timetable.change("interval: {minutes: 45}, missed: all")
    await system.restart(minutes=30)
    await system.clock.advance(minutes=40)
    assert timetable.ran() == ["07:20", "08:00"]


async def test_a_changed_line_counts_from_now_and_a_removed_one_stops(system, timetable, install):
    await timetable.begin('cron: "0 12 * * *"')
    await system.clock.advance(hours=3)
    await timetable.change(HOURLY)
    await system.clock.advance(hours=1)
    await install("")
    await system.clock.advance(days=1)
    assert timetable.ran() == ["10:00"]
    assert await system.call("schedules.list") == {"schedules": []}


async def test_the_sun_is_followed_with_an_offset(system, timetable):
    await timetable.begin('sun: sunset, offset: "-00:30"', at="2026-06-21 12:00")
    assert (await timetable.listed())["next_runs"] == []
    await system.call("schedules.locate", latitude=52.52, longitude=13.405)
    await system.restart()
    await system.clock.advance(days=2)
    # In Berlin the sun sets at about 21:33 at midsummer.
    assert timetable.ran("%d") == ["21", "22"]
    assert set(timetable.ran()) <= {"21:02", "21:03"}


async def test_a_polar_night_is_waited_out(system, timetable):
    await system.call("schedules.locate", latitude=78.22, longitude=15.63)
    await timetable.begin("sun: sunrise")
    assert (await timetable.listed())["next_runs"][0].startswith("2026-02-1")


async def test_the_list_has_next_runs_and_the_last_job_for_those_who_may_see(system, timetable):
    await timetable.begin('cron: "0 7 * * mon,fri", name: Bins')
    await system.clock.advance(hours=1)

    listed = await timetable.listed()

    assert (listed["name"], listed["function"]) == ("Bins", "app.tick")
    assert [it[5:16] for it in listed["next_runs"]] == ["01-09T06:00", "01-12T06:00", "01-16T06:00"]
    assert listed["last_job"]["state"] == "succeeded"
    stranger = kernel_module().Identity.user("ann", is_admin=False)
    assert await system.call("schedules.list", who=stranger) == {"schedules": []}


async def test_a_schedule_whose_export_is_gone_says_so_and_recovers(system, install):
    schedule = {"run": "app.work", "interval": 60}
    await system.call("schedules.set", schedules={"one": schedule})
    await system.clock.advance(minutes=1)
    [listed] = (await system.call("schedules.list"))["schedules"]
    assert 'no function "app.work"' in listed["problem"]

    await install("@function\nasync def work(ctx): ...")
    await system.clock.advance(minutes=1)

    [listed] = (await system.call("schedules.list"))["schedules"]
    assert (listed["problem"], listed["last_job"]["state"]) == (None, "succeeded")


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        ('run: tick\n    cron: "61 * * * *"', "line 6: .*bad minute"),
        ('run: tick\n    cron: "0 6 * *"', "line 6: .*wrong number of fields"),
        ('run: tick\n    cron: "0 0 31 2 *"', "line 6: .*bad day-of-month"),
        ('cron: "@daily"\n    run: tock', 'line 6: .*no function "tock". Did you mean "tick"'),
        ("run: tick\n    interval: soon", "line 6: .*no duration"),
        ("run: tick\n    interval: 0", "line 6: .*between 1 s"),
        ("run: tick\n    interval: 5\n    missed: never", "line 7: .*once, skip, all"),
        ("run: tick\n    interval: 5\n    sun: dusk", "line 5: .*exactly one"),
        ("run: tick\n    interval: 5\n    arguments: {x: 1}", 'line 7: .*"x" is not known'),
    ],
)
async def test_a_bad_schedule_is_refused_with_its_line(install, schedule, cause):
    manifest = f"permissions: {{}}\nschedules:\n  - {schedule}"
    with pytest.raises(Error, match=f"app.yaml, {cause}"):
        await install("@function\nasync def tick(ctx): ...", manifest)
