"""Adding a connection, changing one, and fixing one from its Repair."""

import json
from collections.abc import Collection
from typing import Any

import probatio
from homeassistant.components.repairs import RepairsFlow, RepairsFlowResult
from homeassistant.config_entries import SOURCE_USER, ConfigSubentryFlow, SubentryFlowResult
from homeassistant.core import HomeAssistant
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.selector import selector
from homeassistant.util.ulid import ulid_now

from ....kernel import Connection
from ...repairs.issues import form_placeholders
from ..runtime import DOMAIN, RUNNING, WcdcosEntry
from .dialogue import Dialogue
from .registry import connection_of, subentries


def _kinds(hass: HomeAssistant) -> dict[str, str]:
    """The name of each kind of connection that can be made now, by `app.kind`."""
    apps = hass.data[RUNNING].kernel.apps if RUNNING in hass.data else {}
    return {
        f"{app}.{kind}": declared["name"]
        for app in sorted(apps)
        for kind, declared in apps[app].manifest["connections"].items()
    }


def _dialogue(
    hass: HomeAssistant, connection: Connection, only: Collection[str] | None = None
) -> Dialogue | None:
    possible = f"{connection.app}.{connection.kind}" in _kinds(hass)
    return Dialogue(hass.data[RUNNING], connection, only) if possible else None


def _form(dialogue: Dialogue, of_repair: dict[str, str] | None = None) -> dict[str, Any]:
    # In a Repair, a field without a translation has no label at all.
    placeholders = dialogue.placeholders(every_field=of_repair is not None)
    return {
        "step_id": "connect",
        "data_schema": dialogue.schema(),
        "errors": {"base": "refused"} if dialogue.failure else None,
        "description_placeholders": (of_repair or {}) | placeholders,
    }


class ConnectionFlow(ConfigSubentryFlow):
    _dialogue: Dialogue | None = None

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        if not (kinds := _kinds(self.hass)):
            return self.async_abort(reason="not_running")
        if user_input is None or user_input["kind"] not in kinds:
            options = [
                {"value": key, "label": f"{key.partition('.')[0]}: {name}"}
                for key, name in kinds.items()
            ]
            choice = selector({"select": {"options": options, "mode": "list"}})
            schema = probatio.Schema({probatio.Required("kind"): choice})
            return self.async_show_form(step_id="user", data_schema=schema)
        app, _, kind = user_input["kind"].partition(".")
        connection = Connection(ulid_now(), app, kind, kinds[user_input["kind"]])
        self._dialogue = _dialogue(self.hass, connection)
        return await self.async_step_connect()

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        self._dialogue = _dialogue(self.hass, connection_of(self._get_reconfigure_subentry()))
        return await self.async_step_connect()

    async def async_step_connect(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        if (dialogue := self._dialogue) is None:
            return self.async_abort(reason="not_running")
        if user_input is None or not await dialogue.answer(user_input):
            return self.async_show_form(**_form(dialogue))
        if self.source == SOURCE_USER:
            return self.async_create_entry(title=dialogue.connection.title, data=dialogue.data)
        return self.async_update_and_abort(
            self._get_entry(),
            self._get_reconfigure_subentry(),
            title=dialogue.connection.title,
            data=dialogue.data,
        )


class ConnectionFix(RepairsFlow):
    _dialogue: Dialogue | None = None

    def __init__(self, entry: WcdcosEntry, connection_id: str) -> None:
        self._entry = entry
        self._id = connection_id

    async def async_step_init(self, user_input: dict[str, Any] | None = None) -> RepairsFlowResult:
        if subentry := subentries(self._entry).get(self._id):
            fields = json.loads(str((self.data or {})["fields"]))
            self._dialogue = _dialogue(self.hass, connection_of(subentry), fields)
        return await self.async_step_connect()

    async def async_step_connect(
        self, user_input: dict[str, Any] | None = None
    ) -> RepairsFlowResult:
        issue = ir.async_get(self.hass).async_get_issue(DOMAIN, self.issue_id)
        if issue is None or self._id not in subentries(self._entry):
            return self.async_create_entry(data={})
        if (dialogue := self._dialogue) is None:
            return self.async_abort(reason="not_running")
        if user_input is None or not await dialogue.answer(user_input):
            return self.async_show_form(**_form(dialogue, form_placeholders(self.hass, issue)))
        if subentry := subentries(self._entry).get(self._id):
            self.hass.config_entries.async_update_subentry(
                self._entry, subentry, data=dialogue.data
            )
        return self.async_create_entry(data={})
