"""A backup that was asked of the Supervisor, which Home Assistant does not follow."""

from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

from aiohasupervisor import SupervisorConnectionError

from custom_components.wcdcos import backup


async def test_it_is_left_alone_while_the_supervisor_works_on_it(hass, monkeypatch):
    job = SimpleNamespace(name="backup_manager_full_backup", done=False)
    other = SimpleNamespace(name="addon_update", done=False)
    client = Mock(jobs=Mock(info=AsyncMock(return_value=SimpleNamespace(jobs=[job, other]))))
    monkeypatch.setattr("homeassistant.components.hassio.get_supervisor_client", lambda _: client)
    monkeypatch.setattr(backup.recovery, "before_backup", begin := AsyncMock())
    hass.config.components.add("hassio")
    await backup.async_pre_backup(hass)

    async def is_running():
        begin.call_args.args[1]()
        await hass.async_block_till_done(wait_background_tasks=True)
        return begin.call_args.args[1]()

    assert await is_running() is True
    client.jobs.info.side_effect = SupervisorConnectionError
    assert await is_running() is True
    client.jobs.info.side_effect, job.done = None, True
    assert await is_running() is None
