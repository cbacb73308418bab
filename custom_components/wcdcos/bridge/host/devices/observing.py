"""Shows states and events to apps, as far as their grants go."""

import asyncio
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from datetime import timedelta
from typing import Any

from homeassistant.const import EVENT_CALL_SERVICE, EVENT_STATE_CHANGED, EVENT_STATE_REPORTED
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_change_event

from ....kernel import TOKEN_PREFIX, HostCall, Identity, require_action
from ....user.wcdcos.errors import Error, Invalid
from ....user.wcdcos.values import ALWAYS_JSON, Json
from ...actions.fields import plain
from . import targets


def as_json(value: Any) -> Json:
    """Anything from Home Assistant as JSON. States and events become their dictionaries."""
    if type(value) in ALWAYS_JSON:
        return value
    value = value.as_dict() if hasattr(value, "as_dict") else value
    value = asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
    match value:
        case Mapping():
            return {str(as_json(key)): as_json(item) for key, item in value.items()}
        case list() | tuple() | set() | frozenset():
            return [as_json(item) for item in value]
        case float() if not math.isfinite(value):
            return None
        case int() if abs(value) >= 2**63:
            return str(value)
        case None | int() | float() | timedelta():
            return plain(value)
    simple = plain(value)
    return simple if isinstance(simple, str | int | float) else str(simple)


async def serve_state(hass: HomeAssistant, call: HostCall) -> Json:
    state = hass.states.get(call.arguments["entity_id"])
    if state is None:
        return None
    shown = "entity_id", "state", "attributes", "last_changed"
    return {name: as_json(getattr(state, name)) for name in shown}


async def serve_wait_for_event(hass: HomeAssistant, call: HostCall) -> Json:
    event_type, wanted = call.arguments["event_type"], call.arguments["data"]
    if event_type == EVENT_STATE_REPORTED:
        raise Invalid(f'"{event_type}" is too frequent to wait for. Use "{EVENT_STATE_CHANGED}".')
    if event_type == EVENT_STATE_CHANGED and isinstance(wanted.get("entity_id"), str):
        call.who.require("states", wanted["entity_id"])
    found: asyncio.Future[Json] = hass.loop.create_future()

    @callback
    def hear(event: Event[Any]) -> None:
        if found.done() or not _holds(event.data, wanted):
            return
        if may_hear(hass, call.who, event):
            found.set_result(as_json(event.data))

    stop = hass.bus.async_listen(event_type, hear)
    try:
        return await found
    finally:
        stop()


def _holds(data: Any, wanted: Json) -> bool:
    if not isinstance(wanted, dict):
        return bool(as_json(data) == wanted)
    data = data.as_dict() if hasattr(data, "as_dict") else data
    return isinstance(data, Mapping) and all(
        key in data and _holds(data[key], value) for key, value in wanted.items()
    )


def may_hear(hass: HomeAssistant, who: Identity, event: Event[Any]) -> bool:
    """A grant of events shows nothing that `states` or `actions` would refuse, and no token."""
    data = event.data
    if event.event_type == EVENT_STATE_CHANGED:
        return who.may("states", data["entity_id"])
    try:
        who.require("events", str(event.event_type))
        if event.event_type == EVENT_CALL_SERVICE:
            action, given = f"{data['domain']}.{data['service']}", data["service_data"]
            require_action(who, action)
            found = targets.resolve(hass, action, given)
            targets.require_targets(hass, who, found, given)
            if found.unknown:
                return False
    except Error:
        return False
    return TOKEN_PREFIX not in json.dumps(as_json(data))


async def serve_wait_for_state(hass: HomeAssistant, call: HostCall) -> Json:
    changed, known = asyncio.Event(), _substance(call.arguments["known"])
    stop = async_track_state_change_event(
        hass, call.arguments["entity_id"], callback(lambda _: changed.set())
    )
    try:
        while _substance(state := await serve_state(hass, call)) == known:
            await changed.wait()
            changed.clear()
    finally:
        stop()
    return state


def _substance(state: Json) -> Json:
    """A restart gives every state a new time, which is no change."""
    return state and (state.get("state"), state.get("attributes"))
