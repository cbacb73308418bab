"""Sensors that show a document, one of its fields, or how many documents fit a query."""

import math
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from homeassistant.components.binary_sensor import BinarySensorDeviceClass, BinarySensorEntity
from homeassistant.components.sensor import SensorEntity
from homeassistant.components.sensor.const import SensorDeviceClass, SensorStateClass
from homeassistant.const import MATCH_ALL, MAX_LENGTH_STATE_STATE
from homeassistant.util import dt as dt_util
from homeassistant.util.enum import try_parse_enum

from ...kernel import SYSTEM, Kernel, field_of
from ...user.wcdcos.values import Json
from ..setup.runtime import WcdcosEntry
from .base import DeclaredEntity, Spec

_MOMENTS = ("date", "timestamp", "uptime")
_FLAGS = {"on": True, "true": True, "off": False, "false": False}


async def read(kernel: Kernel, spec: Spec) -> Json:
    options = spec.options
    place: dict[str, Any] = {"scope": spec.scope, "collection": options["collection"]}
    if "document" not in options:
        return await kernel.call(SYSTEM, "documents.count", **place, where=options.get("where"))
    found = await kernel.call(SYSTEM, "documents.get", **place, id=options["document"])
    value = found["document"]
    if "field" in options:
        value = field_of(value or {}, options["field"])
    return options.get("default") if value is None else value


class DataSensor(DeclaredEntity, SensorEntity):
    _unrecorded_attributes = frozenset({MATCH_ALL})

    def __init__(self, entry: WcdcosEntry, spec: Spec) -> None:
        super().__init__(entry, spec)
        # By enabling an app's sensor, an administrator publishes what its documents say.
        is_count = not spec.options.keys() & {"document", "sum"}
        self._attr_entity_registry_enabled_default = spec.app is None or is_count
        self._attr_device_class = self._class_from(SensorDeviceClass)
        self._attr_state_class = try_parse_enum(SensorStateClass, spec.options.get("state_class"))

    async def async_update(self) -> None:
        value = await read(self._kernel, self.spec)
        self._attr_extra_state_attributes = {"value": value} if "document" in self._options else {}
        state, unit, kind = _state_of(value), self._options.get("unit"), self._attr_device_class
        # Home Assistant refuses a state that does not suit its class or unit.
        if kind in _MOMENTS:
            moment = moment_of(value)
            if isinstance(moment, datetime):
                moment = moment.date() if kind == "date" else moment
            elif moment and kind != "date":
                moment = dt_util.start_of_local_day(moment)
            self._attr_native_value = moment
        elif self._attr_state_class or kind not in (None, "enum"):
            self._attr_native_value = state if number_of(state) is not None else None
            self._attr_native_unit_of_measurement = unit
        else:
            has_unit = kind is None and (state is None or number_of(state) is not None)
            self._attr_native_value = state
            self._attr_native_unit_of_measurement = unit if has_unit else None


class DataBinarySensor(DeclaredEntity, BinarySensorEntity):
    def __init__(self, entry: WcdcosEntry, spec: Spec) -> None:
        super().__init__(entry, spec)
        self._attr_device_class = self._class_from(BinarySensorDeviceClass)

    async def async_update(self) -> None:
        self._attr_is_on = flag_of(await read(self._kernel, self.spec))


def _state_of(value: Json) -> str | float | None:
    """A state is short text, so the attribute `value` holds the whole, with its types."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict | list):
        return len(value)
    return value[:MAX_LENGTH_STATE_STATE] if isinstance(value, str) else value


def flag_of(value: Json) -> bool | None:
    if isinstance(value, str):
        return _FLAGS.get(value.lower())
    return None if value is None else bool(value)


def number_of(value: Json) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and math.isfinite(number := float(value)):
            return number
    return None


def moment_of(value: Json) -> date | datetime | None:
    """A time without a zone is the home's."""
    with suppress(TypeError, ValueError, OverflowError):
        return dt_util.parse_date(value) or dt_util.as_local(datetime.fromisoformat(value))
    return None
