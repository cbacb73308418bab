"""Durable automations and scripts: Home Assistant runs them, and we store how far they are."""

from homeassistant.core import HomeAssistant

from ...setup.runtime import WcdcosEntry
from . import labels


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    entry.async_on_unload(labels.follow(hass))
