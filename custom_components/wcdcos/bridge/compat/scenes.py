"""Scenes made by `scene.create`, which Home Assistant keeps only in memory."""

from collections.abc import Iterable
from typing import Any

from homeassistant.components.homeassistant import scene
from homeassistant.core import HomeAssistant, State

from . import Reliance


def _check(hass: HomeAssistant) -> bool:
    config = scene.SceneConfig(id=None, name="", icon=None, states={})
    made = scene.HomeAssistantScene(hass, config, from_service=True)
    return bool(scene.DATA_PLATFORM and made.from_service and made.scene_config is config)


SCENES = Reliance(
    "scenes",
    _check,
    "A restart loses the scenes that durable runs have created, and a scene that is tried again "
    "may undo a newer call.",
)


def states_of(hass: HomeAssistant, entity_id: str) -> dict[str, State] | None:
    """None for any other scene."""
    entity = _entity(hass, entity_id)
    return entity.scene_config.states if entity and entity.from_service else None


def contents_of(hass: HomeAssistant, entity_ids: Iterable[str]) -> dict[str, Any] | None:
    """As `scene.apply` takes them. None if one of the scenes is not Home Assistant's own."""
    found = [_entity(hass, it) for it in sorted(entity_ids)]
    if not all(found):
        return None
    states = (state for it in found for state in it.scene_config.states.values())
    return {it.entity_id: {**it.attributes, "state": it.state} for it in states}


def _entity(hass: HomeAssistant, entity_id: str) -> Any:
    platform = SCENES.holds and hass.data.get(scene.DATA_PLATFORM)
    return platform and platform.entities.get(entity_id)


async def restore(hass: HomeAssistant, entity_id: str, states: dict[str, State]) -> None:
    """With no action, which automations that listen for actions would take for a second one."""
    platform = SCENES.holds and hass.data.get(scene.DATA_PLATFORM)
    if platform and hass.states.async_available(entity_id):
        config = scene.SceneConfig(
            id=None, name=entity_id.partition(".")[2], icon=None, states=states
        )
        await platform.async_add_entities(
            [scene.HomeAssistantScene(hass, config, from_service=True)]
        )
