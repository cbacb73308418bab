"""Points in time and durations, as callers write them."""

from datetime import UTC, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from ...user.wcdcos.durations import read_duration
from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json

NEVER = float("inf")
LONGEST = 366 * 86_400
"""The longest time that a schedule, a queue or a trigger may name."""

type Moment = Annotated[str, {"format": "date-time"}]


def timestamp_of(moment: str, time_zone: str) -> float:
    """A time without an offset is in Home Assistant's time zone."""
    parsed = datetime.fromisoformat(moment)
    if not 1970 < parsed.year < 3000:
        raise Invalid(f'The year of "{moment}" is out of range.')
    return parsed.replace(tzinfo=parsed.tzinfo or ZoneInfo(time_zone)).timestamp()


def next_hour(moment: float) -> float:
    """Housekeeping waits for a round time, so that it costs few commits and few wake-ups."""
    return (moment // 3600 + 1) * 3600


def next_day(moment: float) -> float:
    return (moment // 86_400 + 1) * 86_400


def iso(timestamp: float | None) -> str | None:
    if timestamp is None:
        return None
    return datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="microseconds")


def seconds_of(written: Json, least: float = 0) -> float:
    seconds = read_duration(written)
    if not least <= seconds <= LONGEST:
        raise Invalid(f"The duration must lie between {least:,.0f} s and 366 days.")
    return seconds
