"""Home Assistant's hooks around a backup."""

from contextlib import suppress

from homeassistant.components.backup import async_get_manager
from homeassistant.core import HomeAssistant

from .bridge.actions.errors import translated_errors
from .bridge.repairs import recovery


class _SupervisorJobs:
    """Each question is answered from the Supervisor's answer to the one before."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._is_busy = False

    def is_busy(self) -> bool | None:
        if "hassio" in self._hass.config.components:
            self._hass.async_create_background_task(self._ask(), "wcdcos backup")
        return self._is_busy or None

    async def _ask(self) -> None:
        from aiohasupervisor import SupervisorError
        from homeassistant.components.hassio import get_supervisor_client

        with suppress(SupervisorError):
            jobs = (await get_supervisor_client(self._hass).jobs.info()).jobs
            running = (job.name or "" for job in jobs if not job.done)
            self._is_busy = any(name.startswith("backup_manager_") for name in running)


async def async_pre_backup(hass: HomeAssistant) -> None:
    def is_creating() -> bool:
        return (
            "backup" in hass.config.components and async_get_manager(hass).state == "create_backup"
        )

    # Home Assistant does not follow a backup that was asked of the Supervisor directly.
    is_running = is_creating if is_creating() else _SupervisorJobs(hass).is_busy
    with translated_errors():
        await recovery.before_backup(hass, is_running)


async def async_post_backup(hass: HomeAssistant) -> None:
    with translated_errors():
        await recovery.after_backup(hass)
