"""How much room finished jobs and audit entries get. The entry's data holds it."""

from contextlib import suppress

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.helpers.selector import selector

from ...kernel import HISTORY_BYTES
from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.values import MIB
from .runtime import WcdcosEntry

_KEY = "history_mb"
_NUMBER = {"min": 16, "max": 65_536, "mode": "box", "unit_of_measurement": "MB"}


def schema(entry: WcdcosEntry) -> probatio.Schema:
    field = probatio.Required(_KEY, default=_megabytes(entry))
    return probatio.Schema({field: selector({"number": _NUMBER})})


def _megabytes(entry: WcdcosEntry) -> int:
    return int(entry.data.get(_KEY, HISTORY_BYTES // MIB))


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    with suppress(Unavailable):
        await entry.runtime_data.kernel.limit_history(_megabytes(entry) * MIB)
