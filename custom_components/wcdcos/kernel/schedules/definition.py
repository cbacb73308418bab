"""What a schedule says, in app.yaml and in Home Assistant's settings alike."""

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.schema import Mismatch, Schema
from ...user.wcdcos.values import Json
from ..core.times import seconds_of
from . import rules

_TEXT: Schema = {"type": "string", "minLength": 1, "maxLength": 200}
_LEAST_SECONDS = {"interval": 1, "within": 1, "offset": -86_400}

SCHEMA: Schema = {
    "type": "object",
    "properties": {
        "run": _TEXT,
        "name": _TEXT,
        "arguments": {"type": "object"},
        "queue": _TEXT,
        "cron": _TEXT,
        "sun": {"type": "string", "enum": list(rules.SUN_EVENTS)},
        "missed": {"type": "string", "enum": ["once", "skip", "all"]},
        **{duration: {} for duration in _LEAST_SECONDS},
    },
    "required": ["run"],
    "additionalProperties": False,
}


def checked(schedule: dict[str, Json]) -> dict[str, Json]:
    """A schedule that fits `SCHEMA`, with its durations in seconds. Raises `Mismatch`."""
    if sum(kind in schedule for kind in rules.KINDS) != 1:
        raise Mismatch((), 'of a schedule needs exactly one of "cron", "interval" and "sun".')
    if "offset" in schedule and "sun" not in schedule:
        raise Mismatch(("offset",), 'goes with "sun" only.')
    result = dict(schedule)
    for key, value in schedule.items():
        try:
            if key == "cron":
                rules.check_cron(value)
            elif key in _LEAST_SECONDS:
                result[key] = seconds_of(value, _LEAST_SECONDS[key])
        except Invalid as error:
            raise Mismatch((key,), f"is wrong. {error.message}") from None
    return result
