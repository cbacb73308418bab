"""How many jobs are pending, running and failed."""

from homeassistant.components.sensor import SensorEntity

from ...kernel import SYSTEM
from ..setup.runtime import WcdcosEntry
from .base import KernelEntity

PENDING = ("blocked", "scheduled", "queued", "waiting")
"""Unfinished and not running. The panel, the card and Assist mean the same."""

_STATES = {
    "pending_jobs": PENDING,
    "running_jobs": ("running",),
    "failed_jobs": ("failed",),
}


def sensors(entry: WcdcosEntry) -> list[JobCount]:
    return [JobCount(entry, key) for key in _STATES]


class JobCount(KernelEntity, SensorEntity):
    # No state class: statistics would be written every five minutes, idle or not.

    def __init__(self, entry: WcdcosEntry, key: str) -> None:
        super().__init__(entry, key)
        self._attr_translation_key = key
        self._states = _STATES[key]

    def topics(self) -> list[tuple[str, ...]]:
        return [("jobs",)]

    async def async_update(self) -> None:
        counts = await self._kernel.call(SYSTEM, "jobs.counts", put_away=False)
        self._attr_native_value = sum(counts[state] for state in self._states)
