"""Sets up durable runs."""

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.util.hass_dict import HassKey

from ...compat import script_entities
from ...repairs.issues import Issue, show_issues
from ...setup.runtime import WcdcosEntry
from . import labels, questions
from .engine import Engine

ENGINE: HassKey[Engine] = HassKey("wcdcos_durable_engine")


async def async_setup(hass: HomeAssistant) -> None:
    hass.data[ENGINE] = Engine(hass)
    questions.register(hass)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    engine = hass.data[ENGINE]

    @callback
    def note_if_disabled() -> None:
        """During a reload, runs are followed as ever, and stored when it is over."""
        engine.is_enabled = entry.disabled_by is None
        durable = (labels.is_durable(hass, it.entity_id) for it in script_entities.every(hass))
        if entry.disabled_by and any(durable):
            issue = Issue("durable_disabled", {}, ir.IssueSeverity.WARNING)
            show_issues(hass, "durable", {"disabled": issue})

    show_issues(hass, "durable", {})
    entry.async_on_unload(note_if_disabled)
    await engine.open(entry.runtime_data.kernel, entry.async_on_unload)


async def async_remove_entry(hass: HomeAssistant) -> None:
    if ENGINE in hass.data:
        hass.data[ENGINE].is_enabled = False
