import asyncio
import textwrap
import time
from pathlib import Path

import pytest
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER
from homeassistant.components.lock import LockEntity
from homeassistant.core import Context, SupportsResponse
from homeassistant.exceptions import HomeAssistantError
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    setup_test_component_platform,
)

from custom_components.wcdcos.kernel import SYSTEM
from custom_components.wcdcos.user.wcdcos.flows.sequences import SequenceRunner

PROBE = """
from typing import Any
from wcdcos import *

@function(backoff=0.01)
async def do(ctx, method: str, arguments: dict) -> Any:
    answer = await getattr(ctx, method)(**arguments)
    return vars(answer) if hasattr(answer, "__dict__") else answer

@function
async def heard(ctx, trigger: dict) -> dict:
    return trigger
"""


class Door(LockEntity):
    """A lock that can be out of reach, or ignore some of its orders."""

    _attr_should_poll = False
    _attr_is_locked = False

    def __init__(self, name):
        self._attr_name = self._attr_unique_id = name
        self.orders = []
        self.ignores = 0

    def report(self, locked=None, available=True, forget_context=True):
        """The device speaks by itself."""
        self._attr_available = available
        self._attr_is_locked = self._attr_is_locked if locked is None else locked
        if forget_context:
            self.async_set_context(Context())
        self.async_write_ha_state()

    async def async_lock(self, **kwargs):
        self._obey(True)

    async def async_unlock(self, **kwargs):
        self._obey(False)

    def _obey(self, locked):
        self.orders.append("lock" if locked else "unlock")
        if self.ignores:
            self.ignores -= 1
        else:
            self.report(locked, forget_context=False)


class House:
    """Home Assistant with wcdcOS, two locks, and the actions test.note, .fail, .hang and .echo."""

    def __init__(self, hass):
        self.hass = hass
        self.entry = MockConfigEntry(domain="wcdcos", title="wcdcOS")
        self.front, self.back = Door("front"), Door("back")
        self.calls = []
        self.skipped = 0

    @property
    def notes(self):
        return [call.data.get("n") for call in self.calls]

    @property
    def kernel(self):
        return self.entry.runtime_data.kernel

    async def start(self):
        hass = self.hass

        async def serve(call):
            self.calls.append(call)
            if call.service == "fail":
                raise HomeAssistantError("It broke.")
            if call.service == "hang":
                await asyncio.Event().wait()
            return dict(call.data) if call.return_response else None

        for name in ("note", "fail", "hang"):
            hass.services.async_register("test", name, serve)
        hass.services.async_register("test", "echo", serve, None, SupportsResponse.OPTIONAL)
        setup_test_component_platform(hass, "lock", [self.front, self.back])
        assert await async_setup_component(hass, "lock", {"lock": {"platform": "test"}})
        self.admin = await self.add_user("owner", admin=True)
        self.entry.add_to_hass(hass)
        assert await hass.config_entries.async_setup(self.entry.entry_id)
        await hass.async_block_till_done()

    async def stop(self):
        await self.kernel.halt(grace=0)
        assert await self.hass.config_entries.async_unload(self.entry.entry_id)

    async def resume(self):
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)

    async def restart(self):
        await self.stop()
        await self.resume()

    def skip(self, seconds):
        """Let time pass at once, so that no test races a short deadline."""
        self.skipped += seconds
        if runtime := self.hass.data.get("wcdcos"):
            runtime.kernel._tick()

    async def add_user(self, name, admin=False):
        group = GROUP_ID_ADMIN if admin else GROUP_ID_USER
        return await self.hass.auth.async_create_user(name, group_ids=[group])

    async def define(self, **scripts):
        configs = {
            name: it if "sequence" in it else {"sequence": it} for name, it in scripts.items()
        }
        assert await async_setup_component(self.hass, "script", {"script": configs})

    async def act(self, action, /, user=None, context=None, **data):
        domain, name = action.split(".") if "." in action else ("wcdcos", action)
        responds = self.hass.services.supports_response(domain, name) != SupportsResponse.NONE
        context = context or Context(user_id=user and user.id)
        return await self.hass.services.async_call(
            domain, name, data, True, context, None, responds
        )

    async def submit(self, *steps, **options):
        given = {"sequence": list(steps)} if steps else {}
        return (await self.act("submit_sequence", **given, **options))["job_id"]

    async def run(self, *steps, **options):
        return await self.ended(await self.submit(*steps, **options))

    async def job(self, job_id):
        return await self.kernel.call(SYSTEM, "jobs.inspect", job_id=job_id)

    async def ended(self, job_id):
        job = await self.kernel.wait(SYSTEM, job_id, 30)
        assert job["finished_at"], await self.job(job_id)
        return job

    async def waiting(self, job_id):
        """Return once the job waits, and Home Assistant listens for it."""

        async def waits():
            job = await self.job(job_id)
            assert not job["finished_at"], job
            return job["state"] == "waiting"

        await self.until(waits)
        await self.settle()

    async def settle(self):
        for _ in range(4):
            await self.hass.async_block_till_done()
            await self.kernel.run(lambda system: None)

    async def until(self, condition):
        # The loop's clock may be frozen, and then neither a sleep nor a deadline on it would end.
        for _ in range(6000):
            value = condition()
            if value := await value if asyncio.iscoroutine(value) else value:
                return value
            await asyncio.to_thread(time.sleep, 0.005)
        pytest.fail("It never came true.")

    async def install(self, sections, name="probe", code=PROBE):
        """An app that makes any call of `ctx` that the test asks for."""
        folder = Path(self.hass.config.path("wcdcos", "apps", name))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "main.py").write_text(code)
        (folder / "app.yaml").write_text(f"api: 1\nname: {name}\n{textwrap.dedent(sections)}")
        await self.kernel.reload()
        assert not self.kernel.problems
        await self.hass.async_block_till_done()

    async def begin(self, method, /, options=None, app="probe", **arguments):
        calls = [[f"{app}.do", {"method": method, "arguments": arguments}]]
        return (await self.kernel.call(SYSTEM, "jobs.submit", calls=calls, **options or {}))[0]

    async def do(self, method, /, **arguments):
        return await self.ended(await self.begin(method, **arguments))


@pytest.fixture
async def house(hass, inline_workers, monkeypatch):
    monkeypatch.setattr(SequenceRunner, "backoff", 0.01)
    house, now = House(hass), time.time
    monkeypatch.setattr(time, "time", lambda: now() + house.skipped)
    await house.start()
    yield house
    await house.stop()
