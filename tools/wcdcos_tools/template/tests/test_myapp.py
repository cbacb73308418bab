from pathlib import Path

import pytest

from wcdcos.testing import System

APP = Path(__file__).parents[1]

pytestmark = pytest.mark.asyncio


async def test_reminders_are_counted(system: System) -> None:
    await system.install(APP)

    assert await system.run("myapp.remind", message="Tea") == 1
    assert await system.run("myapp.remind", message="Bins") == 2


async def test_a_reminder_keeps_its_time_across_a_crash(system: System) -> None:
    await system.install(APP)
    await system.submit("myapp.remind", {"message": "Tea", "minutes": 30})
    await system.clock.advance(minutes=10)

    await system.crash()
    await system.start()

    await system.clock.advance(minutes=19)
    assert system.home.calls == []
    await system.clock.advance(minutes=1)
    assert system.home.calls == [("persistent_notification.create", {"message": "Tea"})]
