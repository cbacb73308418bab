"""The apps' off switches, and the switches that they declare."""

from homeassistant.components.switch import SwitchDeviceClass
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .bridge.entities import controls, off_switches, published
from .bridge.setup.runtime import WcdcosEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    entry.async_on_unload(off_switches.notice_sweeps(hass))
    makers: dict[str, published.Maker] = {
        published.OFF_SWITCHES: off_switches.OffSwitch,
        "switches": controls.DataSwitch,
    }
    await published.set_up(hass, entry, add_entities, makers, SwitchDeviceClass)
