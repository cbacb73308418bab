"""The clusters that an administrator has paired, on which steps may run."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import probatio
from homeassistant.config_entries import ConfigSubentryFlow, SubentryFlowResult
from homeassistant.const import CONF_CODE
from homeassistant.core import HomeAssistant
from homeassistant.helpers.selector import TextSelector, TextSelectorConfig

from ...kernel import Pairing, ProcessLauncher
from ...user.wcdcos.errors import Invalid
from .runtime import DOMAIN, WcdcosEntry

SUBENTRY = "cluster"


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    launcher = ProcessLauncher(
        Path(hass.config.config_dir),
        Path(hass.config.cache_path(DOMAIN, "cluster")),
        entry="wcdcos.cluster.client",
    )

    async def hand_over(*_: object) -> None:
        await entry.runtime_data.kernel.nodes.pair(launcher, _paired(entry))

    entry.async_on_unload(entry.add_update_listener(hand_over))
    await hand_over()


def _paired(entry: WcdcosEntry) -> dict[str, tuple[str, Pairing]]:
    return {
        id: (subentry.title, Pairing.read(subentry.data[CONF_CODE]))
        for id, subentry in entry.subentries.items()
        if subentry.subentry_type == SUBENTRY
    }


class ClusterFlow(ConfigSubentryFlow):
    """It does not try the code, as the machine may be asleep. The panel shows how that goes."""

    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> SubentryFlowResult:
        return self._step("user", user_input)

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> SubentryFlowResult:
        return self._step("reconfigure", user_input)

    def _step(self, step_id: str, given: dict[str, Any] | None) -> SubentryFlowResult:
        cause = None
        if given is not None:
            try:
                return self._save(Pairing.read(given[CONF_CODE]), is_new=step_id == "user")
            except Invalid as error:
                cause = error.message
        field = TextSelector(TextSelectorConfig(multiline=True))
        return self.async_show_form(
            step_id=step_id,
            data_schema=probatio.Schema({probatio.Required(CONF_CODE): field}),
            errors={"base": "invalid"} if cause else None,
            description_placeholders={"cause": cause or ""},
        )

    def _save(self, pairing: Pairing, is_new: bool) -> SubentryFlowResult:
        entry, data = self._get_entry(), {CONF_CODE: pairing.code}
        own = None if is_new else self._get_reconfigure_subentry()
        others = [it for id, (_, it) in _paired(entry).items() if not own or id != own.subentry_id]
        if pairing in others:
            return self.async_abort(reason="already_configured")
        title = urlsplit(pairing.address).netloc
        if own is None:
            return self.async_create_entry(title=title, data=data)
        was_named = own.title != urlsplit(_paired(entry)[own.subentry_id][1].address).netloc
        return self.async_update_and_abort(
            entry, own, title=own.title if was_named else title, data=data
        )
