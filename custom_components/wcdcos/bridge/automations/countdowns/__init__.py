"""Makes `for`, and time and sun triggers, survive a restart."""

from homeassistant.core import HomeAssistant

from ...setup.runtime import WcdcosEntry
from .automations import KeptAutomations
from .keeper import KEEPER, Keeper
from .notes import Notebook


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel
    keeper = Keeper(hass, Notebook(kernel, await kernel.notes.all()))
    hass.data[KEEPER] = keeper
    entry.async_on_unload(keeper.close)
    entry.async_on_unload(KeptAutomations(keeper).follow())
