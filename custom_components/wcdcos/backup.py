"""Home Assistant's hooks around a backup."""

from homeassistant.core import HomeAssistant

from .bridge import survival
from .bridge.errors import translated_errors


async def async_pre_backup(hass: HomeAssistant) -> None:
    with translated_errors():
        await survival.before_backup(hass)


async def async_post_backup(hass: HomeAssistant) -> None:
    with translated_errors():
        await survival.after_backup(hass)
