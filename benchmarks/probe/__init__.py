"""An integration that measures Home Assistant from the inside, for home_assistant.py."""

import asyncio
import threading
import time

from homeassistant.core import SupportsResponse

NAP = 0.005


async def async_setup(hass, config):
    async def delays(call):
        """By how many milliseconds the event loop overslept each of many naps."""
        late, end = [], time.perf_counter() + call.data["seconds"]
        while (began := time.perf_counter()) < end:
            await asyncio.sleep(NAP)
            late.append((time.perf_counter() - began - NAP) * 1000)
        return {"late": late}

    async def threads(call):
        """The ids of wcdcOS's threads, its folder watchers included."""
        names = {it.native_id: f"{it.name} {type(it).__module__}" for it in threading.enumerate()}
        return {"ids": [id for id, it in names.items() if "wcdcos" in it or "watchdog" in it]}

    async def nothing(call):
        return {}

    for action in (delays, threads, nothing):
        hass.services.async_register(
            "probe", action.__name__, action, supports_response=SupportsResponse.OPTIONAL
        )
    return True
