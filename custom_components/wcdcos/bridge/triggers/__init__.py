"""Tells automations what happens in the kernel."""

from homeassistant.core import HomeAssistant

from ..setup.runtime import WcdcosEntry
from .relay import get_relay


async def async_setup(hass: HomeAssistant) -> None:
    await get_relay(hass).backlog.restore()


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    get_relay(hass).resume()


async def async_remove_entry(hass: HomeAssistant) -> None:
    await get_relay(hass).backlog.discard()
