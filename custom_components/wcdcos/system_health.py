"""A few figures for Home Assistant's page of system information."""

from typing import Any

from homeassistant.components.system_health import SystemHealthRegistration
from homeassistant.core import HomeAssistant, callback

from .bridge.repairs.status import status
from .bridge.setup.runtime import RUNNING

_ENDED = ("succeeded", "failed", "cancelled")


@callback
def async_register(hass: HomeAssistant, register: SystemHealthRegistration) -> None:
    register.async_register_info(_info)


async def _info(hass: HomeAssistant) -> dict[str, Any]:
    if RUNNING not in hass.data:
        return {"running": False}
    figures = await status(hass.data[RUNNING])
    apps, jobs = figures["apps"], figures["jobs"]
    return {
        "running": True,
        "sandbox": figures["sandbox"],
        "apps": len(apps),
        "apps_with_problems": sum(bool(app["problem"]) for app in apps),
        "workers": sum(app["workers"] for app in apps),
        "unfinished_jobs": sum(count for state, count in jobs.items() if state not in _ENDED),
        "failed_jobs": jobs.get("failed", 0),
        "database_size": f"{figures['database_bytes'] / 2**20:.1f} MiB",
    }
