"""The form in which an administrator publishes stored data as a sensor."""

from typing import Any

import probatio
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
from .data import Source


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
        }

    async def check(self, name: str, data: dict[str, Any]) -> None:
        source = conform(SENSOR_SCHEMA, {"name": name} | _without_scope(data))
        if cause := sensor_fault(SYSTEM, source):
            raise Invalid(cause)
        await Source(name, **data).read(get_runtime(self.hass).kernel)


def _without_scope(data: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key != "scope"}
