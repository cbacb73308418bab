import asyncio
import textwrap
import time
from datetime import timedelta
from pathlib import Path

import pytest
from homeassistant.core import Context
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    async_fire_time_changed,
    async_mock_service,
)

from custom_components.wcdcos.kernel import SYSTEM

MANIFEST = """\
api: 1
name: garden
permissions: {app: [documents.*], publish: ["*"]}
exports:
  water: {allow: [admins, automations, users, voice]}
  soak: {allow: [admins, automations, users, voice]}
  vacuum: {allow: [voice]}
  water_bed: {}
  wilt: {}
"""
CODE = """
from wcdcos import *

@function
async def water(ctx) -> str:
    return "12 litres"

@function
async def water_bed(ctx, bed: str) -> str:
    return bed

@function
async def vacuum(ctx) -> None: ...

@function
async def soak(ctx) -> None:
    await ctx.sleep(3600)

@function
async def wilt(ctx) -> None:
    raise Fatal("The key is under the mat.")

@function
async def cope(ctx) -> None:
    try:
        await (await ctx.submit(wilt()))
    except JobFailed:
        pass
"""


class Home:
    """Home Assistant with wcdcOS and the app `garden`, whose worker shares the test's loop."""

    def __init__(self, hass):
        self.hass = hass
        self.entry = MockConfigEntry(domain="wcdcos", title="wcdcOS")
        self.noted = async_mock_service(hass, "test", "note")

    async def start(self):
        self.write_app()
        self.entry.add_to_hass(self.hass)
        assert await self.hass.config_entries.async_setup(self.entry.entry_id)
        await self.hass.async_block_till_done()

    def write_app(self, sections="", name="garden", manifest=MANIFEST, code=CODE):
        folder = Path(self.hass.config.path("wcdcos", "apps", name))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "app.yaml").write_text(manifest + textwrap.dedent(sections))
        (folder / "main.py").write_text(code)

    async def reload_apps(self):
        await self.entry.runtime_data.kernel.reload()

    async def reload_entry(self):
        assert await self.hass.config_entries.async_reload(self.entry.entry_id)

    async def act(self, action, /, user=None, **data):
        context = Context(user_id=user and user.id)
        domain, name = action.split(".") if "." in action else ("wcdcos", action)
        responds = self.hass.services.supports_response(domain, name) != "none"
        return await self.hass.services.async_call(
            domain, name, data, blocking=True, context=context, return_response=responds
        )

    async def syscall(self, name, /, **arguments):
        return await self.entry.runtime_data.kernel.call(SYSTEM, name, **arguments)

    async def jobs(self, **query):
        return (await self.syscall("jobs.list", **query))["jobs"]

    async def automate(self, *automations):
        assert await async_setup_component(self.hass, "automation", {"automation": [*automations]})
        await self.hass.async_block_till_done()

    async def add(self, kind, **answers):
        flows = self.hass.config_entries.subentries
        form = await flows.async_init((self.entry.entry_id, kind), context={"source": "user"})
        result = await flows.async_configure(form["flow_id"], answers)
        await self.hass.async_block_till_done()
        return result

    async def until(self, condition, hurry=True):
        """Wait for a condition. In a hurry, rests between two updates are cut short."""
        deadline = time.monotonic() + 30
        while True:
            value = condition()
            if value := await value if asyncio.iscoroutine(value) else value:
                return value
            assert time.monotonic() < deadline, "It never came true."
            if hurry:
                async_fire_time_changed(self.hass, dt_util.utcnow() + timedelta(seconds=5))
            await asyncio.sleep(0.01)

    async def shows(self, entity_id, state):
        states = self.hass.states
        await self.until(lambda: states.is_state(entity_id, state))
        return states.get(entity_id)


@pytest.fixture
def unstarted(hass, inline_workers):
    return Home(hass)


@pytest.fixture
async def home(unstarted):
    await unstarted.start()
    return unstarted
