"""An integration that measures Home Assistant from the inside."""

import asyncio
import gc
import threading
import time
from contextlib import suppress

from homeassistant.core import SupportsResponse
from homeassistant.exceptions import HomeAssistantError

NAP = 0.005


async def async_setup(hass, config):
    async def delays(call):
        """By how many milliseconds the event loop overslept each of many naps."""
        late, end = [], time.perf_counter() + call.data["seconds"]
        while (began := time.perf_counter()) < end:
            await asyncio.sleep(NAP)
            late.append((time.perf_counter() - began - NAP) * 1000)
        return {"late": late}

    longest = {}

    async def watch(name, work):
        while True:
            began = time.perf_counter()
            await asyncio.sleep(2 * NAP)
            with suppress(HomeAssistantError):
                await work()
            longest[name] = max(longest[name], (time.perf_counter() - began - 2 * NAP) * 1000)

    async def read():
        document = {"collection": "probe", "id": "none"}
        await hass.services.async_call(
            "wcdcos", "get_document", document, True, return_response=True
        )

    async def stalls(call):
        """The longest that the event loop, and a read from the kernel, took since the last call."""
        if not longest:
            longest.update(loop=0, kernel=0)
            hass.async_create_background_task(watch("loop", lambda: asyncio.sleep(0)), "probe")
            hass.async_create_background_task(watch("kernel", read), "probe")
        seen = dict(longest)
        # A full collection takes 150 ms, and would else fall on whatever happens to be timed.
        gc.collect()
        await asyncio.sleep(6 * NAP)
        longest.update(loop=0, kernel=0)
        return seen

    async def states(call):
        """Set many states at once, as an integration does."""
        for entity_id in call.data["entity_ids"]:
            hass.states.async_set(entity_id, call.data["state"], call.data.get("attributes"))
        return {}

    async def threads(call):
        """The ids of wcdcOS's threads, its folder watchers included."""
        names = {it.native_id: f"{it.name} {type(it).__module__}" for it in threading.enumerate()}
        return {"ids": [id for id, it in names.items() if "wcdcos" in it or "watchdog" in it]}

    calls = asyncio.Semaphore(0)

    async def nothing(call):
        calls.release()
        return {}

    async def called(call):
        """Return once `nothing` has been called that many more times."""
        for _ in range(call.data["times"]):
            await calls.acquire()
        return {}

    for action in (delays, stalls, states, threads, nothing, called):
        hass.services.async_register(
            "probe", action.__name__, action, supports_response=SupportsResponse.OPTIONAL
        )
    return True
