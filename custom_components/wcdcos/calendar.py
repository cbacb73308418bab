"""The calendar of scheduled work."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bridge.entities.agenda import Agenda
from .bridge.setup.runtime import WcdcosEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    add_entities([Agenda(entry)])
