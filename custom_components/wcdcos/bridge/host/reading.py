"""Which entities a trigger or a condition reads, apart from those in its templates."""

from collections.abc import Iterable, Iterator
from typing import Any

import probatio
from homeassistant.core import HomeAssistant, valid_entity_id
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids

from ...kernel import Identity

_NEEDS_NO_GRANT = {"sun.sun"}
# What stands here is read as soon as it exists, even if it does not yet.
_NAMING_KEYS = ("above", "below", "zone", "entity", "after", "before")


def entities_read(hass: HomeAssistant, config: Any) -> set[str]:
    return set(_entities_in(hass, config)) - _NEEDS_NO_GRANT


def require_states(who: Identity, entities: Iterable[str]) -> None:
    for entity_id in sorted(entities):
        who.require("states", entity_id)


def targeted(hass: HomeAssistant, target: Any) -> set[str]:
    selected = async_extract_referenced_entity_ids(hass, TargetSelection(target))
    return selected.referenced | selected.indirectly_referenced


def _entities_in(hass: HomeAssistant, value: Any, key: str = "") -> Iterator[str]:
    """Any text that names an entity counts, as each kind has its own keys."""
    registry = entity_registry.async_get(hass)
    if isinstance(value, list):
        for item in value:
            yield from _entities_in(hass, item, key)
    elif isinstance(value, dict):
        if key == "target":
            yield from targeted(hass, probatio.Schema(cv.TARGET_FIELDS)(value))
        elif "device_id" in value and "entity_id" not in value:
            entries = entity_registry.async_entries_for_device(registry, str(value["device_id"]))
            yield from (entry.entity_id for entry in entries)
        for name, item in value.items():
            yield from _entities_in(hass, item, name)
    elif not isinstance(value, str):
        return
    elif key == "entity_id":
        for id in cv.ensure_list_csv(value.lower()):
            yield entity_registry.async_resolve_entity_id(registry, id) or id
    elif key != "condition" and (state := hass.states.get(value)):
        yield state.entity_id
    # A number such as 20.5 has the form of an entity id too.
    elif key in _NAMING_KEYS and value[:1].isalpha() and valid_entity_id(value.lower()):
        yield value.lower()
