"""Assist sentences: run an export, ask what is pending or has failed, and cancel by name."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers.importlib import async_import_module
from homeassistant.setup import async_when_setup


async def async_setup(hass: HomeAssistant) -> None:
    async_when_setup(hass, "conversation", _start)


async def _start(hass: HomeAssistant, _: str) -> None:
    # Assist's libraries are large, and only there if Assist is.
    assist = await async_import_module(hass, f"{__name__}.assist")
    await assist.start(hass)
