"""Starts apps' functions on the Home Assistant triggers that their app.yaml declares.

It also judges the conditions of those that the kernel sets off.
"""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import probatio
from homeassistant.const import EVENT_HOMEASSISTANT_FINAL_WRITE
from homeassistant.core import Context, CoreState, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.start import async_at_started
from homeassistant.util.hass_dict import HassKey

from ....kernel import MANIFEST, SYSTEM, App, Event, Kernel
from ....user.wcdcos.errors import Error, Invalid, Unavailable
from ....user.wcdcos.values import Json, dumps
from ....user.wcdcos.yamlfile import YamlFile
from ...automations.countdowns import apps as countdowns
from ...repairs.issues import Issue, as_code, show_issues
from ...setup.runtime import WcdcosEntry
from . import webhooks
from .conditions import Conditions
from .firings import Firings
from .grants import Config, checked_config, kind_of, may_learn

_TRIGGERS: HassKey[_Triggers] = HassKey("wcdcos_app_triggers")

type Key = tuple[str, str]
"""An app's name, and a trigger with the grants that it was checked against."""

_REFUSALS = (Error, probatio.Invalid, HomeAssistantError)


class _Refusal(NamedTuple):
    subject: str
    issue: Issue
    fired_in: str | None
    """The app's digest, if it came of a firing, which no later update would find again."""


async def async_setup(hass: HomeAssistant) -> None:
    hass.data[_TRIGGERS] = triggers = _Triggers(hass)
    hass.bus.async_listen(EVENT_HOMEASSISTANT_FINAL_WRITE, triggers.close)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel, triggers = entry.runtime_data.kernel, hass.data[_TRIGGERS]

    @callback
    def follow(event: Event) -> None:
        if event.kind == "apps":
            entry.async_create_task(hass, triggers.update())
        elif event.kind == "storage" and not event.data:
            entry.async_create_task(hass, triggers.firings.submit())
            judge_soon()
        elif event.kind == "firings":
            judge_soon()

    def judge_soon() -> None:
        if not triggers.is_judging_due:
            triggers.is_judging_due = True
            entry.async_create_task(hass, triggers.judge(), eager_start=False)

    async def started(hass: HomeAssistant) -> None:
        await triggers.update()
        judge_soon()

    async def unload() -> None:
        await (triggers.close() if entry.disabled_by else triggers.release())

    triggers.kernel = kernel
    entry.async_on_unload(unload)
    entry.async_on_unload(kernel.listen(follow))
    await triggers.firings.submit()
    await triggers.update()
    entry.async_on_unload(async_at_started(hass, started))


async def async_remove_entry(hass: HomeAssistant) -> None:
    if triggers := hass.data.get(_TRIGGERS):
        await triggers.close()


def _key(app: App, declared: Json) -> Key:
    return app.name, dumps([declared, app.manifest["permissions"], app.manifest["secrets"]])


