"""The first screen: the automations and scripts that a restart can break, and their switches."""

from typing import Any

import probatio
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import require_admin, websocket_command
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er

from ....user.wcdcos.values import Json
from ...automations.countdowns.automations import wraps
from ...automations.durable import labels
from ...automations.telling import risks
from ...automations.telling.progress import editor_of
from ...compat import script_entities
from ...compat.script_entities import Source


@require_admin
@websocket_command({"type": "wcdcos/automations"})
@callback
def at_risk(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    described = [_describe(hass, source) for source in script_entities.every(hass)]
    listed = [it for it in described if it["reasons"] or it["wraps"] or it["durable"]]
    listed.sort(key=lambda it: (it["only_times"], it["name"].casefold()))
    connection.send_result(msg["id"], {"items": listed, "others": len(described) - len(listed)})


def _describe(hass: HomeAssistant, source: Source) -> dict[str, Json]:
    entity_id, losses = source.entity_id, risks.waits_and_counts(hass, source)
    return {
        "entity_id": entity_id,
        "name": source.name,
        "url": editor_of(entity_id, source.item_id),
        "reasons": losses + risks.times(hass, source),
        "only_times": not losses,
        "wraps": wraps(hass, source) and not source.entity.referenced_blueprint,
        "durable": labels.is_durable(hass, entity_id),
        "by_variable": labels.has_variable(hass, entity_id),
        "takes_labels": er.async_get(hass).async_is_registered(entity_id),
    }


@require_admin
@websocket_command(
    {
        "type": "wcdcos/automations/set",
        probatio.Required("entity_ids"): cv.entities_domain(list(script_entities.DOMAINS)),
        probatio.Required("durable"): bool,
    }
)
@callback
def set_durable(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Add or remove the label. The answer counts those that changed."""
    registry, label, changed = er.async_get(hass), labels.label_id(hass), 0
    for entry in filter(None, map(registry.async_get, msg["entity_ids"])):
        wanted = entry.labels | {label} if msg["durable"] else entry.labels - {label}
        changed += wanted != entry.labels
        registry.async_update_entity(entry.entity_id, labels=wanted)
    connection.send_result(msg["id"], {"changed": changed})
