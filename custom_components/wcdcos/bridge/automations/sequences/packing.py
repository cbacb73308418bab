"""Stores a script's values as JSON, so that a template finds them as they were after a restart."""

import math
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from enum import Enum
from typing import Any
from zoneinfo import ZoneInfo

from homeassistant.core import Context, Event, EventOrigin, State

from ....user.wcdcos.errors import LimitExceeded
from ....user.wcdcos.values import ALWAYS_JSON, Json
from ...actions.words import Words
from ...compat import templates
from ...host.devices.observing import as_json

TYPE = "$type"
_DEEPEST = 60


_BUILDERS: dict[str, Callable[..., Any]] = {
    "rendered": templates.as_parsed,
    "dict": lambda *pairs: dict(pairs),
    "tuple": lambda *items: items,
    "set": lambda *items: set(items),
    "float": float,
    "int": int,
    "datetime": datetime.fromisoformat,
    "zoned": lambda text, zone: datetime.fromisoformat(text).astimezone(ZoneInfo(zone)),
    "bytes": bytes.fromhex,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda seconds: timedelta(seconds=seconds),
    "context": Context,
    "state": State,
    "event": lambda kind, data, origin, *rest: Event(kind, data, EventOrigin(origin), *rest),
}


def pack(value: Any, depth: int = 0) -> Json:
    if depth > _DEEPEST:
        raise LimitExceeded(Words("nested_too_deeply"))
    if type(value) in ALWAYS_JSON:
        return value
    if isinstance(value, Enum):
        return pack(value.value)
    if parts := _taken_apart(value):
        return {TYPE: parts[0], "parts": [pack(part, depth + 1) for part in parts[1:]]}
    if isinstance(value, Mapping):
        return {as_json(key): pack(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [pack(item, depth + 1) for item in value]
    return as_json(value)


def unpack(value: Json) -> Any:
    """A new copy, which Home Assistant's schemas may change."""
    if isinstance(value, list):
        return [unpack(item) for item in value]
    if not isinstance(value, dict):
        return value
    if TYPE in value:
        return _BUILDERS[value[TYPE]](*unpack(value["parts"]))
    return {key: unpack(item) for key, item in value.items()}


def pack_variables(variables: Mapping[str, Any]) -> dict[str, Json]:
    return {str(name): pack(value) for name, value in variables.items()}


def _taken_apart(value: Any) -> tuple[Any, ...] | None:
    """The name of its builder and that builder's arguments, if JSON has no form for it."""
    if parsed := templates.parsed_from(value):
        plain, text = parsed
        return ("rendered", plain) if text == str(plain) else ("rendered", plain, text)
    match value:
        case Mapping() if TYPE in value or not all(isinstance(key, str) for key in value):
            return "dict", *map(list, value.items())
        case tuple():
            return "tuple", *value
        case set() | frozenset():
            return "set", *value
        case float() if not math.isfinite(value):
            return "float", str(value)
        case int() if abs(value) >= 2**63:
            return "int", str(value)
        case bytes():
            return "bytes", value.hex()
        case datetime(tzinfo=ZoneInfo(key=str(zone))):
            return "zoned", value.isoformat(), zone
        case datetime():
            return "datetime", value.isoformat()
        case date() | time():
            return "date" if isinstance(value, date) else "time", value.isoformat()
        case timedelta():
            return "timedelta", value.total_seconds()
        case Context():
            return "context", value.user_id, value.parent_id, value.id
        case State():
            times = value.last_changed, value.last_reported, value.last_updated
            return "state", value.entity_id, value.state, value.attributes, *times, value.context
        case Event():
            fired = value.origin, value.time_fired_timestamp, value.context
            return "event", value.event_type, value.data, *fired
    return None
