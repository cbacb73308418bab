"""The switches that stop an app, or one of its pipelines or agents, from starting by itself."""

import asyncio
from typing import Any

from homeassistant.components.switch import SwitchEntity
from homeassistant.const import (
    ATTR_ENTITY_ID,
    ENTITY_MATCH_ALL,
    EVENT_CALL_SERVICE,
    EntityCategory,
    Platform,
)
from homeassistant.core import CALLBACK_TYPE, Context, HomeAssistant, callback
from homeassistant.core import Event as BusEvent
from homeassistant.helpers import config_validation as cv
from homeassistant.util.hass_dict import HassKey

from ...kernel import SYSTEM
from ..actions.errors import translated_errors
from ..setup.identities import identity_of
from ..setup.runtime import WcdcosEntry
from .base import DeclaredEntity, Spec

_SWEEPS: HassKey[dict[str, set[str]]] = HassKey("wcdcos_sweeps")
"""By context that has addressed all switches: those that it has named since."""
_MOST_SWEEPS = 100


@callback
def notice_sweeps(hass: HomeAssistant) -> CALLBACK_TYPE:
    """An entity is not told how it was addressed, but the event that announces the call says so."""
    sweeps = hass.data[_SWEEPS] = {}

    @callback
    def hear(event: BusEvent[Any]) -> None:
        given = event.data["service_data"].get(ATTR_ENTITY_ID)
        named = {
            it.strip().lower() for each in cv.ensure_list(given) for it in str(each).split(",")
        }
        if ENTITY_MATCH_ALL in named:
            sweeps.pop(event.context.id, None)
            sweeps[event.context.id] = set()
            if len(sweeps) > _MOST_SWEEPS:
                del sweeps[next(iter(sweeps))]
        elif event.context.id in sweeps:
            sweeps[event.context.id] |= named

    @callback
    def is_for_switches(data: Any) -> bool:
        return bool(data["domain"] == Platform.SWITCH)

    return hass.bus.async_listen(EVENT_CALL_SERVICE, hear, is_for_switches)


class OffSwitch(DeclaredEntity, SwitchEntity):
    # That also keeps it from Assist, and out of what an area or a device stands for.
    _attr_entity_category = EntityCategory.CONFIG

    def __init__(self, entry: WcdcosEntry, spec: Spec) -> None:
        super().__init__(entry, spec)
        self._attr_icon = "mdi:power"
        if not spec.key:
            self._attr_name = None

    def topics(self) -> list[tuple[str, ...]]:
        return [("switches",)]

    async def async_update(self) -> None:
        positions = await self._kernel.call(SYSTEM, "apps.switches", app=self.spec.app)
        self._attr_is_on = positions.get(self.spec.key)

    async def async_turn_on(self, **kwargs: Any) -> None:
        await self._flip(on=True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self._flip(on=False)

    async def _flip(self, on: bool) -> None:
        context = self._context or Context()
        # The event of a call that is made while another event is being fired comes after that one.
        await asyncio.sleep(0)
        if self.entity_id not in self.hass.data[_SWEEPS].get(context.id, [self.entity_id]):
            return
        with translated_errors():
            who = await identity_of(self.hass, context)
            place = {"app": self.spec.app, "function": self.spec.key}
            await self._kernel.call(who, "apps.switch", context=context.id, **place, on=on)
        await self._refresh()
