"""Home Assistant's hooks around a backup."""

from homeassistant.core import HomeAssistant

from .bridge.actions.errors import translated_errors
from .bridge.repairs import recovery


async def async_pre_backup(hass: HomeAssistant) -> None:
    with translated_errors():
        await recovery.before_backup(hass)


async def async_post_backup(hass: HomeAssistant) -> None:
    with translated_errors():
        await recovery.after_backup(hass)
