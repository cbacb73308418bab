"""Holds an app's triggers to its grants: when they are attached, and when they fire."""

import copy
from collections.abc import Mapping
from typing import Any

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import trigger as trigger_helper
from homeassistant.helpers.template import Template

from ....kernel import TRIGGER_START, Identity
from ....user.wcdcos.errors import PermissionDenied
from ....user.wcdcos.values import Json
from ...host.conditions import checked_condition
from ...host.devices.observing import may_hear
from ...setup.runtime import DOMAIN
from . import webhooks

type Config = dict[str, Any]

_OF_TIME = ("time", "time_pattern", "sun", "homeassistant")
_OF_ENTITIES = ("state", "numeric_state", "template", "zone", "calendar")


async def checked_config(hass: HomeAssistant, who: Identity, declared: Json) -> Config:
    """An entry of `triggers` as Home Assistant takes it, if it is valid and the grants cover it."""
    is_webhook = declared.get("trigger", declared.get("platform")) == "webhook"
    ours = {*TRIGGER_START, "conditions", *(webhooks.KEYS if is_webhook else ())}
    when = {key: it for key, it in copy.deepcopy(declared).items() if key not in ours}
    [config] = await trigger_helper.async_validate_trigger_config(hass, cv.TRIGGER_SCHEMA(when))
    _require_grants(hass, who, config)
    await checked_conditions(hass, who, declared)
    return config


async def checked_conditions(hass: HomeAssistant, who: Identity, declared: Json) -> Config | None:
    if not (written := cv.ensure_list(declared.get("conditions"))):
        return None
    config, entities = await checked_condition(hass, {"condition": "and", "conditions": written})
    for entity_id in sorted(entities):
        who.require("states", entity_id)
    require_for_templates(hass, who, config)
    return dict(config)


def _require_grants(hass: HomeAssistant, who: Identity, config: Config) -> None:
    kind = config["platform"]
    if kind.startswith(f"{DOMAIN}."):
        raise PermissionDenied(f'{kind} is for automations. Apps use "channel" and "collection".')
    # What an area, a device or a label holds is filtered when the trigger fires.
    entities = set(trigger_helper.async_extract_entities(config)) - {"sun.sun"}
    entities |= {config[key] for key in ("above", "below") if isinstance(config.get(key), str)}
    for entity_id in sorted(entities):
        who.require("states", entity_id)
    require_for_templates(hass, who, config)
    if "target" in config and not who.grants["states"]:
        raise who.denial("states", f"{kind.partition('.')[0]}.*")
    if kind == "event":
        for event_type in config["event_type"]:
            who.require("events", event_type.template)
    elif kind not in (*_OF_TIME, *_OF_ENTITIES) and not ("target" in config or _on_entity(config)):
        who.require("events", kind)


def _on_entity(config: Config) -> bool:
    return config["platform"] == "device" and bool(trigger_helper.async_extract_entities(config))


def require_for_templates(
    hass: HomeAssistant, who: Identity, config: Any, cause: Any = None
) -> None:
    if isinstance(config, Mapping | list):
        for item in config.values() if isinstance(config, Mapping) else config:
            require_for_templates(hass, who, item, cause)
    elif isinstance(config, Template) and not config.is_static:
        # `state` is what the template of a numeric_state trigger is given.
        variables = {"state": State("sensor.any", "0")} | ({"trigger": cause} if cause else {})
        read = config.async_render_to_info(variables, log_fn=_ignore)
        everything = ["*"] if read.all_states or read.all_states_lifecycle else []
        domains = [f"{domain}.*" for domain in (*read.domains, *read.domains_lifecycle)]
        for name in (*everything, *domains, *read.entities):
            who.require("states", name)


def _ignore(level: int, message: str) -> None:
    """The trigger's own rendering logs the same."""


def may_learn(hass: HomeAssistant, who: Identity, config: Config, cause: Config) -> bool:
    """Checked again when it fires, as an area or a template may reach other entities by then."""
    if config["platform"] == "event":
        return may_hear(hass, who, cause["event"])
    require_for_templates(hass, who, config)
    return not cause.get("entity_id") or who.may("states", cause["entity_id"])
