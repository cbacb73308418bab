"""The to-do lists that apps declare."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bridge.entities import published, todo_lists
from .bridge.setup.runtime import WcdcosEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    makers: dict[str, published.Maker] = {"todo_lists": todo_lists.DataList}
    await published.set_up(hass, entry, add_entities, makers)
