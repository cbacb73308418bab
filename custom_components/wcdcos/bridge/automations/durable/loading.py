"""After a restart, a run waits for the devices that its next step reads or acts on."""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from homeassistant.const import ATTR_RESTORED
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.script import Script
from homeassistant.helpers.script_variables import ScriptVariables
from homeassistant.helpers.template import Template

from ...compat.script_entities import Source
from ...host.devices import targets
from ...host.devices.targets import is_available
from ...host.devices.waiting import waking
from ..countdowns.keeper import is_away

SECONDS = 300
_IN_DOUBT_SECONDS = 60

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


def rendered_from(
    hass: HomeAssistant, step: Mapping[str, Any], variables: Mapping[str, Any]
) -> set[str]:
    """What a step's templates would read now, however they come by the names."""
    found: set[str] = set()
    for part in _parts(step, _BLOCKS):
        if isinstance(part, Template) and not part.is_static:
            info = part.async_render_to_info(dict(variables), log_fn=lambda level, message: None)
            domains = None if info.all_states else info.domains
            found |= {*info.entities, *placeholders(hass, hass.states.async_entity_ids(domains))}
    return found


def is_effect(step: Mapping[str, Any]) -> bool:
    """The entities that it names outside templates are then acted on, and not read."""
    return cv.determine_script_action(dict(step)) in ("call_service", "device", "scene")


def doubts_end(loads_until: float) -> float:
    """Up to then, a run also waits for entities that may never have a state to tell."""
    return loads_until - max(SECONDS - _IN_DOUBT_SECONDS, 0)


def away_of(hass: HomeAssistant, entity_ids: Iterable[str]) -> list[str]:
    return [it for it in sorted(entity_ids) if is_away(hass.states.get(it))]


def _texts(value: Any, skipped: tuple[str, ...] = ()) -> Iterator[str]:
    return (it if isinstance(it, str) else it.template for it in _parts(value, skipped))


def _parts(value: Any, skipped: tuple[str, ...] = ()) -> Iterator[str | Template]:
    match value:
        case str() | Template():
            yield value
        case ScriptVariables():
            yield from _parts(value.as_dict())
        case Mapping():
            for key, item in value.items():
                yield from () if key in skipped else _parts((key, item), skipped)
        case list() | tuple() | set():
            for item in value:
                yield from _parts(item, skipped)


def targets_of(hass: HomeAssistant, action: str, data: Mapping[str, Any]) -> set[str]:
    # It is for the action to say what is wrong with its data.
    with suppress(Exception):
        applied = data["entities"] if action == "scene.apply" else ()
        return targets.resolve(hass, action, data).entities.union(applied)
    return set()


def with_members(hass: HomeAssistant, action: str | None, entity_ids: set[str]) -> set[str]:
    """A scene is always there, and passes over those of its devices that are not."""
    is_on = action in ("scene.turn_on", "homeassistant.turn_on")
    return entity_ids | (targets.in_scenes(hass, entity_ids) if is_on else set())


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
    async def look() -> None:
        changed = asyncio.Event()
        while missing := list(lacking()):
            changed.clear()
            with waking(hass, missing, changed.set):
                await changed.wait()

    looking = asyncio.create_task(look(), eager_start=True)
    try:
        await asyncio.wait(
            [looking, stopping], timeout=seconds, return_when=asyncio.FIRST_COMPLETED
        )
    finally:
        looking.cancel()
