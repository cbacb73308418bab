"""Talking to agents: in Assist, in the panel and on Telegram."""

import asyncio
from functools import partial

from homeassistant.components import websocket_api
from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.setup import async_setup_component

from ....kernel import Event
from ...setup.runtime import WcdcosEntry, wait_for_reload
from . import commands, places, telegram
from .conversations import chat_agents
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
    entry.async_create_background_task(hass, _join_assist(hass, entry), "wcdcos chat", False)


async def _join_assist(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    """Only once an agent chats, so that wcdcOS does not bring Assist into a home that has none."""
    kernel, apps_changed = entry.runtime_data.kernel, asyncio.Event()

    def hear(event: Event) -> None:
        if event.kind == "apps":
            apps_changed.set()

    entry.async_on_unload(kernel.listen(hear))
    while not chat_agents(kernel):
        apps_changed.clear()
        await apps_changed.wait()

    async def leave() -> None:
        await hass.config_entries.async_forward_entry_unload(entry, Platform.CONVERSATION)

    # The entry's own set-up has to end first.
    await wait_for_reload(hass)
    has_assist = await async_setup_component(hass, Platform.CONVERSATION, {})
    if has_assist and entry.state is ConfigEntryState.LOADED:
        await hass.config_entries.async_forward_entry_setups(entry, [Platform.CONVERSATION])
        entry.async_on_unload(leave)


def _forget(hass: HomeAssistant) -> None:
    del hass.data[ERRANDS]