class _Triggers:
    """They stay attached while wcdcOS reloads, so that no event falls into the gap."""

    def __init__(self, hass: HomeAssistant) -> None:
        self.kernel: Kernel | None = None
        self.firings = Firings(hass, self._report)
        self.is_judging_due = False
        self._hass = hass
        self._updating = asyncio.Lock()
        self._judging = asyncio.Lock()
        self._attached: dict[Key, countdowns.AppTrigger | webhooks.Webhook] = {}
        self._conditions: dict[Key, Conditions] = {}
        self._refusals: dict[Key, _Refusal] = {}

    async def update(self) -> None:
        """A trigger that has not changed stays attached, so that its `for` goes on counting."""
        async with self._updating:
            if (kernel := self.kernel) is None:
                return
            wanted = dict(self._declared(kernel))
            self._keep_only(wanted)
            for key, (app, declared) in wanted.items():
                try:
                    await self._attach(key, app, declared)
                except _REFUSALS as error:
                    await self._note(app, declared, str(error))
            self._show_refusals()
            if self.kernel and self._hass.state is CoreState.running:
                countdowns.keep_only(self._hass, kernel.apps.values())

    async def judge(self) -> None:
        """The firings that the kernel has stored. Any that are left stay there."""
        async with self._judging:
            self.is_judging_due = False
            with suppress(Unavailable):
                # While Home Assistant starts, its states are not there yet.
                while self.kernel and self._hass.state is CoreState.running:
                    if not await self._judge_oldest(self.kernel):
                        break

    async def _judge_oldest(self, kernel: Kernel) -> bool:
        """Says whether there were any."""
        waiting = await kernel.call(SYSTEM, "firings.waiting")
        async with self._updating:
            if self.kernel is not kernel:
                return False
            verdicts = [await self._holds(kernel, it) for it in waiting]
        decide = partial(kernel.call, SYSTEM, "firings.decide")
        refusals = await asyncio.gather(
            *(
                decide(id=it["id"], trigger=it["trigger"], holds=holds)
                for it, holds in zip(waiting, verdicts, strict=True)
            )
        )
        for firing, refusal in zip(waiting, refusals, strict=True):
            if refusal and (app := kernel.apps.get(firing["app"])):
                await self._report(app, firing["trigger"], refusal)
        return bool(waiting)

    async def _holds(self, kernel: Kernel, firing: Json) -> bool:
        app, declared = kernel.apps.get(firing["app"]), firing["trigger"]
        if app is None or declared is None:
            return False
        try:
            await self._attach(key := _key(app, declared), app, declared)
            return self._conditions[key].hold(firing["cause"])
        except _REFUSALS as error:
            await self._report(app, declared, str(error))
            return False

    async def release(self) -> None:
        self.kernel = None
        async with self._updating:
            for trigger in self._attached.values():
                trigger.release()

    async def close(self, _: object = None) -> None:
        self.kernel = None
        async with self._updating:
            self._keep_only({})
            self.firings = Firings(self._hass, self._report)
            self._show_refusals()

    def _keep_only(self, wanted: Mapping[Key, tuple[App, Json]]) -> None:
        for key in self._conditions.keys() - wanted.keys():
            self._detach(key)
        self._refusals = {
            key: refusal
            for key, refusal in self._refusals.items()
            if key in self._conditions and refusal.fired_in == wanted[key][0].digest
        }

    def _detach(self, key: Key) -> None:
        if trigger := self._attached.pop(key, None):
            trigger.detach()
        self._conditions.pop(key).close()

    def _declared(self, kernel: Kernel) -> Iterator[tuple[Key, tuple[App, Json]]]:
        started = self._hass.state is CoreState.running
        for app in kernel.apps.values():
            for trigger in app.manifest["triggers"]:
                kind = kind_of(trigger)
                is_ours = kind is not None or trigger.get("conditions")
                # Earlier, every entity that appears would look like a change.
                if is_ours and (started or kind == "homeassistant"):
                    yield _key(app, trigger), (app, trigger)

    async def _attach(self, key: Key, app: App, declared: Json) -> None:
        hass = self._hass
        faults: list[str] = []

        def log(level: int, message: str, **more: Any) -> None:
            if level >= logging.ERROR:
                faults.append(f"{message} {more.get('exc_info', app.name)}")

        async def fire(variables: Config, context: Context | None = None) -> None:
            try:
                cause = variables["trigger"]
                if config["platform"] == "webhook":
                    cause = webhooks.with_request(cause)
                if may_learn(hass, app.identity, config, cause) and conditions.hold(cause):
                    await self.firings.add(app, declared, cause, context)
            except Error as error:
                await self._report(app, declared, error.message)

        async def start(cause: Config) -> str | None:
            return (
                await self.firings.start(app, declared, cause) if conditions.hold(cause) else None
            )

        if key not in self._conditions:
            checked = await checked_config(hass, app.identity, declared)
            trigger: countdowns.AppTrigger | webhooks.Webhook | None = None
            if config := checked.trigger or {}:
                if config["platform"] == "webhook" and declared.keys() & webhooks.KEYS:
                    trigger = webhooks.Webhook(hass, app, declared, config, start)
                else:
                    trigger = countdowns.AppTrigger(hass, app, declared, config, fire)
            conditions = await Conditions.of(hass, app.identity, checked.conditions)
            self._conditions[key] = conditions
            if trigger:
                self._attached[key] = trigger
        if key in self._attached:
            await self._attached[key].attach(log)
        if faults:
            self._detach(key)
            raise Invalid(faults[0])

    async def _report(self, app: App, declared: Json, cause: str) -> None:
        await self._note(app, declared, cause, has_fired=True)
        self._show_refusals()

    def _show_refusals(self) -> None:
        show_issues(self._hass, "trigger", {it.subject: it.issue for it in self._refusals.values()})

    async def _note(self, app: App, declared: Json, cause: str, has_fired: bool = False) -> None:
        app = self.kernel.apps.get(app.name, app) if self.kernel else app
        if declared not in app.manifest["triggers"]:
            return
        index = app.manifest["triggers"].index(declared)
        place = f"wcdcos/apps/{app.name}/{MANIFEST}"
        if app.code:
            file = await self._hass.async_add_executor_job(YamlFile.read, app.code, MANIFEST, {})
            place += f", line {file.line(('triggers', index))}"
        placeholders = {"app": app.name, "place": as_code(place)}
        self._refusals[_key(app, declared)] = _Refusal(
            f"{app.name}:{index}",
            Issue("trigger_refused", placeholders, cause=cause),
            app.digest if has_fired else None,
        )
