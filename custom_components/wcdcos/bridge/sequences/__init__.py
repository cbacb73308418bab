"""`wcdcos.submit_sequence`, and Home Assistant's side of the job `home.sequence`."""

from functools import partial

from homeassistant.core import HomeAssistant

from ...kernel.security.identity import HOME
from ..runtime import WcdcosEntry
from . import effects, overruling, rendering, submitting, waits
from .launcher import ThreadLauncher
from .submitting import arguments_for_script

__all__ = ["arguments_for_script"]

_HANDLERS = {
    "home.render": rendering.render,
    "home.test": rendering.test,
    "home.action": effects.action,
    "home.device": effects.device,
    "home.fire": effects.fire,
    "home.expect": effects.expect,
    "home.wait_for_template": waits.for_template,
    "home.wait_for_trigger": waits.for_trigger,
}


async def async_setup(hass: HomeAssistant) -> None:
    submitting.register(hass)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    runtime = entry.runtime_data
    runtime.launcher.own[HOME] = ThreadLauncher()
    runtime.kernel.host.update({name: partial(serve, hass) for name, serve in _HANDLERS.items()})
    await overruling.start(hass, entry)
