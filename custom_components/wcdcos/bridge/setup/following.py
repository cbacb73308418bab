"""Keeps something up to date with the kernel, however fast that changes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ...kernel import Event
from ...user.wcdcos.abi import Unavailable
from .runtime import SIGNAL_KERNEL_EVENT

_LOGGER = logging.getLogger(__name__)


@callback
def follow(
    hass: HomeAssistant,
    concerns: Callable[[Event], bool],
    refresh: Callable[[], Awaitable[None]],
    rest: float,
    delay: float = 0,
) -> CALLBACK_TYPE:
    """Refresh `delay` seconds after an event that `concerns` picks, and then rest.

    Unlike Home Assistant's debouncer, it never drops an event that comes during a slow refresh.
    """
    stale = asyncio.Event()

    async def keep_up() -> None:
        while await stale.wait():
            await asyncio.sleep(delay)
            stale.clear()
            try:
                await refresh()
            except Unavailable:
                stale.set()
            except Exception:
                _LOGGER.exception("Could not refresh")
            await asyncio.sleep(rest)

    @callback
    def hear(event: Event) -> None:
        if not stale.is_set() and concerns(event):
            stale.set()

    task = hass.async_create_background_task(keep_up(), "wcdcos refresh")
    disconnect = async_dispatcher_connect(hass, SIGNAL_KERNEL_EVENT, hear)

    @callback
    def stop() -> None:
        disconnect()
        task.cancel()

    return stop
