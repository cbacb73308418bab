"""Daylight saving, another time zone, and clocks that are wrong."""

import pytest

SEVEN = 'cron: "0 7 * * *"'
DAY = "%d %H:%M"


@pytest.mark.parametrize("line", ["30 2 * * *", "0 30 2 * * *"])
@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    ("start", "runs"),
    [
        ("2026-03-28 23:10", ["29 03:00 CEST", "30 02:30 CEST"]),
        ("2026-10-24 23:10", ["25 02:30 CEST", "26 02:30 CET"]),
    ],
)
async def test_half_past_two_runs_once_when_clocks_change(
    system, timetable, line, restarts, start, runs
):
    await timetable.begin(f'cron: "{line}"', at=start)
    for _ in range(5):
        await system.clock.advance(hours=1)
        if restarts:
            await system.restart()
    await system.clock.advance(days=1)
    assert timetable.ran(f"{DAY} %Z") == runs


@pytest.mark.parametrize(
    ("start", "runs"),
    [
        ("2026-03-29 00:30", ["01:00", "03:00", "04:00"]),
        ("2026-10-25 00:30", ["01:00", "02:00", "02:00"]),
    ],
)
async def test_hourly_means_every_real_hour(system, timetable, start, runs):
    await timetable.begin('cron: "@hourly"', at=start)
    await system.clock.advance(hours=3)
    assert timetable.ran() == runs


@pytest.mark.parametrize("start", ["2026-03-29 01:30", "2026-10-25 02:30"])
async def test_a_delay_of_an_hour_lasts_a_real_hour(system, timetable, start):
    await timetable.begin('cron: "@yearly"', at=start)
    await system.submit("app.tick", {"trigger": {"time": start}}, delay=3600)
    await system.clock.advance(seconds=3599)
    assert timetable.ran() == []
    await system.clock.advance(seconds=1)
    assert len(timetable.ran()) == 1


@pytest.mark.parametrize("while_down", [False, True])
async def test_a_new_time_zone_moves_the_next_run_and_repeats_none(system, timetable, while_down):
    await timetable.begin(SEVEN)
    await system.clock.advance(hours=4)

    if while_down:
        system.time_zone = "Europe/London"
        await system.restart()
    else:
        await system.kernel.set_time_zone("Europe/London")
    await system.clock.advance(days=1)

    assert timetable.ran(DAY) == ["05 07:00", "06 08:00"]


@pytest.mark.parametrize(
    ("hours", "zone", "runs"),
    [
        (4, "America/New_York", ["05 07:00", "06 13:00"]),
        (20, "Asia/Tokyo", ["05 07:00", "06 02:30", "06 23:00"]),
        (0, "America/New_York", ["05 13:00", "06 13:00"]),
    ],
)
async def test_the_day_of_a_move_has_one_run(system, timetable, hours, zone, runs):
    await timetable.begin(SEVEN)
    await system.clock.advance(hours=hours)
    await system.kernel.set_time_zone(zone)
    await system.clock.advance(hours=41 - hours)
    assert timetable.ran(DAY) == runs


@pytest.mark.parametrize(("missed", "caught_up"), [("once", ["09 06:00"]), ("skip", [])])
async def test_a_boot_in_the_past_repeats_nothing(system, timetable, missed, caught_up):
    await timetable.begin(f"{SEVEN}, missed: {missed}")
    await system.clock.advance(days=2, hours=1)
    before = ["05 07:00", "06 07:00", "07 07:00"]

    await system.crash()
    await system.clock.step(days=-3)
    await system.start()
    await system.clock.advance(days=1)
    assert timetable.ran(DAY) == before

    await system.clock.step(days=3, hours=22, minutes=30)
    await system.clock.advance(hours=2)
    assert timetable.ran(DAY) == [*before, *caught_up, "09 07:00"]


async def test_a_step_backwards_repeats_nothing(system, timetable):
    await timetable.begin('cron: "0 * * * *", missed: all')
    await system.clock.advance(hours=2)
    await system.clock.step(hours=-2)
    await system.clock.advance(hours=3)
    assert timetable.ran() == ["07:00", "08:00", "09:00"]


@pytest.mark.parametrize("reboots", [False, True])
async def test_a_clock_that_was_years_ahead_does_not_silence_a_schedule(system, timetable, reboots):
    await timetable.begin(f"{SEVEN}, missed: skip")
    await system.clock.step(days=3650)

    if reboots:
        await system.crash()
    await system.clock.step(days=-3650)
    if reboots:
        await system.start()
    await system.clock.advance(hours=1)

    assert timetable.ran(f"%Y {DAY}") == ["2026 05 07:00"]


@pytest.mark.parametrize("days", [3, -3])
async def test_an_interval_keeps_its_real_length_when_the_clock_is_set(system, timetable, days):
    await timetable.begin("interval: 3600, missed: all")
    await system.clock.advance(minutes=40)
    await system.clock.step(days=days)
    await system.clock.advance(minutes=30)
    assert timetable.ran() == ["07:30"]
