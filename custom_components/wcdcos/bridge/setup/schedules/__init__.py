"""Gives the kernel the schedules that administrators have added, and the place of the home."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from homeassistant.const import (
    EVENT_CORE_CONFIG_UPDATE,
    EVENT_SERVICE_REGISTERED,
    EVENT_SERVICE_REMOVED,
)
from homeassistant.core import CoreState, HomeAssistant, callback
from homeassistant.helpers.start import async_at_started

from ....kernel import SYSTEM
from ....user.wcdcos.errors import Error, Unavailable
from ....user.wcdcos.values import Json
from ...repairs.issues import Issue, show_issues
from ..runtime import WcdcosEntry, refresh_on
from .flow import SUBENTRY_TYPE, schedule_of


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    schedules = _Schedules(hass, entry)
    listen = hass.bus.async_listen
    for stop in (
        entry.add_update_listener(schedules.hand_over),
        listen(EVENT_CORE_CONFIG_UPDATE, schedules.locate),
        # A script is copied into its schedule, so the copy must follow each edit.
        listen(EVENT_SERVICE_REGISTERED, schedules.hand_over, schedules.is_used_script),
        listen(EVENT_SERVICE_REMOVED, schedules.hand_over, schedules.is_used_script),
        refresh_on(hass, lambda event: event.kind == "schedules", schedules.report, cooldown=1),
        async_at_started(hass, schedules.hand_over),
        partial(show_issues, hass, "schedule", {}),
    ):
        entry.async_on_unload(stop)
    await schedules.locate()


class _Schedules:
    def __init__(self, hass: HomeAssistant, entry: WcdcosEntry) -> None:
        self._hass = hass
        self._entry = entry
        self._kernel = entry.runtime_data.kernel

    async def locate(self, *_: object) -> None:
        config = self._hass.config
        with suppress(Unavailable):
            await self._kernel.call(
                SYSTEM,
                "schedules.locate",
                latitude=config.latitude,
                longitude=config.longitude,
                elevation=config.elevation,
            )

    @callback
    def is_used_script(self, event_data: Mapping[str, Any]) -> bool:
        subentries = self._entry.subentries.values()
        return event_data["domain"] == "script" and any("script" in it.data for it in subentries)

    async def hand_over(self, *_: object) -> None:
        # Scripts may not have loaded before, and the kernel still has its copies from last time.
        if self._hass.state is not CoreState.running:
            return
        schedules = {
            id: self._described(subentry.title, subentry.data)
            for id, subentry in self._entry.subentries.items()
            if subentry.subentry_type == SUBENTRY_TYPE
        }
        with suppress(Unavailable):
            await self._kernel.call(SYSTEM, "schedules.set", schedules=schedules)
            await self.report()

    def _described(self, name: str, data: Mapping[str, Any]) -> dict[str, Json]:
        try:
            return schedule_of(self._hass, name, data)
        except Error:
            # It keeps its place. If the script is still missing when due, the run is refused.
            rest = {key: value for key, value in data.items() if key != "script"}
            return rest | {"name": name, "run": data["script"]}

    async def report(self) -> None:
        """Raise a Repair for each schedule whose last run could not be submitted."""
        listed = (await self._kernel.call(SYSTEM, "schedules.list", runs=1))["schedules"]
        issues = {
            f"{it['app']}/{it['id']}": Issue(
                "schedule_refused", {"name": it["name"]}, cause=it["problem"]
            )
            for it in listed
            if it["problem"]
        }
        show_issues(self._hass, "schedule", issues)
