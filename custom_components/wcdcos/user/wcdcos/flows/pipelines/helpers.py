"""Home Assistant's everyday template functions, for a worker that has no Home Assistant."""

import json
import math
import re
import statistics
import unicodedata
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from datetime import UTC, datetime, time, timedelta
from typing import Any

from ...home import State

CLOCK = ""
DICE = "dice"
"""The keys of the time and of a seeded `Random` among the facts. The others are entity ids."""

facts: ContextVar[Mapping[str, Any]] = ContextVar("facts")

_NO_DEFAULT: Any = object()
_TRUE = ("1", "true", "yes", "on", "enable")
FALSE_WORDS = ("0", "false", "no", "off", "disable")


class MissingFact(BaseException):
    """Stops a template, so that its renderer can ask `ctx` and begin again."""

    def __init__(self, key: str) -> None:
        self.key = key


def _fact(key: str) -> Any:
    if key not in facts.get():
        raise MissingFact(key)
    return facts.get()[key]


def _state(entity_id: str) -> State | None:
    if "." not in entity_id:
        raise ValueError(f"{entity_id!r} is not an entity id")
    state: State | None = _fact(entity_id.lower())
    return state


def states(entity_id: str) -> str:
    state = _state(entity_id)
    return "unknown" if state is None else state.state


def is_state(entity_id: str, wanted: str | list[str]) -> bool:
    state = _state(entity_id)
    return state is not None and state in (wanted if isinstance(wanted, list) else [wanted])


def state_attr(entity_id: str, name: str) -> Any:
    state = _state(entity_id)
    return None if state is None else state.attributes.get(name)


def is_state_attr(entity_id: str, name: str, value: Any) -> bool:
    return value is not None and bool(state_attr(entity_id, name) == value)


def has_value(entity_id: str) -> bool:
    return states(entity_id) not in ("unknown", "unavailable")


def now() -> datetime:
    moment: datetime = _fact(CLOCK)
    return moment


def today_at(clock: str = "00:00") -> datetime:
    hour, *rest = clock.split(":")
    return datetime.combine(
        now(), time.fromisoformat(":".join([hour.zfill(2), *rest])), now().tzinfo
    )


def as_local(moment: datetime) -> datetime:
    zone = now().tzinfo
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def _datetime(value: Any) -> datetime:
    if isinstance(value, datetime):
        return value
    if is_number(value):
        return datetime.fromtimestamp(float(value), UTC)
    return datetime.fromisoformat(str(value))


def _timestamp(value: Any) -> float:
    moment = _datetime(value)
    return (moment if moment.tzinfo else as_local(moment)).timestamp()


def _bool(value: Any) -> bool:
    if isinstance(value, int | float):
        return bool(value)
    word = str(value).strip().lower()
    if word not in _TRUE + FALSE_WORDS:
        raise ValueError
    return word in _TRUE


def _or_default(name: str, convert: Callable[[Any], Any]) -> Callable[..., Any]:
    """As in Home Assistant, a value that does not convert is an error unless there is a default."""

    def converted(value: Any, default: Any = _NO_DEFAULT) -> Any:
        try:
            return convert(value)
        except ValueError, TypeError, OverflowError:
            if default is _NO_DEFAULT:
                raise ValueError(f"{name} cannot take {value!r}, and has no default") from None
            return default

    return converted


def _int(value: Any) -> int:
    return int(value) if isinstance(value, int) or str(value).isdigit() else int(float(value))


def rounded(
    value: Any, precision: int = 0, method: str = "common", default: Any = _NO_DEFAULT
) -> Any:
    def convert(value: Any) -> float:
        number, scale = float(value), 10**precision
        if method == "half":
            return round(number * 2) / 2
        if method in ("ceil", "floor"):
            number = (math.ceil if method == "ceil" else math.floor)(number * scale) / scale
        return round(number, precision) if precision else round(number)

    return _or_default("round", convert)(value, default)


def is_number(value: Any) -> bool:
    return math.isfinite(_or_default("is_number", float)(value, math.nan))


def average(*values: Any, default: Any = _NO_DEFAULT) -> Any:
    if len(values) == 2 and not is_number(values[0]):
        return average(values[0], default=values[1])
    numbers = list(values[0]) if len(values) == 1 else values
    return _or_default("average", statistics.fmean)(numbers, default)


def strptime(text: str, form: str, default: Any = _NO_DEFAULT) -> Any:
    return _or_default("strptime", lambda it: datetime.strptime(it, form))(text, default)


def timestamp_custom(value: Any, form: str = "%Y-%m-%d %H:%M:%S", local: bool = True) -> str:
    moment = datetime.fromtimestamp(float(value), UTC)
    return (as_local(moment) if local else moment).strftime(form)


def iif(value: Any, if_true: Any = True, if_false: Any = False, if_none: Any = _NO_DEFAULT) -> Any:
    if value is None and if_none is not _NO_DEFAULT:
        return if_none
    return if_true if value else if_false


def to_json(
    value: Any, ensure_ascii: bool = False, pretty_print: bool = False, sort_keys: bool = False
) -> str:
    indent = 2 if pretty_print else None
    return json.dumps(value, ensure_ascii=ensure_ascii, indent=indent, sort_keys=sort_keys)


def slugify(text: str, separator: str = "_") -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    bare = "".join(it for it in letters if not unicodedata.combining(it))
    return separator.join(re.findall(r"[^\W_]+", bare))


def _regex(find: str, ignorecase: bool) -> re.Pattern[str]:
    return re.compile(find, re.IGNORECASE if ignorecase else 0)


def regex_match(value: Any, find: str, ignorecase: bool = False) -> bool:
    return bool(_regex(find, ignorecase).match(str(value)))


def regex_search(value: Any, find: str, ignorecase: bool = False) -> bool:
    return bool(_regex(find, ignorecase).search(str(value)))


def regex_replace(value: Any, find: str, replace: str = "", ignorecase: bool = False) -> str:
    return _regex(find, ignorecase).sub(replace, str(value))


def regex_findall(value: Any, find: str, ignorecase: bool = False) -> list[Any]:
    return _regex(find, ignorecase).findall(str(value))


def random(values: Any) -> Any:
    return _fact(DICE).choice(list(values))


def contains(values: Any, value: Any) -> bool:
    return value in values


def _named(*functions: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    return {function.__name__: function for function in functions}


STATE_READERS = _named(states, is_state, state_attr, is_state_attr, has_value)
_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "int": _int,
    "bool": _bool,
    "as_datetime": _datetime,
    "as_timestamp": _timestamp,
    "from_json": json.loads,
}
_EITHER = (
    STATE_READERS
    | _named(today_at, as_local, is_number, average, iif, slugify)
    | {name: _or_default(name, convert) for name, convert in _CONVERTERS.items()}
    | {"round": rounded}
)
FUNCTIONS = _EITHER | _named(now, strptime, timedelta, min, max, zip)
FUNCTIONS["utcnow"] = lambda: now().astimezone(UTC)
FILTERS = _EITHER | _named(timestamp_custom, to_json, contains, random)
FILTERS |= _named(regex_match, regex_search, regex_replace, regex_findall)
TESTS = _named(is_state, is_state_attr, has_value, is_number, contains)
TESTS |= {"match": regex_match, "search": regex_search}
