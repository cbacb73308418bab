"""Keeps something up to date with the kernel, however fast that changes."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.debounce import Debouncer
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ..kernel import Event
from ..user.wcdcos.abi import Unavailable
from .runtime import SIGNAL_KERNEL_EVENT

_LOGGER = logging.getLogger(__name__)


@callback
def follow(
    hass: HomeAssistant,
    concerns: Callable[[Event], bool],
    refresh: Callable[[], Awaitable[None]],
    seconds: float,
    immediate: bool = True,
) -> CALLBACK_TYPE:
    """Refresh after each event that `concerns` picks, but not twice within `seconds`."""

    async def refresh_if_running() -> None:
        with suppress(Unavailable):
            await refresh()

    debouncer = Debouncer(
        hass, _LOGGER, cooldown=seconds, immediate=immediate, function=refresh_if_running
    )

    @callback
    def hear(event: Event) -> None:
        if concerns(event):
            debouncer.async_schedule_call()

    disconnect = async_dispatcher_connect(hass, SIGNAL_KERNEL_EVENT, hear)

    @callback
    def stop() -> None:
        disconnect()
        debouncer.async_shutdown()

    return stop
