"""What a loaded wcdcOS consists of, how to reach it, and how to keep up with it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect, async_dispatcher_send
from homeassistant.util.hass_dict import HassKey
from homeassistant.util.signal_type import SignalType

from ...kernel import Child, Event, Kernel, Launcher, ProcessLauncher, WorkerSpec
from ...user.wcdcos.errors import Unavailable
from ..actions.words import Words
from .configuration import Configuration

_LOGGER = logging.getLogger(__name__)

DOMAIN = "wcdcos"

SIGNAL_KERNEL_EVENT: SignalType[Event] = SignalType("wcdcos_kernel_event")
"""Every event of `Kernel.listen`. A connection to it outlives reloads of the entry."""

RUNNING: HassKey[Runtime] = HassKey(DOMAIN)
"""Set while the kernel is open, which begins before the entry counts as loaded."""


class AppLauncher:
    """Starts workers in the sandbox, but for the apps that have a launcher of their own."""

    def __init__(self, sandbox: ProcessLauncher) -> None:
        self.sandbox = sandbox
        self.own: dict[str, Launcher] = {}

    async def launch(self, spec: WorkerSpec) -> Child:
        return await self.own.get(spec.app, self.sandbox).launch(spec)


@dataclass
class Runtime:
    kernel: Kernel
    launcher: AppLauncher
    configuration: Configuration


type WcdcosEntry = ConfigEntry[Runtime]


@callback
def get_runtime(hass: HomeAssistant) -> Runtime:
    if RUNNING not in hass.data:
        raise Unavailable(Words("not_running"))
    return hass.data[RUNNING]


async def wait_for_reload(hass: HomeAssistant) -> None:
    """Return once the entry is neither being set up nor unloaded, whatever came of that."""
    for entry in hass.config_entries.async_entries(DOMAIN):
        async with entry.setup_lock:
            pass


@lru_cache
def signal_of(*topic: str) -> SignalType[Event]:
    """Only the events of one kind, or with a scope and a collection after it, of those documents.

    For listeners of which there are many: an import sends an event for each of its documents.
    """
    return SignalType(f"wcdcos_kernel_event {' '.join(topic)}")


@callback
def announce(hass: HomeAssistant, event: Event) -> None:
    async_dispatcher_send(hass, SIGNAL_KERNEL_EVENT, event)
    place = (event.data["scope"], event.data["collection"]) if event.kind == "document" else ()
    async_dispatcher_send(hass, signal_of(event.kind, *place), event)


@callback
def refresh_on(
    hass: HomeAssistant,
    concerns: Callable[[Event], bool],
    refresh: Callable[[], Awaitable[None]],
    cooldown: float,
    delay: float = 0,
    signals: Iterable[SignalType[Event]] = (SIGNAL_KERNEL_EVENT,),
) -> CALLBACK_TYPE:
    """Refresh `delay` seconds after an event that `concerns` picks, then pause for `cooldown`.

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
            await asyncio.sleep(cooldown)

    @callback
    def hear(event: Event) -> None:
        if not stale.is_set() and concerns(event):
            stale.set()

    task = hass.async_create_background_task(keep_up(), "wcdcos refresh")
    connections = [async_dispatcher_connect(hass, signal, hear) for signal in signals]

    @callback
    def stop() -> None:
        for disconnect in connections:
            disconnect()
        task.cancel()

    return stop
