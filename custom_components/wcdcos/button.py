"""The buttons that apps declare."""

from homeassistant.components.button import ButtonDeviceClass
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bridge.entities import controls, published
from .bridge.setup.runtime import WcdcosEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    makers: dict[str, published.Maker] = {"buttons": controls.AppButton}
    await published.set_up(hass, entry, add_entities, makers, ButtonDeviceClass)
