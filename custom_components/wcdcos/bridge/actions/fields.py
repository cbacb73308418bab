"""Validators that turn what people write in Home Assistant into what syscalls take."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from enum import Enum
from typing import Any

import probatio
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.template import Template
from homeassistant.util import dt as dt_util

from ...user.wcdcos.values import Json

# Far past the kernel's own limit on nesting, whose error names it.
_DEEPEST = 100


def duration(value: Any) -> float:
    """Seconds, from a number or any of Home Assistant's forms."""
    try:
        if not isinstance(value, bool):
            period: timedelta = cv.positive_time_period(value)
            return period.total_seconds()
    except probatio.Invalid, OverflowError, ValueError:
        pass
    raise probatio.Invalid(
        f'{value!r:.60} is no duration. Give seconds, "HH:MM:SS" or a mapping such as '
        "{minutes: 5}, and nothing negative"
    )


def moment(value: Any) -> str:
    """ISO text, from a date and time, or from a time of day, which means the next such time."""
    with suppress(probatio.Invalid):
        return date_and_time(value)
    if isinstance(value, str | time) and (clock := dt_util.parse_time(str(value))) is not None:
        return _next(clock).isoformat()
    raise probatio.Invalid(
        f'{value!r:.60} is no time. Give "2030-12-24 18:00", or a time of day in quotes: "18:00"'
    )


def date_and_time(value: Any) -> str:
    """ISO text. A date alone means the start of that day."""
    with suppress(ValueError):
        if isinstance(value, str | date) and (parsed := dt_util.parse_datetime(str(value).strip())):
            return parsed.isoformat()
    raise probatio.Invalid(f'{value!r:.60} is no date and time, such as "2030-12-24 18:00"')


def _next(clock: time) -> datetime:
    now = dt_util.now()
    today = datetime.combine(now.date(), clock, now.tzinfo)
    return today if today.timestamp() > now.timestamp() else today + timedelta(days=1)


def plain(value: Any, depth: int = 0) -> Json:
    """JSON, from templates' results and YAML's dates. The kernel refuses whatever is left."""
    if depth > _DEEPEST:
        return value
    match value:
        case Enum():
            return plain(value.value)
        case str():
            return str(value)
        case Mapping():
            return {_key(key): plain(item, depth + 1) for key, item in value.items()}
        case list() | tuple():
            return [plain(item, depth + 1) for item in value]
        case set() | frozenset():
            return sorted((plain(item, depth + 1) for item in value), key=str)
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case Template():
            return value.template
    return value


def _key(key: Any) -> Any:
    return plain(key) if isinstance(key, str | date) else key


def text(value: Any) -> str:
    """Text, also where a template has turned "12" into a number."""
    return str(cv.string(value))


# Where a field takes any `object`, the kernel checks it.
SCOPE: dict[Any, Any] = {probatio.Optional("scope", default="app:home"): text}
PAGE: dict[Any, Any] = {
    probatio.Optional("limit"): object,
    # A loop over pages starts with an empty variable.
    probatio.Optional("cursor"): lambda cursor: None if cursor == "" else cursor,
}
JOB_OPTIONS: dict[Any, Any] = {
    probatio.Optional("after"): probatio.All(cv.ensure_list, [text]),
    probatio.Optional("delay"): duration,
    probatio.Optional("at"): moment,
    probatio.Optional("key"): text,
    probatio.Optional("if_exists"): probatio.In(["keep", "replace"]),
    probatio.Optional("queue"): text,
    probatio.Optional("priority"): object,
    probatio.Optional("retries"): object,
    probatio.Optional("timeout"): duration,
    probatio.Optional("expires_after"): duration,
    probatio.Optional("detach"): cv.boolean,
    probatio.Optional("label"): text,
}


def job_options(data: Mapping[str, Any]) -> dict[str, Json]:
    """The part of an action's data that `jobs.submit` takes as options."""
    return {name: value for name, value in data.items() if name in JOB_OPTIONS}
