"""Set-up, which asks no question."""

from typing import Any

from homeassistant.config_entries import ConfigFlow, ConfigFlowResult, ConfigSubentryFlow
from homeassistant.core import callback

from .bridge.setup import history
from .bridge.setup.features import SUBENTRY_FLOWS
from .bridge.setup.runtime import DOMAIN, RUNNING, WcdcosEntry
from .bridge.setup.settings.form import SettingsFlow


class WcdcosConfigFlow(ConfigFlow, domain=DOMAIN):
    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        return self.async_create_entry(title="wcdcOS", data={})

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        entry = self._get_reconfigure_entry()
        if user_input is None:
            return self.async_show_form(step_id="reconfigure", data_schema=history.schema(entry))
        done = self.async_update_and_abort(entry, data_updates=user_input)
        if RUNNING in self.hass.data:
            await history.async_setup_entry(self.hass, entry)
        return done

    @staticmethod
    @callback
    def async_get_options_flow(config_entry: WcdcosEntry) -> SettingsFlow:
        return SettingsFlow()

    @classmethod
    @callback
    def async_get_supported_subentry_types(
        cls, config_entry: WcdcosEntry
    ) -> dict[str, type[ConfigSubentryFlow]]:
        return SUBENTRY_FLOWS
