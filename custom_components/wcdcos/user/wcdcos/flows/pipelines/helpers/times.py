"""Template functions of dates and times."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from ....durations import read_duration
from ....errors import Invalid
from .facts import fact
from .values import NO_DEFAULT, Table, attempt, is_number, named, with_default

_DAY = 86_400
_UNITS = {
    "year": 365 * _DAY,
    "month": 30 * _DAY,
    "day": _DAY,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}
_ISO_DURATION = re.compile(
    r"[-+]?P(?:(?P<days>{0})D)?"
    r"(?:T(?:(?P<hours>{0})H)?(?:(?P<minutes>{0})M)?(?:(?P<seconds>{0})S)?)?".format(
        r"\d+(?:\.\d+)?"
    )
)


def now() -> datetime:
    moment: datetime = fact("now", lambda ctx: ctx.now())
    return moment


def utcnow() -> datetime:
    return now().astimezone(UTC)


def today_at(clock: str = "") -> datetime:
    hour, *rest = (clock or "0").split(":")
    return datetime.combine(
        now(), time.fromisoformat(":".join([hour.zfill(2), *rest])), now().tzinfo
    )


def as_local(moment: datetime) -> datetime:
    zone = now().tzinfo
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def _aware(moment: datetime) -> datetime:
    return moment if moment.tzinfo else as_local(moment)


def _from_timestamp(value: Any) -> datetime:
    return datetime.fromtimestamp(float(value), UTC)


def _datetime(value: Any) -> datetime:
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    return _from_timestamp(value) if is_number(value) else datetime.fromisoformat(str(value))


def as_datetime(value: Any, default: Any = NO_DEFAULT) -> Any:
    lenient = default is NO_DEFAULT and isinstance(value, str)
    return attempt("as_datetime", value, None if lenient else default, _datetime)


def as_timedelta(value: str) -> timedelta | None:
    """Seconds, MM:SS or HH:MM:SS, with or without days before them, or ISO 8601."""
    if iso := _ISO_DURATION.fullmatch(value.replace(",", ".")):
        parts = {unit: float(amount) for unit, amount in iso.groupdict("0").items()}
        return timedelta(**parts) * (-1 if value.startswith("-") else 1)
    *days, clock = value.replace("days", "").replace("day", "").replace(",", "").split() or [""]
    try:
        seconds = read_duration(f"0:{clock}" if clock.count(":") == 1 else clock)
        return timedelta(days=int("".join(days) or 0), seconds=seconds)
    except Invalid, ValueError:
        return None


def strptime(string: str, fmt: str, default: Any = NO_DEFAULT) -> Any:
    return attempt("strptime", string, default, lambda it: datetime.strptime(it, fmt))


def timestamp_custom(
    value: Any,
    date_format: str = "%Y-%m-%d %H:%M:%S",
    local: bool = True,
    default: Any = NO_DEFAULT,
) -> Any:
    def convert(value: Any) -> str:
        moment = _from_timestamp(value)
        return (as_local(moment) if local else moment).strftime(date_format)

    return attempt("timestamp_custom", value, default, convert)


def _in_words(seconds: int, precision: int) -> str:
    def parts(left: int) -> list[tuple[int, str]]:
        found = []
        for unit, length in _UNITS.items():
            count, left = divmod(left, length)
            found += [(count, unit)] if count else []
        return found

    if 0 < precision <= len(exact := parts(seconds)):
        above = sum(count * _UNITS[unit] for count, unit in exact[: precision - 1])
        last = _UNITS[exact[precision - 1][1]]
        seconds = above + round((seconds - above) / last) * last
    shown = parts(seconds)[: precision or None] or [(0, "second")]
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in shown)


def time_since(value: Any, precision: int = 1) -> Any:
    if not isinstance(value, datetime) or _aware(value) > now():
        return value
    return _in_words(round(now().timestamp() - _aware(value).timestamp()), precision)


def time_until(value: Any, precision: int = 1) -> Any:
    if not isinstance(value, datetime) or _aware(value) < now():
        return value
    return _in_words(round(_aware(value).timestamp() - now().timestamp()), precision)


_EITHER: Table = {
    **named(today_at, as_local, as_datetime, as_timedelta, time_since, time_until),
    **with_default(as_timestamp=lambda it: _aware(_datetime(it)).timestamp()),
    "relative_time": time_since,
}
FUNCTIONS = _EITHER | named(now, utcnow, strptime, timedelta)
FILTERS = _EITHER | named(timestamp_custom)
FILTERS |= with_default(
    timestamp_local=lambda it: as_local(_from_timestamp(it)).isoformat(),
    timestamp_utc=lambda it: _from_timestamp(it).isoformat(),
)
TESTS: Table = {
    "datetime": lambda value: isinstance(value, datetime),
    "timedelta": lambda value: isinstance(value, timedelta),
}
