"""The triggers of the automation editor."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers.trigger import Trigger

from .bridge.triggers.kinds import TRIGGERS


async def async_get_triggers(hass: HomeAssistant) -> dict[str, type[Trigger]]:
    return TRIGGERS
