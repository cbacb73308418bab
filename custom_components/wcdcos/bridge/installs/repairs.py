"""The Repairs for an app that an edit has given more rights, and for a deleted app's remains."""

from typing import Any

import probatio
from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from ...kernel import SYSTEM
from ...user.wcdcos.errors import Error
from ...user.wcdcos.values import Json
from ..repairs.issues import Issue, as_code, show_issues
from ..setup.runtime import WcdcosEntry
from .actions import remove

_KEYS = {
    "permissions": "permissions.{name}: {value}",
    "network": "network: true",
    "allow": "{name} may be run or changed by: {value}",
    "assist": "exports.{name}.assist: true",
    "webhook": "{name} is started by a webhook: {value}",
}


@callback
def show(hass: HomeAssistant, installs: dict[str, Json]) -> None:
    issues = {}
    for app, install in installs.items():
        if install["state"] == "deleted" or install["widened"]:
            key = "app_widened" if install["widened"] else "app_deleted"
            issues[app] = Issue(key, {"app": app}, ir.IssueSeverity.WARNING, fixable=True)
    show_issues(hass, "install", issues)


class _Fix(RepairsFlow):
    def __init__(self, entry: WcdcosEntry, app: str) -> None:
        self._kernel, self._app = entry.runtime_data.kernel, app

    async def _install(self) -> Json:
        return (await self._kernel.call(SYSTEM, "installs.list"))[self._app]


class Widened(_Fix):
    _shown: Json = None

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        if not (more := (await self._install())["widened"]):
            return self.async_create_entry(data={})
        self._shown = more
        lines = (
            _KEYS.get(kind, "{name}: {value}").format(name=name, value=value or "true")
            for kind, name, value in more
        )
        listed = "\n".join(f"- {as_code(line)}" for line in lines)
        return self.async_show_form(
            step_id="confirm", description_placeholders={"app": self._app, "more": listed}
        )

    async def async_step_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        """If it has gained yet more while the form was open, the form shows that."""
        if user_input is not None:
            await self._kernel.call(SYSTEM, "installs.acknowledge", app=self._app, seen=self._shown)
        return await self.async_step_init()


class Deleted(_Fix):
    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        return self.async_show_form(
            step_id="confirm",
            data_schema=probatio.Schema({probatio.Optional("delete_data", default=False): bool}),
            description_placeholders={"app": self._app},
        )

    async def async_step_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        if user_input is None:
            return await self.async_step_init()
        try:
            # The folder may have come back while the form was open.
            if (await self._install())["state"] == "deleted":
                await remove(self.hass, SYSTEM, self._app, user_input["delete_data"])
        except Error as error:
            cause = {"cause": as_code(error.message)}
            return self.async_abort(reason="failed", description_placeholders=cause)
        return self.async_create_entry(data={})
