"""Approvals: asks people through their phones, and takes their answers."""

import logging
from typing import Any

import probatio
from homeassistant.components import persistent_notification
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.start import async_at_started
from homeassistant.util.hass_dict import HassKey

from ....kernel import TOKEN_PREFIX
from ....user.wcdcos.errors import Error, Unavailable
from ...actions.calls import forward, register_action
from ...actions.fields import text
from ...setup.identities import identity_of
from ...setup.runtime import WcdcosEntry, get_runtime, signal_of
from . import phones
from .asking import NOTIFICATION_ID, SIGNAL_APPROVAL_REQUESTED, SIGNAL_APPROVALS_CHANGED, Asker

__all__ = ["SIGNAL_APPROVALS_CHANGED", "SIGNAL_APPROVAL_REQUESTED"]

_LOGGER = logging.getLogger(__name__)

_EARLY_TAPS: HassKey[list[Event[Any]]] = HassKey("wcdcos_early_taps")
"""Answers that came while the kernel was not open."""


async def async_setup(hass: HomeAssistant) -> None:
    fields: dict[Any, Any] = {
        probatio.Required("token"): text,
        probatio.Required("approve"): cv.boolean,
    }
    fields |= {probatio.Optional("text"): text}
    register_action(hass, "answer_approval", forward("approvals.answer"), fields)
    hass.data[_EARLY_TAPS] = []

    async def hear_tap(event: Event[Any]) -> None:
        await _answer(hass, event)

    hass.bus.async_listen(phones.TAP_EVENT, hear_tap)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    asker = Asker(hass, entry.runtime_data.kernel)
    entry.runtime_data.kernel.host["ha.confirm"] = asker.serve
    taps, hass.data[_EARLY_TAPS] = hass.data[_EARLY_TAPS], []
    for event in taps:
        await _answer(hass, event)

    async def sweep(_: object) -> None:
        await asker.sweep()

    @callback
    def keep_clearing(hass: HomeAssistant) -> None:
        entry.async_on_unload(async_dispatcher_connect(hass, signal_of("approval_over"), sweep))
        hass.async_create_task(asker.sweep())

    # Sooner, the phones' actions may not be there yet.
    entry.async_on_unload(async_at_started(hass, keep_clearing))


async def async_remove_entry(hass: HomeAssistant) -> None:
    persistent_notification.async_dismiss(hass, NOTIFICATION_ID)


async def _answer(hass: HomeAssistant, event: Event[Any]) -> None:
    tap = phones.tapped(event.data.get("action"))
    if tap is None or not tap[0].startswith(TOKEN_PREFIX):
        return
    try:
        who, kernel = await identity_of(hass, event.context), get_runtime(hass).kernel
        words = event.data.get("reply_text") or None
        await kernel.call(who, "approvals.answer", token=tap[0], approve=tap[1], text=words)
    except Unavailable:
        hass.data[_EARLY_TAPS].append(event)
    except Error as error:
        _LOGGER.warning("An answer from a phone was not taken: %s", error)
