"""Starts apps' functions on the Home Assistant triggers that their app.yaml declares."""

import asyncio
import logging
from collections.abc import Iterator
from typing import Any

import probatio
from homeassistant.core import CALLBACK_TYPE, Context, CoreState, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.start import async_at_started

from ....kernel import MANIFEST, App, Event, Kernel
from ....user.wcdcos.abi import Error, Invalid, YamlFile, dumps
from ...automations.countdowns import apps as countdowns
from ...host.devices.observing import as_json
from ...repairs.issues import Issue, as_code, show_issues
from ...setup.runtime import WcdcosEntry
from .grants import Config, checked_config, may_learn

_LOGGER = logging.getLogger(__name__)

type Key = tuple[str, str]
"""An app's name, and a trigger with the grants that it was checked against."""


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel
    attached = _Triggers(hass, kernel)

    @callback
    def follow(event: Event) -> None:
        if event.kind == "apps":
            entry.async_create_task(hass, attached.update())

    async def started(hass: HomeAssistant) -> None:
        await attached.update()

    entry.async_on_unload(attached.close)
    entry.async_on_unload(kernel.listen(follow))
    await attached.update()
    entry.async_on_unload(async_at_started(hass, started))


class _Triggers:
    def __init__(self, hass: HomeAssistant, kernel: Kernel) -> None:
        self._hass = hass
        self._kernel = kernel
        self._updating = asyncio.Lock()
        self._closed = False
        self._detach: dict[Key, CALLBACK_TYPE] = {}
        self._issues: dict[str, Issue] = {}

    async def update(self) -> None:
        """A trigger that has not changed stays attached, so that its `for` goes on counting."""
        async with self._updating:
            wanted = {} if self._closed else dict(self._declared())
            for key in self._detach.keys() - wanted:
                self._detach.pop(key)()
            self._issues = {}
            for key, (app, index) in wanted.items():
                try:
                    if key not in self._detach:
                        self._detach[key] = await self._attach(app, index)
                except (Error, probatio.Invalid, HomeAssistantError) as error:
                    await self._report(app, index, str(error))
            show_issues(self._hass, "trigger", self._issues)
            if not self._closed and self._hass.state is CoreState.running:
                countdowns.keep_only(self._hass, self._kernel.apps.values())

    async def close(self) -> None:
        self._closed = True
        await self.update()

    def _declared(self) -> Iterator[tuple[Key, tuple[App, int]]]:
        started = self._hass.state is CoreState.running
        for app in self._kernel.apps.values():
            for index, trigger in enumerate(app.manifest["triggers"]):
                kind = trigger.get("trigger", trigger.get("platform"))
                # Earlier, every entity that appears would look like a change.
                if kind is not None and (started or kind == "homeassistant"):
                    yield (app.name, dumps([trigger, app.manifest["permissions"]])), (app, index)

    async def _attach(self, app: App, index: int) -> CALLBACK_TYPE:
        hass, declared = self._hass, app.manifest["triggers"][index]
        config = await checked_config(hass, app.identity, declared)
        faults: list[str] = []

        def log(level: int, message: str, **more: Any) -> None:
            if level >= logging.ERROR:
                faults.append(f"{message} {more.get('exc_info', app.name)}")

        async def fire(variables: Config, context: Context | None = None) -> None:
            try:
                if may_learn(hass, app.identity, config, variables["trigger"]):
                    cause, origin = as_json(variables["trigger"]), context.id if context else None
                    await self._kernel.start_trigger(app.name, declared, cause, origin)
            except Error as error:
                await self._report(app, index, error.message)
                show_issues(hass, "trigger", self._issues)

        detach = await countdowns.attach(hass, app, declared, config, fire, log)
        if faults:
            detach()
            raise Invalid(faults[0])
        return detach

    async def _report(self, app: App, index: int, cause: str) -> None:
        place = f"wcdcos/apps/{app.name}/{MANIFEST}"
        if code := self._kernel.apps.get(app.name, app).code:
            file = await self._hass.async_add_executor_job(YamlFile.read, code, MANIFEST, {})
            place += f", line {file.line(('triggers', index))}"
        placeholders = {"app": app.name, "place": as_code(place), "cause": as_code(cause)}
        self._issues[f"{app.name}:{index}"] = Issue("trigger_refused", placeholders)
