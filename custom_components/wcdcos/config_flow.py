"""Set-up, which asks no question."""

from typing import Any

from homeassistant.config_entries import ConfigFlow, ConfigFlowResult, ConfigSubentryFlow
from homeassistant.core import callback

from .bridge.setup.features import SUBENTRY_FLOWS
from .bridge.setup.runtime import DOMAIN, WcdcosEntry
from .bridge.setup.settings.form import SettingsFlow


class WcdcosConfigFlow(ConfigFlow, domain=DOMAIN):
    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        return self.async_create_entry(title="wcdcOS", data={})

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
