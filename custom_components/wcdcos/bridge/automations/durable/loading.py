"""After a restart, a run waits for the devices that its next step reads or acts on."""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from homeassistant.const import ATTR_RESTORED, EVENT_SERVICE_REGISTERED, EVENT_STATE_CHANGED
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.script import Script
from homeassistant.helpers.script_variables import ScriptVariables
from homeassistant.helpers.template import Template

from ...compat.script_entities import Source
from ...host.devices import targets
from ...host.devices.targets import is_available

SECONDS = 300

_ID = re.compile(r"\b(?=([a-z_]+\.[a-z0-9_]+|[0-9a-f]{32}\b))")
_BLOCKS = ("sequence", "then", "else", "default", "parallel")
_LONGEST = 50_000
_IN_CONFIG: WeakKeyDictionary[Script, set[str]] = WeakKeyDictionary()


def mentioned(hass: HomeAssistant, text: str) -> set[str]:
    """All that looks like an entity id. Device actions give a registry id instead."""
    registry = er.async_get(hass)
    ids = {er.async_resolve_entity_id(registry, it) for it in set(_ID.findall(text[:_LONGEST]))}
    return {it for it in ids if it}


def mentioned_by(hass: HomeAssistant, source: Source) -> set[str]:
    if source.script not in _IN_CONFIG:
        texts = set(_texts(source.config))
        _IN_CONFIG[source.script] = {it for text in texts for it in mentioned(hass, text)}
    return _IN_CONFIG[source.script]


def read_by(hass: HomeAssistant, step: Mapping[str, Any], variables: Mapping[str, Any]) -> set[str]:
    """What a step names, itself or through a variable. The steps inside it do not count."""
    text = " ".join(_texts(step, _BLOCKS))
    words = set(re.findall(r"\w+", text))
    # A trigger holds the states that it had, which do not need their entities.
    values = [it for name, it in variables.items() if name in words and name != "trigger"]
    if "trigger.entity_id" in text and isinstance(variables.get("trigger"), Mapping):
        values.append(variables["trigger"].get("entity_id"))
    return mentioned(hass, text) | mentioned(hass, " ".join(_texts(values)))


def _texts(value: Any, skipped: tuple[str, ...] = ()) -> Iterator[str]:
    match value:
        case str():
            yield value
        case Template():
            yield value.template
        case ScriptVariables():
            yield from _texts(value.as_dict())
        case Mapping():
            for key, item in value.items():
                yield from () if key in skipped else _texts((key, item), skipped)
        case list() | tuple() | set():
            for item in value:
                yield from _texts(item, skipped)


def targets_of(hass: HomeAssistant, action: str, data: Mapping[str, Any]) -> set[str]:
    # It is for the action to say what is wrong with its data.
    with suppress(Exception):
        return targets.resolve(hass, action, data).entities
    return set()


def placeholders(hass: HomeAssistant, entity_ids: Iterable[str]) -> set[str]:
    """Those whose state Home Assistant has made up from the registry."""
    states = filter(None, map(hass.states.get, entity_ids))
    return {state.entity_id for state in states if state.attributes.get(ATTR_RESTORED)}


def lacking_for(
    hass: HomeAssistant, action: str | None, entities: set[str], present: set[str]
) -> list[str]:
    """One that was away before the restart as well does not hold up the others."""
    if action and not hass.services.has_service(*action.split(".", 1)):
        return [action]
    away = {it: hass.states.get(it) for it in sorted(entities) if not is_available(hass, it)}
    return [
        entity_id
        for entity_id, state in away.items()
        if entity_id in present
        or (state and (state.attributes.get(ATTR_RESTORED) or len(away) == len(entities)))
    ]


async def until_none(
    hass: HomeAssistant,
    lacking: Callable[[], Iterable[str]],
    seconds: float,
    stopping: asyncio.Future[None],
) -> None:
    there: asyncio.Future[None] = hass.loop.create_future()

    @callback
    def look(event: Event[Any]) -> None:
        if not there.done() and not lacking():
            there.set_result(None)

    stops = [
        hass.bus.async_listen(it, look) for it in (EVENT_STATE_CHANGED, EVENT_SERVICE_REGISTERED)
    ]
    try:
        await asyncio.wait([there, stopping], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for stop in stops:
            stop()
