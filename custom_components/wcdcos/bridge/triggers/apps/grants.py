"""Holds an app's triggers to its grants: when they are attached, and when they fire."""

import copy
from collections.abc import Mapping
from typing import Any, NamedTuple

from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import trigger as trigger_helper
from homeassistant.helpers.template import Template

from ....kernel import TRIGGER_START, Identity
from ....user.wcdcos.errors import PermissionDenied
from ....user.wcdcos.values import Json
from ...host.conditions import checked_condition
from ...host.devices.observing import may_hear
from ...host.reading import entities_read, require_states
from ...setup.runtime import DOMAIN
from . import webhooks

type Config = dict[str, Any]

_OF_TIME = ("time", "time_pattern", "sun", "homeassistant")
_OF_ENTITIES = ("state", "numeric_state", "template", "zone", "calendar")


class Checked(NamedTuple):
    trigger: Config | None
    """None for one on a channel, a collection or files, which the kernel sets off."""
    conditions: Config | None


def kind_of(declared: Json) -> str | None:
    kind: str | None = declared.get("trigger", declared.get("platform"))
    return kind


async def checked_config(hass: HomeAssistant, who: Identity, declared: Json) -> Checked:
    """An entry of `triggers` as Home Assistant takes it, if it is valid and the grants cover it."""
    declared, trigger, conditions = copy.deepcopy(declared), None, None
    if (kind := kind_of(declared)) is not None:
        ours = {*TRIGGER_START, "conditions", *(webhooks.KEYS if kind == "webhook" else ())}
        when = cv.TRIGGER_SCHEMA({key: it for key, it in declared.items() if key not in ours})
        [trigger] = await trigger_helper.async_validate_trigger_config(hass, when)
        _require_grants(hass, who, trigger)
    if written := cv.ensure_list(declared.get("conditions")):
        whole = {"condition": "and", "conditions": written}
        conditions, entities = await checked_condition(hass, whole)
        require_states(who, entities)
        require_for_templates(hass, who, conditions)
    return Checked(trigger, conditions)


def _require_grants(hass: HomeAssistant, who: Identity, config: Config) -> None:
    kind = config["platform"]
    if kind.startswith(f"{DOMAIN}."):
        raise PermissionDenied(f'{kind} is for automations. Apps use "channel" and "collection".')
    # What an area, a device or a label holds is filtered when the trigger fires. Other keys, such
    # as `to` and `event_data`, are only compared.
    read = {key: config.get(key) for key in ("above", "below", "options")}
    read["entity_id"] = trigger_helper.async_extract_entities(config)
    require_states(who, entities_read(hass, read))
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
