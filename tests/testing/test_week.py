"""A week of heating logic, as an app's author would test it."""

from datetime import datetime

import pytest

from wcdcos import Error
from wcdcos.testing import System

HEATING = {
    "app.yaml": """
        api: 1
        name: heating
        permissions: {actions: [climate.*], states: [sensor.outside]}
        schedules:
          - {run: warm_up, cron: "0 6 * * *"}
    """,
    "main.py": """
        from wcdcos import function

        @function
        async def warm_up(ctx):
            if float(await ctx.state("sensor.outside")) < 15:
                await ctx.action("climate.turn_on")
                await ctx.sleep(2 * 3600)
                await ctx.action("climate.turn_off")
    """,
}


async def week(system):
    await system.install("heating", HEATING)
    system.home.set_state("sensor.outside", 3)
    await system.clock.advance(days=2, hours=7)
    await system.restart(minutes=30)
    system.home.set_state("sensor.outside", 18)
    await system.clock.advance(days=2)
    system.home.set_state("sensor.outside", 3)
    await system.clock.advance(days=2, hours=16, minutes=30)
    return [f"{time:%a %H:%M} {action}" for time, action, _ in system.home.timeline]


async def test_a_week_with_a_restart_is_the_same_each_time(system, tmp_path):
    expected = [
        f"{day} {step}"
        for day in ("Mon", "Tue", "Wed", "Sat", "Sun")
        for step in ("06:00 climate.turn_on", "08:00 climate.turn_off")
    ]
    assert await week(system) == expected
    async with System(tmp_path / "again") as again:
        assert await week(again) == expected
        assert await again.call("jobs.list") == await system.call("jobs.list")


@pytest.mark.wcdcos(start=datetime(2026, 3, 28), time_zone="Europe/Berlin")
async def test_a_marker_sets_the_start_and_the_time_zone(system):
    await system.install("heating", HEATING)
    system.home.set_state("sensor.outside", 3)
    await system.clock.advance(days=2)
    starts = [f"{time:%d %H:%M %Z}" for time, _, _ in system.home.timeline[::2]]
    assert starts == ["28 05:00 UTC", "29 04:00 UTC"]


async def test_a_call_after_a_crash_says_what_is_missing(system):
    await system.crash()
    with pytest.raises(Error, match=r"call start\(\)"):
        await system.submit("heating.warm_up")
