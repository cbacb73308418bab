"""The form in which an administrator publishes stored data as a sensor."""

from enum import StrEnum
from typing import Any

import probatio
from homeassistant.components.sensor.const import SensorDeviceClass, SensorStateClass
from homeassistant.helpers.selector import (
    ObjectSelector,
    SelectSelector,
    SelectSelectorConfig,
    SelectSelectorMode,
    TextSelector,
)

from ...kernel import SENSOR_SCHEMA, SYSTEM, sensor_fault
from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.schema import conform
from ..setup.runtime import RUNNING, get_runtime
from ..setup.subentries import OneFormFlow
from .base import Spec
from .data import read


class SensorFlow(OneFormFlow):
    def fields(self) -> dict[Any, Any]:
        runtime = self.hass.data.get(RUNNING)
        scopes = [f"app:{name}" for name in sorted(runtime.kernel.apps if runtime else ["home"])]
        return {
            probatio.Required("scope", default="app:home"): SelectSelector(
                SelectSelectorConfig(options=scopes, mode=SelectSelectorMode.DROPDOWN)
            ),
            probatio.Required("collection"): TextSelector(),
            probatio.Optional("document"): TextSelector(),
            probatio.Optional("field"): TextSelector(),
            probatio.Optional("where"): ObjectSelector(),
            probatio.Optional("unit"): TextSelector(),
            probatio.Optional("device_class"): _one_of(SensorDeviceClass),
            probatio.Optional("state_class"): _one_of(SensorStateClass),
        }

    async def check(self, name: str, data: dict[str, Any]) -> None:
        source = conform(SENSOR_SCHEMA, {"name": name} | _without_scope(data))
        if cause := sensor_fault(SYSTEM, source):
            raise Invalid(cause)
        await read(get_runtime(self.hass).kernel, Spec(None, "sensors", name, data))


def _one_of(classes: type[StrEnum]) -> SelectSelector:
    options = sorted(it.value for it in classes)
    return SelectSelector(SelectSelectorConfig(options=options, mode=SelectSelectorMode.DROPDOWN))


def _without_scope(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key != "scope"}
