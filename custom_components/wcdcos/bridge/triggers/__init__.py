"""Tells automations what happens in the kernel."""

from homeassistant.core import HomeAssistant, callback

from ...user.wcdcos.abi import Json
from ..runtime import WcdcosEntry
from .relay import get_relay


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    get_relay(hass).resume()


@callback
def announce_approval(hass: HomeAssistant, request: dict[str, Json]) -> None:
    """Set off the trigger `approval_requested`."""
    get_relay(hass).add("approval", request)
