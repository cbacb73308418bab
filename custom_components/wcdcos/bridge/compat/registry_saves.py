"""The entity registry's store, which takes a change to the disk ten seconds late."""

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from . import Reliance


def _check(hass: HomeAssistant) -> bool:
    registry = er.async_get(hass)
    return callable(registry._store.async_delay_save) and callable(registry._data_to_save)


REGISTRY_SAVES = Reliance(
    "registry_saves", _check, "A power cut loses a label that was set in the last ten seconds."
)


@callback
def save_now(hass: HomeAssistant) -> None:
    """Changes that come together share one write."""
    if REGISTRY_SAVES.holds:
        registry = er.async_get(hass)
        registry._store.async_delay_save(registry._data_to_save, 0)
