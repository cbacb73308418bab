"""Home Assistant's hooks around a backup."""

from homeassistant.components.backup import async_get_manager
from homeassistant.core import HomeAssistant

from .bridge.actions.errors import translated_errors
from .bridge.repairs import recovery


async def async_pre_backup(hass: HomeAssistant) -> None:
    def is_creating() -> bool:
        return (
            "backup" in hass.config.components and async_get_manager(hass).state == "create_backup"
        )

    # Home Assistant does not follow a backup that was asked of the Supervisor directly.
    is_running = is_creating if is_creating() else lambda: None
    with translated_errors():
        await recovery.before_backup(hass, is_running)


async def async_post_backup(hass: HomeAssistant) -> None:
    with translated_errors():
        await recovery.after_backup(hass)
