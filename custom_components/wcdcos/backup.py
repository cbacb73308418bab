"""Home Assistant's hooks around a backup."""

from homeassistant.core import HomeAssistant

from .bridge import survival


async def async_pre_backup(hass: HomeAssistant) -> None:
    await survival.before_backup(hass)


async def async_post_backup(hass: HomeAssistant) -> None:
    await survival.after_backup(hass)
