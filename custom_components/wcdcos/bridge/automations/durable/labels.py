"""Which automations and scripts are durable."""

from contextlib import suppress
from typing import Any

import probatio
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import label_registry as lr
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.util.signal_type import SignalType

from ...compat import registry_saves, script_entities

LABEL = "Durable"
VARIABLE = "wcdcos_durable"

SIGNAL_DURABLE: SignalType[str] = SignalType("wcdcos_durable")
"""An entity id that became durable or stopped being so, or is durable and was loaded anew."""

_PREFIXES = tuple(f"{domain}." for domain in script_entities.DOMAINS)


@callback
def label_id(hass: HomeAssistant) -> str:
    """Creates the label if there is none."""
    return _existing(hass) or (
        lr.async_get(hass)
        .async_create(LABEL, icon="mdi:shield-refresh", description="wcdcOS: survives restarts")
        .label_id
    )


def _existing(hass: HomeAssistant) -> str | None:
    registry = lr.async_get(hass)
    # A label keeps its id when it is renamed.
    label = registry.async_get_label_by_name(LABEL) or registry.async_get_label(LABEL.lower())
    return label.label_id if label else None


@callback
def is_durable(hass: HomeAssistant, entity_id: str) -> bool:
    return has_label(hass, entity_id) or has_variable(hass, entity_id)


@callback
def has_label(hass: HomeAssistant, entity_id: str) -> bool:
    entry = er.async_get(hass).async_get(entity_id)
    return entry is not None and _existing(hass) in entry.labels


@callback
def has_variable(hass: HomeAssistant, entity_id: str) -> bool:
    source = script_entities.get(hass, entity_id)
    variables = source and source.config.get("variables")
    with suppress(probatio.Invalid):
        return isinstance(variables, dict) and cv.boolean(variables.get(VARIABLE, False))
    return False


@callback
def follow(hass: HomeAssistant) -> CALLBACK_TYPE:
    """Send `SIGNAL_DURABLE`, at first for all that are durable now."""
    known: dict[str, object] = {}

    def check(entity_id: str) -> None:
        source = script_entities.get(hass, entity_id)
        entity = source.entity if source and is_durable(hass, entity_id) else None
        before = known.pop(entity_id, None)
        if entity is not None:
            known[entity_id] = entity
        if entity is not before:
            async_dispatcher_send(hass, SIGNAL_DURABLE, entity_id)

    @callback
    def check_one(event: Event[Any]) -> None:
        check(event.data["entity_id"])

    @callback
    def entry_changed(event: Event[Any]) -> None:
        entity_id, before = event.data["entity_id"], event.data.get("changes", {}).get("labels")
        if before is not None and (_existing(hass) in before) != has_label(hass, entity_id):
            registry_saves.save_now(hass)
        check(entity_id)

    @callback
    def check_all(event: Event[Any] | None = None) -> None:
        for entity_id in hass.states.async_entity_ids(script_entities.DOMAINS):
            check(entity_id)

    @callback
    def is_ours(data: Any) -> bool:
        return bool(data["entity_id"].startswith(_PREFIXES))

    label_id(hass)
    stops = [
        hass.bus.async_listen(EVENT_STATE_CHANGED, check_one, is_ours),
        hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, entry_changed, is_ours),
        hass.bus.async_listen(lr.EVENT_LABEL_REGISTRY_UPDATED, check_all),
    ]
    check_all()

    @callback
    def stop() -> None:
        for each in stops:
            each()

    return stop
