"""Scheduled jobs, waiting runs and the coming runs of schedules, as a calendar."""

from contextlib import suppress
from datetime import datetime, timedelta

from homeassistant.components.calendar import CalendarEntity, CalendarEvent
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from ...kernel import SYSTEM
from ...user.wcdcos.errors import NotFound
from ...user.wcdcos.values import Json
from ..actions.errors import translated_errors
from ..automations.telling.progress import FUNCTIONS, progress_of
from ..automations.telling.words import capitalized
from ..setup.runtime import WcdcosEntry
from .base import KernelEntity

# Work has no known end, and an event needs one.
_LENGTH = timedelta(minutes=1)
_MOST_RUNS = 100
_HORIZON = timedelta(days=3660)


class Agenda(KernelEntity, CalendarEntity):
    _attr_translation_key = "scheduled_work"

    def __init__(self, entry: WcdcosEntry) -> None:
        super().__init__(entry, "scheduled_work")
        self._next: CalendarEvent | None = None

    @property
    def event(self) -> CalendarEvent | None:
        return self._next

    def topics(self) -> list[tuple[str, ...]]:
        return [("jobs",), ("schedules",)]

    async def async_update(self) -> None:
        now = dt_util.utcnow()
        self._next = next(iter(await self._events(now, now + _HORIZON, limit=1)), None)

    async def async_get_events(
        self, hass: HomeAssistant, start_date: datetime, end_date: datetime
    ) -> list[CalendarEvent]:
        with translated_errors():
            events = await self._events(start_date - _LENGTH, end_date, limit=1000)
        return [event for event in events if event.end > start_date]

    async def _events(self, since: datetime, until: datetime, limit: int) -> list[CalendarEvent]:
        entries = await self._kernel.call(
            SYSTEM,
            "schedules.agenda",
            since=since.isoformat(),
            until=until.isoformat(),
            limit=limit,
        )
        entries += await self._waking(since, until, min(limit, _MOST_RUNS))
        events = []
        for entry in sorted(entries, key=lambda it: datetime.fromisoformat(it["at"])):
            start = datetime.fromisoformat(entry["at"]).replace(microsecond=0)
            events.append(
                CalendarEvent(
                    dt_util.as_local(start),
                    dt_util.as_local(start + _LENGTH),
                    summary=entry["name"] or entry["function"],
                    description=entry.get("text")
                    if entry["function"] in FUNCTIONS
                    else entry["function"],
                    uid=f"{entry['id']} {start.isoformat()}",
                )
            )
        return events

    async def _waking(self, since: datetime, until: datetime, limit: int) -> list[Json]:
        """The durable runs whose delays end first."""
        ends = sorted(
            (end, job_id)
            for job_id, reasons in (await self._kernel.hosted.waiting()).items()
            for it in reasons
            if it["kind"] == "delay" and it["until"]
            if since <= (end := datetime.fromisoformat(it["until"])) < until
        )
        entries = []
        for job_id in dict.fromkeys(job_id for _, job_id in ends[:limit]):
            with suppress(NotFound):
                progress = await progress_of(self.hass, self._kernel, job_id)
                entries += [
                    {
                        "at": it["at"],
                        "id": job_id,
                        "name": progress.job["label"],
                        "function": progress.job["function"],
                        "text": capitalized(it["text"]),
                    }
                    for it in progress.outlook()
                    if it.get("at") and since <= datetime.fromisoformat(it["at"]) < until
                ]
        return entries
