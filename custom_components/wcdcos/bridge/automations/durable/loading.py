"""After a restart, a run waits for the devices that its next step reads or acts on."""

import asyncio
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from homeassistant.const import ATTR_RESTORED, EVENT_SERVICE_REGISTERED, EVENT_STATE_CHANGED
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.script import Script

from ....user.wcdcos.abi import Error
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
        parts = source.config.get("variables"), *source.script.sequence
        _IN_CONFIG[source.script] = {it for part in parts for it in mentioned(hass, repr(part))}
    return _IN_CONFIG[source.script]


def read_by(hass: HomeAssistant, step: Mapping[str, Any], variables: Mapping[str, Any]) -> set[str]:
    """What a step names, itself or through a variable. The steps inside it do not count."""
    text = repr(_without_blocks(step))
    words = set(re.findall(r"\w+", text))
    # A trigger holds the states that it had, which do not need their entities.
    values = [it for name, it in variables.items() if name in words and name != "trigger"]
    if "trigger.entity_id" in text and isinstance(variables.get("trigger"), Mapping):
        values.append(variables["trigger"].get("entity_id"))
    return mentioned(hass, text) | mentioned(hass, repr(values))


def _without_blocks(config: Any) -> Any:
    if isinstance(config, list):
        return [*map(_without_blocks, config)]
    if isinstance(config, Mapping):
        return {key: _without_blocks(it) for key, it in config.items() if key not in _BLOCKS}
    return config


def targets_of(hass: HomeAssistant, action: str, data: Mapping[str, Any]) -> set[str]:
    with suppress(Error):
        return targets.resolve(hass, action, data).entities
    return set()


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
