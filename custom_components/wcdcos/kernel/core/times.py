"""Points in time as callers write them."""

from datetime import datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from ...user.wcdcos.errors import Invalid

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
