"""Sensors for the numbers of jobs, and for stored data."""

from homeassistant.components.sensor.const import SensorDeviceClass
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bridge.entities import job_counts, published, sums
from .bridge.setup.runtime import WcdcosEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    add_entities(job_counts.sensors(entry))
    makers: dict[str, published.Maker] = {"sensors": sums.sensor_for}
    await published.set_up(hass, entry, add_entities, makers, SensorDeviceClass)
