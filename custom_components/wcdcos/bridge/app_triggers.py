"""Starts apps' functions on the Home Assistant triggers that their app.yaml declares."""

import asyncio
import copy
import logging
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import probatio
from homeassistant.core import CALLBACK_TYPE, Context, CoreState, HomeAssistant, State, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import trigger as trigger_helper
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.template import Template

from ..kernel import App, Event, Identity, Kernel
from ..kernel.apps import manifest, triggers
from ..kernel.system import System
from ..user.wcdcos.abi import Error, Invalid, Json, PermissionDenied, YamlFile, dumps
from .devices.observing import as_json, may_hear
from .issues import Issue, as_code, show_issues
from .runtime import DOMAIN, WcdcosEntry

_LOGGER = logging.getLogger(__name__)

type Config = dict[str, Any]
type Key = tuple[str, str]
"""An app's name, and a trigger with the grants that it was checked against."""

_OF_TIME = ("time", "time_pattern", "sun", "homeassistant")
_OF_ENTITIES = ("state", "numeric_state", "template", "zone", "calendar")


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
                if _may_learn(hass, app.identity, config, variables["trigger"]):
                    cause, origin = as_json(variables["trigger"]), context.id if context else None
                    await self._kernel.run(partial(_start, app.name, declared, cause, origin))
            except Error as error:
                await self._report(app, index, error.message)
                show_issues(hass, "trigger", self._issues)

        name = f"the app {app.name}"
        detach = await trigger_helper.async_initialize_triggers(
            hass, [config], fire, DOMAIN, name, log
        )
        if faults:
            raise Invalid(faults[0])
        return detach or (lambda: None)

    async def _report(self, app: App, index: int, cause: str) -> None:
        place = f"wcdcos/apps/{app.name}/{manifest.FILE}"
        if code := self._kernel.apps.get(app.name, app).code:
            file = await self._hass.async_add_executor_job(YamlFile.read, code, manifest.FILE, {})
            place += f", line {file.line(('triggers', index))}"
        placeholders = {"app": app.name, "place": as_code(place), "cause": as_code(cause)}
        self._issues[f"{app.name}:{index}"] = Issue("trigger_refused", placeholders)


def _start(name: str, declared: Json, cause: Json, context: str | None, system: System) -> None:
    # The app may have been saved again since the trigger fired.
    app = system.apps.get(name)
    if app is not None and declared in app.manifest["triggers"]:
        triggers.start(system, app, declared, cause, context)


async def checked_config(hass: HomeAssistant, who: Identity, declared: Json) -> Config:
    """An entry of `triggers` as Home Assistant takes it, if it is valid and the grants cover it."""
    when = {key: it for key, it in copy.deepcopy(declared).items() if key not in manifest.START}
    [config] = await trigger_helper.async_validate_trigger_config(hass, cv.TRIGGER_SCHEMA(when))
    _require_grants(hass, who, config)
    return config


def _require_grants(hass: HomeAssistant, who: Identity, config: Config) -> None:
    kind = config["platform"]
    if kind.startswith(f"{DOMAIN}."):
        raise PermissionDenied(f'{kind} is for automations. Apps use "channel" and "collection".')
    # What an area, a device or a label holds is filtered when the trigger fires.
    entities = set(trigger_helper.async_extract_entities(config)) - {"sun.sun"}
    entities |= {config[key] for key in ("above", "below") if isinstance(config.get(key), str)}
    for entity_id in sorted(entities):
        who.require("states", entity_id)
    _require_for_templates(hass, who, config)
    if "target" in config and not who.grants["states"]:
        raise who.denial("states", f"{kind.partition('.')[0]}.*")
    if kind == "event":
        for event_type in config["event_type"]:
            who.require("events", event_type.template)
    elif kind not in (*_OF_TIME, *_OF_ENTITIES) and not ("target" in config or _on_entity(config)):
        who.require("events", kind)


def _on_entity(config: Config) -> bool:
    return config["platform"] == "device" and bool(trigger_helper.async_extract_entities(config))


def _require_for_templates(hass: HomeAssistant, who: Identity, config: Any) -> None:
    if isinstance(config, Mapping | list):
        for item in config.values() if isinstance(config, Mapping) else config:
            _require_for_templates(hass, who, item)
    elif isinstance(config, Template) and not config.is_static:
        # `state` is what the template of a numeric_state trigger is given.
        read = config.async_render_to_info({"state": State("sensor.any", "0")}, log_fn=_ignore)
        everything = ["*"] if read.all_states or read.all_states_lifecycle else []
        domains = [f"{domain}.*" for domain in (*read.domains, *read.domains_lifecycle)]
        for name in (*everything, *domains, *read.entities):
            who.require("states", name)


def _ignore(level: int, message: str) -> None:
    """The trigger's own rendering logs the same."""


def _may_learn(hass: HomeAssistant, who: Identity, config: Config, cause: Config) -> bool:
    """Checked again when it fires, as an area or a template may reach other entities by then."""
    if config["platform"] == "event":
        return may_hear(hass, who, cause["event"])
    _require_for_templates(hass, who, config)
    return not cause.get("entity_id") or who.may("states", cause["entity_id"])
