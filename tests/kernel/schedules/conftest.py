from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

BERLIN = ZoneInfo("Europe/Berlin")
CODE = """
@function
async def tick(ctx, trigger: dict, takes: float = 0) -> None:
    await ctx.action("test.tick", {"for": trigger["time"]})
    if takes:
        await ctx.sleep(takes)
"""


class Timetable:
    """One scheduled function in Berlin, and when it ran."""

    def __init__(self, system, install):
        self._system, self._install = system, install
        self._runs = []
        system.home.actions["test.tick"] = lambda data: self._runs.append(
            (system.clock.now, datetime.fromisoformat(data["for"]))
        )

    async def begin(self, schedule, at="2026-01-05 06:30"):
        system = self._system
        system.time_zone = BERLIN.key
        start = datetime.fromisoformat(at).replace(tzinfo=BERLIN)
        await system.restart(seconds=(start - system.clock.now).total_seconds())
        await self.change(schedule)

    async def change(self, schedule):
        await self._install(CODE, f"schedules:\n  - {{run: tick, {schedule}}}")

    def ran(self, form="%H:%M"):
        return [at.astimezone(BERLIN).strftime(form) for at, _ in self._runs]

    def ran_for(self, form="%H:%M"):
        return [time.astimezone(BERLIN).strftime(form) for _, time in self._runs]

    async def skips(self):
        entries = (await self._system.call("audit.list", limit=1000))["entries"]
        skips = [it["detail"] for it in reversed(entries) if it["syscall"] == "schedules.skip"]
        return [
            (f"{datetime.fromisoformat(it['time']).astimezone(BERLIN):%H:%M}", it["reason"])
            for it in skips
        ]

    async def listed(self):
        [schedule] = (await self._system.call("schedules.list"))["schedules"]
        return schedule


@pytest.fixture
def timetable(system, install):
    return Timetable(system, install)
