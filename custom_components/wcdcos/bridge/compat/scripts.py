"""A script's configuration, which only its entity has."""

from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

from . import Reliance


def _check(hass: HomeAssistant) -> bool:
    component = hass.data["script"]
    return callable(component.get_entity) and all(
        isinstance(entity.raw_config, dict) for entity in component.entities if entity.available
    )


SCRIPTS = Reliance(
    "scripts", _check, "A script cannot be submitted or scheduled as a job.", "script"
)


def find(hass: HomeAssistant, name: str) -> tuple[str, dict[str, Any] | None] | None:
    """The entity id of `script.<name>`, and its configuration unless that is broken."""
    SCRIPTS.require()
    if (component := hass.data.get("script")) is None:
        return None
    # A script's action keeps its first name when its entity is renamed.
    renamed = er.async_get(hass).async_get_entity_id("script", "script", name)
    entity = component.get_entity(f"script.{name}") or component.get_entity(renamed or "")
    return (entity.entity_id, entity.raw_config if entity.available else None) if entity else None
