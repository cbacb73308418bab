"""`wcdcos.submit_sequence`, and Home Assistant's side of the job `home.sequence`."""

from functools import partial

from homeassistant.core import HomeAssistant

from ....kernel import HOME
from ...setup.runtime import WcdcosEntry
from . import callers, effects, overruling, rendering, submitting, waits
from .launcher import ThreadLauncher
from .submitting import arguments_for_script

__all__ = ["arguments_for_script"]

_HANDLERS = {
    "home.render": rendering.render,
    "home.test": rendering.test,
    "home.expect": effects.expect,
    "home.wait_for_template": waits.for_template,
}
_ACTING = {"home.action": effects.action, "home.device": effects.device, "home.fire": effects.fire}


async def async_setup(hass: HomeAssistant) -> None:
    submitting.register(hass)
    callers.refuse_before_rendering(hass)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    entry.runtime_data.launcher.own[HOME] = ThreadLauncher()
    host, trigger_waits = entry.runtime_data.kernel.host, waits.TriggerWaits(hass)
    entry.async_on_unload(trigger_waits.close)
    host["home.wait_for_trigger"] = trigger_waits.serve
    for name, serve in _HANDLERS.items():
        host[name] = partial(serve, hass)
    for name, act in _ACTING.items():
        watched = partial(overruling.watching, hass, partial(act, hass))
        host[name] = partial(trigger_waits.after, watched)
    await overruling.start(hass, entry)
