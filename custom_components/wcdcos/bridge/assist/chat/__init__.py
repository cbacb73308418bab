"""Talking to agents: in Assist, in the panel and on Telegram."""

from functools import partial

from homeassistant.components import websocket_api
from homeassistant.core import HomeAssistant

from ...setup.runtime import WcdcosEntry
from . import commands, places, telegram
from .errands import ERRANDS, Errands


async def async_setup(hass: HomeAssistant) -> None:
    for command in commands.ALL:
        websocket_api.async_register_command(hass, command)
    telegram.listen(hass)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    notes = await entry.runtime_data.kernel.notes.all()
    errands = hass.data[ERRANDS] = Errands(hass, entry, partial(places.report, hass, entry))
    entry.async_on_unload(partial(_forget, hass))
    await errands.take_up(notes)
    telegram.start(hass, entry, errands, notes)


def _forget(hass: HomeAssistant) -> None:
    del hass.data[ERRANDS]
