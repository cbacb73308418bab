"""The form in which an administrator schedules an export or a script."""

from collections.abc import Mapping
from typing import Any

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.helpers.selector import selector

from ....kernel import SCHEDULE_SCHEMA, SUN_EVENTS, SYSTEM, checked_schedule
from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.schema import conform
from ....user.wcdcos.values import Json
from ...automations.sequences import arguments_for_script
from ..runtime import RUNNING, get_runtime
from ..subentries import OneFormFlow

SUBENTRY_TYPE = "schedule"


def schedule_of(hass: HomeAssistant, name: str, data: Mapping[str, Any]) -> dict[str, Json]:
    """What the kernel stores for a subentry."""
    schedule = {"name": name, **data}
    if script := schedule.pop("script", None):
        arguments = arguments_for_script(hass, script, data.get("arguments"))
        schedule |= {"run": "home.sequence", "arguments": arguments}
    return schedule


class ScheduleFlow(OneFormFlow):
    def fields(self) -> dict[Any, Any]:
        apps = self.hass.data[RUNNING].kernel.apps if RUNNING in self.hass.data else {}
        exports = sorted(f"{app.name}.{export}" for app in apps.values() for export in app.exports)
        optional: dict[str, Any] = {
            "run": {"select": {"options": exports, "mode": "dropdown", "custom_value": True}},
            "script": {"entity": {"domain": "script"}},
            "arguments": {"object": {}},
            "cron": {"text": {}},
            "interval": {"duration": {"enable_day": True}},
            "sun": _choice("sun", *SUN_EVENTS),
            "offset": {"duration": {"allow_negative": True}},
            "missed": _choice("missed", "once", "skip", "all"),
            "within": {"duration": {"enable_day": True}},
        }
        return {probatio.Optional(name): selector(form) for name, form in optional.items()}

    async def check(self, name: str, data: dict[str, Any]) -> None:
        # The form cannot empty a duration once it was touched, only set it to zero.
        for key in ("interval", "offset", "within"):
            if key in data and not any(data[key].values()):
                del data[key]
        if ("run" in data) == ("script" in data):
            raise Invalid("Choose either an export or a script.")
        conform({"type": "object"}, data.get("arguments", {}), ("arguments",))
        schedule = conform(SCHEDULE_SCHEMA, schedule_of(self.hass, name, data))
        checked_schedule(schedule)
        if "run" in data:
            kernel = get_runtime(self.hass).kernel
            described = await kernel.call(SYSTEM, "functions.describe", function=data["run"])
            parameters = described["parameters"]
            required = [it for it in parameters.get("required", []) if it != "trigger"]
            conform(parameters | {"required": required}, schedule.get("arguments", {}))


def _choice(translation_key: str, *options: str) -> dict[str, Any]:
    choice = {"options": list(options), "mode": "dropdown", "translation_key": translation_key}
    return {"select": choice}
