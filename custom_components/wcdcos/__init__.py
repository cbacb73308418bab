"""wcdcOS: durable jobs, owned data and sandboxed apps for Home Assistant."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.typing import ConfigType

from .bridge.setup import lifecycle
from .bridge.setup.runtime import DOMAIN, WcdcosEntry

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    await lifecycle.set_up(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> bool:
    await lifecycle.start(hass, entry)
    return True


async def async_unload_entry(hass: HomeAssistant, entry: WcdcosEntry) -> bool:
    return await lifecycle.stop(hass, entry)


async def async_remove_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    await lifecycle.remove(hass)
