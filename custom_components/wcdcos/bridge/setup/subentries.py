"""A subentry that is added and edited in one form, and titled by its field `name`."""

from abc import abstractmethod
from typing import Any

import probatio
from homeassistant.config_entries import ConfigSubentryFlow, SubentryFlowResult
from homeassistant.const import CONF_NAME
from homeassistant.helpers.selector import TextSelector

from ...user.wcdcos.errors import Error


class OneFormFlow(ConfigSubentryFlow):
    @abstractmethod
    def fields(self) -> dict[Any, Any]: ...

    @abstractmethod
    async def check(self, name: str, data: dict[str, Any]) -> None:
        """Raise the `Error` that says what is wrong."""

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        return await self._step("user", user_input, {})

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        subentry = self._get_reconfigure_subentry()
        stored = {CONF_NAME: subentry.title, **subentry.data}
        return await self._step("reconfigure", user_input, stored)

    async def _step(
        self, step_id: str, given: dict[str, Any] | None, stored: dict[str, Any]
    ) -> SubentryFlowResult:
        cause = None
        if given is not None:
            data = {key: value for key, value in given.items() if value not in ("", None, {})}
            name = data.pop(CONF_NAME, "")
            try:
                await self.check(name, data)
            except Error as error:
                cause = error.message
            else:
                if step_id == "user":
                    return self.async_create_entry(title=name, data=data)
                subentry = self._get_reconfigure_subentry()
                return self.async_update_and_abort(
                    self._get_entry(), subentry, title=name, data=data
                )
        schema = probatio.Schema({probatio.Required(CONF_NAME): TextSelector(), **self.fields()})
        return self.async_show_form(
            step_id=step_id,
            data_schema=self.add_suggested_values_to_schema(schema, given or stored),
            errors={"base": "invalid"} if cause else None,
            description_placeholders={"cause": cause or ""},
        )
