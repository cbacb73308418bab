"""The lengths of time that a schedule, a queue or a trigger may name."""

from ..user.wcdcos.durations import read_duration
from ..user.wcdcos.errors import Invalid
from ..user.wcdcos.values import Json

LONGEST = 366 * 86_400


def seconds_of(written: Json, least: float = 0) -> float:
    seconds = read_duration(written)
    if not least <= seconds <= LONGEST:
        raise Invalid(f"The duration must lie between {least:,.0f} s and 366 days.")
    return seconds
