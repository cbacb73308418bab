"""Lengths of time as people write them in Home Assistant, and the pause before a retry."""

import re
from datetime import timedelta

from .errors import Invalid
from .values import Json

_CLOCK = re.compile(r"([-+]?)(\d+):(\d+)(?::(\d+(?:\.\d+)?))?")
_UNITS = {"days", "hours", "minutes", "seconds", "milliseconds"}
_LONGEST_BACKOFF = 300


def read_duration(written: Json) -> float:
    """Read seconds, "HH:MM", "HH:MM:SS" or a mapping such as {minutes: 10}."""
    try:
        return _parse(written).total_seconds()
    except TypeError, ValueError, OverflowError:
        raise Invalid(
            f'{str(written)[:60]!r} is no duration. Write seconds, "HH:MM:SS" or {{minutes: 10}}.'
        ) from None


def retry_pause(backoff: float, tries: int) -> float:
    """It doubles with each try up to five minutes, and is never less than `backoff`."""
    return min(backoff * 2.0 ** min(tries, 30), max(backoff, _LONGEST_BACKOFF))


def _parse(written: Json) -> timedelta:
    if isinstance(written, dict) and written and written.keys() <= _UNITS:
        return timedelta(**{unit: float(amount) for unit, amount in written.items()})
    if isinstance(written, str) and (found := _CLOCK.fullmatch(written.strip())):
        sign, hours, minutes, seconds = found.groups("0")
        length = timedelta(hours=int(hours), minutes=int(minutes), seconds=float(seconds))
        return -length if sign == "-" else length
    if isinstance(written, bool):
        raise TypeError
    return timedelta(seconds=float(written))
