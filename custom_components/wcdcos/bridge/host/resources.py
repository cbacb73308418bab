"""Lets a job watch an entity as a resource."""

import asyncio
from functools import partial

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_change_event

from ...kernel import HostCall
from ...user.wcdcos.abi import Json
from ..setup.runtime import WcdcosEntry
from .devices.observing import serve_state


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    entry.runtime_data.kernel.host["ha.wait_for_state"] = partial(_wait_for_state, hass)


async def _wait_for_state(hass: HomeAssistant, call: HostCall) -> Json:
    changed, known = asyncio.Event(), _substance(call.arguments["known"])
    stop = async_track_state_change_event(
        hass, call.arguments["entity_id"], callback(lambda _: changed.set())
    )
    try:
        while _substance(state := await serve_state(hass, call)) == known:
            await changed.wait()
            changed.clear()
    finally:
        stop()
    return state


def _substance(state: Json) -> Json:
    """A restart gives every state a new time, which is no change."""
    return state and (state.get("state"), state.get("attributes"))
