"""What a loaded wcdcOS consists of, and how to reach it."""

from dataclasses import dataclass

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.util.hass_dict import HassKey
from homeassistant.util.signal_type import SignalType

from ...kernel import Event, Kernel
from ...user.wcdcos.abi import Unavailable
from ..actions.words import Words
from .configuration import Configuration
from .launcher import AppLauncher

DOMAIN = "wcdcos"

SIGNAL_KERNEL_EVENT: SignalType[Event] = SignalType("wcdcos_kernel_event")
"""Every event of `Kernel.listen`. A connection to it outlives reloads of the entry."""

RUNNING: HassKey[Runtime] = HassKey(DOMAIN)
"""Set while the kernel is open, which begins before the entry counts as loaded."""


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
