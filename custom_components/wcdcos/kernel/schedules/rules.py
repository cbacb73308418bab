"""When a schedule is due. Times are seconds since the epoch."""

import itertools
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import astral.sun
from cronsim import CronSim, CronSimError

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json

KINDS = ("cron", "interval", "sun")
SUN_EVENTS = ("dawn", "sunrise", "noon", "sunset", "dusk")

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}

type Rule = dict[str, Json]
"""One of `KINDS`, and with `sun` perhaps an `offset`."""


class Place(NamedTuple):
    time_zone: str
    observer: list[float] | None = None
    """Latitude, longitude and elevation. Without them the sun never rises."""


def rule_of(schedule: dict[str, Json]) -> Rule:
    return {key: schedule[key] for key in (*KINDS, "offset") if key in schedule}


def check_cron(line: str) -> None:
    try:
        next(_cron(line, 0, "UTC"))
    except CronSimError as error:
        raise Invalid(
            f'"{line}" is no cron line: {str(error).lower()}. Its fields are minute, hour, '
            'day of the month, month and day of the week, as in "30 6 * * mon-fri".'
        ) from None
    except StopIteration:
        raise Invalid(f'The cron line "{line}" never comes due.') from None


def times(rule: Rule, place: Place, origin: float, after: float) -> Iterator[float]:
    """The times later than `after`, in order. An interval counts from `origin`."""
    if "cron" in rule:
        found = _cron(rule["cron"], after, place.time_zone)
    elif "sun" in rule:
        found = _sun(rule["sun"], rule.get("offset", 0), after, place.observer)
    else:
        first = max(int((after - origin) // rule["interval"]), 1)
        found = (origin + n * rule["interval"] for n in itertools.count(first))
    for time in found:
        if time > after:
            yield (after := time)


def latest(rule: Rule, place: Place, after: float, until: float, most: int) -> list[float]:
    """The last `most` times of a span, found without walking through years of them."""
    span = 60.0
    while True:
        start = max(after, until - span)
        within = itertools.takewhile(lambda time: time <= until, times(rule, place, after, start))
        found = deque(within, most)
        if start == after or len(found) == most:
            return list(found)
        span *= 4


def done_after_move(rule: Rule, old: Place, new: Place, done: float, now: float) -> float:
    """Up to when a schedule has been dealt with, once the home's zone or location has changed."""
    if "interval" in rule:
        return done
    names_times = "cron" in rule and "*" not in "".join(_fields(rule["cron"])[:-3])
    if names_times and next(times(rule, old, done, done - 1), None) == done:
        # As with daylight saving, a day's run comes once, whichever way the clocks were moved.
        on_the_wall = datetime.fromtimestamp(done, ZoneInfo(old.time_zone))
        return on_the_wall.replace(tzinfo=ZoneInfo(new.time_zone)).timestamp()
    return max(done, now)


def _fields(line: str) -> list[str]:
    return _NICKNAMES.get(line.strip().lower(), line).split()


def _cron(line: str, after: float, time_zone: str) -> Iterator[float]:
    fields = _fields(line)
    start = datetime.fromtimestamp(after - 60, ZoneInfo(time_zone))
    seconds = sorted(CronSim(" ".join(fields), start).seconds)
    # cronsim runs a skipped or repeated hour once only for five fields that begin with no star.
    minute, hour, *days = fields[-5:]
    for moment in CronSim(" ".join([minute.replace("*", "0-59"), hour, *days]), start):
        yield from (moment.timestamp() + second for second in seconds)


def _sun(event: str, offset: float, after: float, observer: list[float] | None) -> Iterator[float]:
    if observer is None:
        return
    day = datetime.fromtimestamp(after - offset, UTC).date() - timedelta(days=2)
    days_without = 0
    while days_without <= 366:
        day += timedelta(days=1)
        days_without += 1
        # Near the poles there are days without the event.
        with suppress(ValueError):
            moment = getattr(astral.sun, event)(astral.Observer(*observer), day)
            days_without = 0
            yield round(moment.timestamp() + offset)
