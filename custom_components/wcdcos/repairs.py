"""The Repairs that an administrator can fix in place."""

from collections.abc import Callable
from typing import Any

import probatio
from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.core import HomeAssistant
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.selector import selector

from .bridge.installs.repairs import Deleted, Widened
from .bridge.repairs.issues import as_code, form_placeholders, show_issues
from .bridge.setup import unsandboxed
from .bridge.setup.connections import ConnectionFix
from .bridge.setup.runtime import DOMAIN, WcdcosEntry
from .bridge.setup.settings import SETTINGS, missing_secrets, secrets_file
from .bridge.setup.settings.form import PASSWORD, with_secrets
from .kernel import SYSTEM
from .user.wcdcos.errors import Error


class _AppFix(RepairsFlow):
    """One form about one subject, which is mostly an app."""

    def __init__(self, entry: WcdcosEntry, app: str) -> None:
        self._entry = entry
        self._app = app

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        return await self.async_step_confirm()

    async def async_step_confirm(
        self, user_input: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        issue = ir.async_get(self.hass).async_get_issue(DOMAIN, self.issue_id)
        if issue is None:
            return self.async_create_entry(data={})
        if user_input is None:
            return self.async_show_form(
                step_id="confirm",
                data_schema=probatio.Schema(await self._fields()),
                description_placeholders=form_placeholders(self.hass, issue),
            )
        try:
            await self._fix(user_input)
        except Error as error:
            cause = {"cause": as_code(error.message)}
            return self.async_abort(reason="failed", description_placeholders=cause)
        # Finishing deletes the Repair, which by now may tell of the app's next problem.
        if ir.async_get(self.hass).async_get_issue(DOMAIN, self.issue_id):
            return self.async_abort(reason="remains")
        return self.async_create_entry(data={})

    async def _fields(self) -> dict[Any, Any]:
        return {}

    async def _fix(self, answers: dict[str, Any]) -> None:
        """By default, the form only shows the cause."""


class _Resume(_AppFix):
    async def _fix(self, answers: dict[str, Any]) -> None:
        await self._entry.runtime_data.kernel.reload([self._app])


class _RunUnsandboxed(_Resume):
    async def _fix(self, answers: dict[str, Any]) -> None:
        unsandboxed.accept(self.hass, self._entry, self._app)
        await super()._fix(answers)


class _SetSecrets(RepairsFlow):
    """Asks for one secret at a time, since a Repair labels only the fields that are translated."""

    def __init__(self, entry: WcdcosEntry, app: str) -> None:
        self._entry = entry
        self._app = app
        self._secret = ""

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        missing = (await missing_secrets(self._entry.runtime_data.kernel)).get(self._app)
        if not missing:
            return self.async_create_entry(data={})
        self._secret = missing[0]
        return self.async_show_form(
            step_id="secret",
            data_schema=probatio.Schema({probatio.Required("value"): PASSWORD}),
            description_placeholders={
                "app": self._app,
                "secret": self._secret,
                "key": secrets_file.key(self._app, self._secret),
            },
        )

    async def async_step_secret(
        self, user_input: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        if user_input is not None:
            typed = {self._secret: user_input["value"]}
            await self.hass.data[SETTINGS].save(with_secrets(self._entry.options, self._app, typed))
        return await self.async_step_init()


class _DecideOnHeldJobs(_AppFix):
    async def _fields(self) -> dict[Any, Any]:
        options = {"options": ["run", "cancel"], "translation_key": "decision"}
        return {probatio.Required("decision"): selector({"select": options})}

    async def _fix(self, answers: dict[str, Any]) -> None:
        await self._entry.runtime_data.kernel.call(SYSTEM, "held.decide", **answers)
        show_issues(self.hass, "incident", {})


_FIXES: dict[str, Callable[[WcdcosEntry, str], RepairsFlow]] = {
    "app_broken": _Resume,
    "app_deleted": Deleted,
    "app_widened": Widened,
    "change_refused": _Resume,
    "backup_restored": _DecideOnHeldJobs,
    "connection_needs_user": ConnectionFix,
    "database_salvaged": _DecideOnHeldJobs,
    "keeps_crashing": _Resume,
    "missing_secret": _SetSecrets,
    "sandbox_unavailable": _RunUnsandboxed,
    "trigger_loop": _Resume,
}


async def async_create_fix_flow(
    hass: HomeAssistant, issue_id: str, data: dict[str, Any]
) -> RepairsFlow:
    [entry] = hass.config_entries.async_entries(DOMAIN)
    return _FIXES.get(data["key"], _AppFix)(entry, data["subject"])
