"""Publishing messages, and finding the jobs that accept some."""

from homeassistant.core import HomeAssistant, SupportsResponse
from probatio import Optional, Required

from .calls import forward, register_action
from .fields import text

ONLY, OPTIONAL = SupportsResponse.ONLY, SupportsResponse.OPTIONAL

_PUBLISH = {Required("channel"): text, Optional("message"): object}
_DISCOVER = {Optional("channel"): text}


async def async_setup(hass: HomeAssistant) -> None:
    register_action(hass, "publish_message", forward("messages.publish"), _PUBLISH, OPTIONAL)
    register_action(hass, "get_interfaces", forward("messages.interfaces"), _DISCOVER, ONLY)
