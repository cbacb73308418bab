"""Serves `ctx.action`, `ctx.state`, and the waits for states and events."""

from functools import partial

from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import HomeAssistant

from ...setup.identities import app_of
from ...setup.runtime import WcdcosEntry
from . import acting, observing, waiting
from .ordering import ORDERING, Ordering


async def async_setup(hass: HomeAssistant) -> None:
    hass.data[ORDERING] = ordering = Ordering(hass)
    hass.bus.async_listen(EVENT_CALL_SERVICE, ordering.hear)
    waiting.note_start(hass)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    entry.runtime_data.kernel.host.update(
        {
            "ha.action": partial(acting.serve_action, hass),
            "ha.state": partial(observing.serve_state, hass),
            "ha.wait_for_state": partial(observing.serve_wait_for_state, hass),
            "ha.wait_for_event": partial(observing.serve_wait_for_event, hass),
        }
    )
    await hass.data[ORDERING].open(entry.runtime_data.kernel)


async def async_remove_entry(hass: HomeAssistant) -> None:
    for user in filter(app_of, await hass.auth.async_get_users()):
        await hass.auth.async_remove_user(user)
