"""A sensor that adds up a field, over all time or for this day, month or year."""

from collections import Counter, defaultdict
from datetime import date, datetime
from decimal import Decimal

from homeassistant.helpers.event import async_track_time_change
from homeassistant.util import dt as dt_util

from ...kernel import SYSTEM
from ..setup.runtime import WcdcosEntry
from .base import Spec
from .data import DataSensor

# How much of a date names the period.
_LENGTHS = {"day": 10, "month": 7, "year": 4}


def sensor_for(entry: WcdcosEntry, spec: Spec) -> DataSensor:
    return (SumSensor if "sum" in spec.options else DataSensor)(entry, spec)


class SumSensor(DataSensor):
    _least_seconds = 5

    async def async_added_to_hass(self) -> None:
        # Before the first reading, during which the entity may be removed or midnight may pass.
        if "period" in self._options:
            self.async_on_remove(async_track_time_change(self.hass, self._next_day, 0, 0, 0))
        await super().async_added_to_hass()

    async def _next_day(self, now: datetime) -> None:
        await self._refresh()

    async def async_update(self) -> None:
        options = self._options
        length = _LENGTHS.get(options.get("period", ""), 0)
        period = dt_util.now().date().isoformat()[:length]
        dated, unit_field = f"{options.get('date_field')}[:{length}]", options.get("unit_field")
        by = ([dated] if length else []) + ([unit_field] if unit_field else [])
        totals: dict[str | None, Decimal] = defaultdict(Decimal)
        uses: Counter[str | None] = Counter()
        for term in options["sum"]:
            for group in await self._kernel.call(
                SYSTEM,
                "documents.sum",
                scope=self.spec.scope,
                collection=options["collection"],
                field=term.get("add") or term["subtract"],
                where=options.get("where", {}) | term.get("where", {}),
                by=by,
            ):
                unit = group["key"].get(unit_field)
                unit = str(unit) if unit else options.get("unit")
                uses[unit] += group["count"]
                if group["key"].get(dated, "") == period:
                    total = Decimal(group["positive"]) + Decimal(group["negative"])
                    totals[unit] += total if "add" in term else -total
        # Units are never added to each other. Going by all time keeps the state in one of them.
        unit = options.get("unit") or next((it for it, _ in uses.most_common(1)), None)
        self._attr_native_value = totals.get(unit, Decimal(0))
        self._attr_native_unit_of_measurement = unit
        by_unit = {it or "": str(total) for it, total in totals.items()}
        self._attr_extra_state_attributes = {"value": by_unit} if unit_field else {}
        if length and self._attr_state_class == "total":
            first = date.fromisoformat(f"{period}-01-01"[:10])
            self._attr_last_reset = dt_util.start_of_local_day(first)
