"""Home Assistant's automations and scripts, with the kernel and the engine of durable runs."""

import asyncio
import json
import sqlite3
import time
from pathlib import Path

import pytest
from homeassistant.core import Context, CoreState, SupportsResponse
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from custom_components.wcdcos.bridge.automations.durable import gate, journal, labels, overdue
from custom_components.wcdcos.bridge.automations.durable.engine import Engine
from custom_components.wcdcos.bridge.automations.sequences.launcher import ThreadLauncher
from custom_components.wcdcos.kernel import SYSTEM, Kernel

PATIENCE = [
    (gate, "_MOST_SECONDS"),
    (journal, "_PATIENCE"),
    (journal, "_SUCCESSOR_SECONDS"),
    (overdue, "_HEAD_START_SECONDS"),
]


class Home:
    """Its actions only note their calls. `light.turn_off` fails, and `test.hang` never ends."""

    def __init__(self, hass):
        self.hass = hass
        self.calls = []
        self.is_dead = False
        self.at_point = lambda: None
        """Called before and after each commit, and in each action."""
        self.commits = 0
        self._config = {}

    @property
    def said(self):
        return [call.data.get("n") for call in self.calls]

    async def set_up(self):
        for domain in ("homeassistant", "automation", "script"):
            assert await async_setup_component(self.hass, domain, {})
        self.offer("light.turn_on", "light.turn_off", "light.toggle", "notify.say", "test.hang")
        self.offer("valve.open_valve", "valve.close_valve", "switch.turn_off", "lock.unlock")
        self.offer("test.get_echo", response=SupportsResponse.ONLY)
        await self.boot()

    def offer(self, *actions, response=SupportsResponse.NONE):
        for action in actions:
            self.hass.services.async_register(*action.split("."), self._serve, None, response)

    async def _serve(self, call):
        if not self.is_dead:
            self.calls.append(call)
            self.at_point()
        for _ in range(call.data.get("slow", 0)):
            await asyncio.sleep(0)
        if (call.domain, call.service) == ("light", "turn_off"):
            raise HomeAssistantError("It broke.")
        if call.service == "hang":
            await asyncio.Event().wait()
        return dict(call.data) if call.return_response else None

    async def boot(self):
        self.is_dead, self.engine = False, Engine(self.hass)
        await self.open()

    async def open(self):
        folder = Path(self.hass.config.config_dir)
        self.kernel = Kernel(folder / "wcdcos", folder / "cache", ThreadLauncher(), threaded=False)
        await self.kernel.open()
        await self.kernel.run(lambda system: None)
        run, self._closers = self.kernel.writer.run, []

        def counted(work, **options):
            self.at_point()
            self.commits += 1
            committed = run(work, **options)
            committed.add_done_callback(lambda _: self.at_point())
            return committed

        await self.kernel.activate()
        self.kernel.writer.run = counted
        await self.engine.open(self.kernel, self._closers.append)

    async def close(self):
        while self._closers:
            self._closers.pop()()
        await self.kernel.close(grace=0)

    def cut_power(self):
        """From here on nothing is stored, and no call counts."""
        self.is_dead, self.at_point = True, lambda: None
        self.engine.journal._store.async_save = lambda data: asyncio.sleep(0)
        self.kernel.writer.refuse_work()

    async def kill(self):
        self.cut_power()
        config = self._config
        await self.load()
        self.engine.journal.catch_up()
        await self.close()
        await self.load(**config)

    async def restart(self, down_for=0):
        await self.kill()
        await self.boot_later(down_for)

    async def boot_later(self, seconds):
        """As far as what is stored can tell, that much time has passed."""

        def earlier(value, key=""):
            if isinstance(value, dict):
                return {name: earlier(item, name) for name, item in value.items()}
            if isinstance(value, list):
                return [*map(earlier, value)]
            return value - seconds if value and key in ("until", "due", "at") else value

        if seconds:
            db = sqlite3.connect(self.hass.config.path("wcdcos", "wcdcos.db"))
            db.create_function("earlier", 1, lambda it: it and json.dumps(earlier(json.loads(it))))
            with db:
                db.execute("UPDATE checkpoints SET checkpoint = earlier(checkpoint)")
            db.close()
        await self.boot()

    async def load(self, automation=(), script=None):
        self._config = {"automation": list(automation), "script": script or {}}
        Path(self.hass.config.path("configuration.yaml")).write_text(json.dumps(self._config))
        for domain in self._config:
            await self.hass.services.async_call(domain, "reload", blocking=True)

    async def define(self, *actions, script=None, durable=True, **more):
        """`automation.it`, which the event `go` triggers."""
        config = {"id": "it", "alias": "It", "triggers": [{"trigger": "event", "event_type": "go"}]}
        await self.load([config | {"actions": list(actions)} | more], script)
        assert self.hass.states.get("automation.it").state == "on"
        self.label("automation.it", durable)

    def label(self, entity_id, durable=True):
        given = {labels.label_id(self.hass)} if durable else set()
        er.async_get(self.hass).async_update_entity(entity_id, labels=given)

    async def go(self, **data):
        self.hass.bus.async_fire("go", data, context=Context())
        await self.settle()

    async def act(self, action, respond=False, **data):
        return await self.hass.services.async_call(
            *action.split("."), data, blocking=True, return_response=respond
        )

    def current(self, entity_id="automation.it"):
        return self.hass.states.get(entity_id).attributes["current"]

    async def settle(self):
        """Until all that needs no time has happened."""
        seen = None
        while seen != (seen := (self.commits, len(self.calls))):
            for _ in range(80):
                await asyncio.sleep(0)

    async def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "It never came true."
            await asyncio.sleep(0.001)
        await self.settle()

    async def finish(self):
        await self.settle()
        await self.until(lambda: not self.current())

    async def jobs(self):
        """Oldest first."""
        listed = await self.kernel.call(SYSTEM, "jobs.list", function="home.run")
        return [
            await self.kernel.call(SYSTEM, "jobs.inspect", job_id=job["job_id"])
            for job in reversed(listed["jobs"])
        ]

    async def states(self):
        return [job["state"] for job in await self.jobs()]


@pytest.fixture
async def home(hass, monkeypatch):
    # A busy machine must not use up the engine's patience. Tests of these limits set their own.
    for module, limit in PATIENCE:
        monkeypatch.setattr(module, limit, 600)
    hass.set_state(CoreState.running)
    # It would note a stack for each of the many turns of the loop.
    hass.loop.set_debug(False)
    home = Home(hass)
    await home.set_up()
    yield home
    await home.load()
    home.engine.journal.catch_up()
    await home.settle()
    await home.close()
