"""The diagnostics file. It holds no secret and none of the user's data."""

from typing import Any

from homeassistant.core import HomeAssistant

from .bridge.repairs.status import status
from .bridge.setup.runtime import RUNNING, WcdcosEntry


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: WcdcosEntry
) -> dict[str, Any]:
    figures = await status(entry.runtime_data) if RUNNING in hass.data else {}
    return {"state": entry.state.value, **figures}
