"""The binary sensors that apps declare."""

from homeassistant.components.binary_sensor import BinarySensorDeviceClass
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bridge.entities import data, published
from .bridge.setup.runtime import WcdcosEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    makers: dict[str, published.Maker] = {"binary_sensors": data.DataBinarySensor}
    await published.set_up(hass, entry, add_entities, makers, BinarySensorDeviceClass)
