"""A sensor that shows a document, one of its fields, or how many documents fit a query."""

from dataclasses import dataclass
from typing import Any

from homeassistant.components.sensor import SensorEntity
from homeassistant.const import MATCH_ALL, MAX_LENGTH_STATE_STATE

from ...kernel import SYSTEM, Event, Kernel
from ...user.wcdcos.values import Json
from ..setup.runtime import WcdcosEntry
from .base import KernelEntity


@dataclass(frozen=True)
class Source:
    name: str
    scope: str
    collection: str
    where: dict[str, Json] | None = None
    document: str | None = None
    field: str | None = None
    unit: str | None = None
    icon: str | None = None

    async def read(self, kernel: Kernel) -> Json:
        place: dict[str, Any] = {"scope": self.scope, "collection": self.collection}
        if self.document is None:
            return await kernel.call(SYSTEM, "documents.count", **place, where=self.where)
        value = (await kernel.call(SYSTEM, "documents.get", **place, id=self.document))["document"]
        for part in self.field.split(".") if self.field else ():
            value = value.get(part) if isinstance(value, dict) else None
        return value


class DataSensor(KernelEntity, SensorEntity):
    _least_seconds = 1
    _unrecorded_attributes = frozenset({MATCH_ALL})

    def __init__(self, entry: WcdcosEntry, unique_id: str, source: Source, of_app: bool) -> None:
        super().__init__(entry, unique_id, on_device=of_app)
        # By enabling an app's sensor, an administrator publishes what its document says.
        self._attr_entity_registry_enabled_default = not of_app or source.document is None
        self.source = source
        self._attr_name = source.name
        self._attr_icon = source.icon

    def concerns(self, event: Event) -> bool:
        if event.kind != "document":
            return event.kind == "apps"
        source, change = self.source, event.data
        in_collection = (change["scope"], change["collection"]) == (source.scope, source.collection)
        return in_collection and source.document in (None, change["id"])

    async def async_update(self) -> None:
        value = await self.source.read(self._kernel)
        self._attr_native_value = state = _state_of(value)
        # Home Assistant refuses a state that has a unit and is no number.
        has_unit = state is None or _is_number(state)
        self._attr_native_unit_of_measurement = self.source.unit if has_unit else None
        self._attr_extra_state_attributes = {} if self.source.document is None else {"value": value}


def _state_of(value: Json) -> str | float | None:
    """A state is short text, so the attribute `value` holds the whole, with its types."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict | list):
        return len(value)
    return value[:MAX_LENGTH_STATE_STATE] if isinstance(value, str) else value


def _is_number(state: str | float) -> bool:
    try:
        return abs(float(state)) < float("inf")
    except ValueError:
        return False
