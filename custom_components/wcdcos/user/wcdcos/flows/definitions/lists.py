"""The steps that work on a list. A field's name may have dots: `attributes.unit`."""

import bisect
import hashlib
import itertools
import json
import math
from contextlib import suppress
from datetime import datetime, tzinfo
from typing import Any

from ...context import Context
from ...errors import Invalid
from ...schema import suggest
from ...values import Json, dumps
from .vocabulary import Options, listed, seconds_in

_ABSENT: Any = object()
_EMPTY: tuple[Json, ...] = (None, "", [], {})


def _reach(item: Json, field: str) -> Json:
    if not isinstance(item, dict):
        return _ABSENT
    first, dot, rest = field.partition(".")
    return item[field] if field in item else _reach(item.get(first), rest) if dot else _ABSENT


def column(items: list[Json], field: str | None) -> list[Json]:
    """A field of each item, or with no field, the items. A field that none has is a mistake."""
    if field is None:
        return items
    values = [_reach(item, field) for item in items]
    if items and all(it is _ABSENT for it in values):
        hint = suggest(field, items[0] if isinstance(items[0], dict) else ())
        raise Invalid(f'No item has the field "{field}".{hint}', code="unknown_field")
    return [None if it is _ABSENT else it for it in values]


def _number(value: Json) -> float | None:
    with suppress(ValueError, TypeError, OverflowError):
        if not isinstance(value, bool) and math.isfinite(number := float(value)):
            return number
    return None


def _moment(value: Json, zone: tzinfo | None = None) -> float | None:
    with suppress(ValueError, TypeError):
        moment = datetime.fromisoformat(value)
        return moment.replace(tzinfo=moment.tzinfo or zone).timestamp()
    return None


def _text(value: Json) -> str:
    return "" if value is None else value if isinstance(value, str) else dumps(value)


def _comparable(value: Json) -> tuple[int, Any]:
    """Numbers, then times, then other text. States are text, so "9" must come before "10"."""
    for rank, read in enumerate((_number, _moment)):
        if (found := read(value)) is not None:
            return rank, found
    return 2, _text(value).casefold()


def _passes(value: Json, test: str, wanted: Json) -> bool:
    if test.startswith("not_"):
        return not _passes(value, test.removeprefix("not_"), wanted)
    if test == "empty":
        return value in _EMPTY
    if test == "containing":
        if isinstance(value, list):
            return any(_passes(it, "equal", wanted) for it in value)
        return _text(wanted).casefold() in _text(value).casefold()
    mine, theirs = _comparable(value), _comparable(wanted)
    # "unavailable" is neither below nor above 20.
    return (
        mine[0] == theirs[0]
        and {
            "equal": mine == theirs,
            "below": mine < theirs,
            "at_most": mine <= theirs,
            "above": mine > theirs,
            "at_least": mine >= theirs,
        }[test]
    )


def filtered(items: list[Json], given: Options) -> list[Json]:
    test = given.get("is", "equal")
    if "value" not in given and not test.endswith("empty"):
        raise Invalid(f'The test "{test}" needs a "value" to compare with.')
    values = column(items, given.get("field"))
    return list(itertools.compress(items, (_passes(it, test, given.get("value")) for it in values)))


def ordered(items: list[Json], given: Options) -> list[Json]:
    """Items with no value, or with text among numbers, come last in either direction."""
    keys = [(3, "") if it in _EMPTY else _comparable(it) for it in column(items, given.get("by"))]
    places = sorted(range(len(items)), key=keys.__getitem__, reverse=given.get("descending", False))
    places.sort(key=lambda place: keys[place][0])
    return [items[place] for place in places[: given.get("limit")]]


def picked(items: list[Json], given: Options) -> list[Json]:
    fields = listed(given["fields"])
    rows = zip(*(column(items, field) for field in fields), strict=True)
    return [dict(zip(fields, row, strict=True)) for row in rows]


def joined(items: list[Json], given: Options) -> str:
    columns = [column(items, field) for field in listed(given.get("fields") or None)]
    between, separator = given.get("between", " "), given.get("separator", "\n")
    lines = [between.join(filter(None, map(_text, row))) for row in zip(*columns, strict=True)]
    if "group_by" not in given:
        return str(separator.join(lines))
    groups: dict[str, list[str]] = {}
    for heading, line in zip(column(items, given["group_by"]), lines, strict=True):
        groups.setdefault(_text(heading), []).append(line)
    # Those without a heading go first, so that they do not seem to be under another's.
    blocks = (f"{it}:\n" * bool(it) + separator.join(groups[it]) for it in sorted(groups))
    return "\n\n".join(blocks)


PLAIN = {"filter": filtered, "sort": ordered, "pick": picked, "join": joined}


async def only_new(ctx: Context, items: list[Json], given: Options) -> list[Json]:
    ids = column(items, given.get("id"))
    if "id" in given and (gaps := [place for place, it in enumerate(ids) if it in _EMPTY]):
        raise Invalid(f'The item at index {gaps[0]} has no "{given["id"]}".', code="unknown_field")
    texts = (it if isinstance(it, str) else json.dumps(it, sort_keys=True) for it in ids)
    keys = [hashlib.blake2b(it.encode(), digest_size=12).hexdigest() for it in texts]
    request = {"name": given["memory"], "keys": keys} | ({"peek": True} if "peek" in given else {})
    places = await ctx.syscall("seen.take", **request) if keys else []
    return [items[place] for place in places]


def _only_field(item: Json, what: str, fitting: list[str]) -> str:
    if len(fitting) != 1:
        fields = ", ".join(item) if isinstance(item, dict) else "none"
        raise Invalid(
            f'Name the field that holds the {what}, as "{what}". The items have: {fields}.'
        )
    return fitting[0]


async def best_period(ctx: Context, items: list[Json], given: Options) -> dict[str, Json]:
    """The stretch of a forecast with the lowest or highest mean, from now on."""
    now, length = await ctx.now(), seconds_in(given["duration"])
    slots = [slot for part in items for slot in listed(part) if slot]
    if len(slots) < 2 or not length:
        raise Invalid(
            "It takes a duration, and a forecast of two entries or more.", code="no_period"
        )
    first = slots[0] if isinstance(slots[0], dict) else {}
    times = {key: at for key, it in first.items() if (at := _moment(it, now.tzinfo)) is not None}
    numbers = [key for key, it in first.items() if _number(it) is not None]
    time = given.get("time") or _only_field(first, "time", sorted(times, key=times.__getitem__)[:1])
    value = given.get("value") or _only_field(first, "value", numbers)
    prices = {
        at: _number(price)
        for start, price in zip(column(slots, time), column(slots, value), strict=True)
        if (at := _moment(start, now.tzinfo)) is not None
    }
    if len(starts := sorted(prices)) < 2:
        raise Invalid(f'"{time}" must hold dates with times, such as 2026-01-05T07:00.')
    forecast = _Forecast(starts, [prices[it] for it in starts])

    earliest = now.timestamp()
    latest = earliest + seconds_in(given["within"]) - length if "within" in given else math.inf
    # The mean changes direction only where one end of the period meets the edge of an entry.
    candidates = {earliest, latest, *forecast.edges, *(it - length for it in forecast.edges)}
    means = {
        start: mean
        for start in sorted(candidates)
        if earliest <= start <= latest
        and (mean := forecast.mean(start, start + length)) is not None
    }
    if not means:
        raise Invalid("The forecast has no stretch of that length ahead.", code="no_period")
    best = (max if given.get("prefer") == "highest" else min)(means, key=means.__getitem__)
    start, end = (
        datetime.fromtimestamp(it, now.tzinfo).isoformat() for it in (best, best + length)
    )
    return {"start": start, "end": end, "average": means[best]}


class _Forecast:
    """Each value lasts until the next, but no longer than the longest step that recurs."""

    def __init__(self, starts: list[float], values: list[float | None]) -> None:
        gaps = [later - earlier for earlier, later in itertools.pairwise(starts)]
        usual = max((a for a, b in itertools.pairwise(gaps) if a == b), default=min(gaps))
        self.edges: list[float] = [starts[0]]
        self._values: list[float | None] = []
        for start, gap, value in zip(starts, [*gaps, min(gaps[-1], usual)], values, strict=True):
            self.edges += [start + usual, start + gap] if gap > usual else [start + gap]
            self._values += [value, None] if gap > usual else [value]
        spans = zip(self._values, itertools.pairwise(self.edges), strict=True)
        self._sums = [0.0, *itertools.accumulate((it or 0) * (b - a) for it, (a, b) in spans)]
        self._holes = [0, *itertools.accumulate(int(it is None) for it in self._values)]

    def mean(self, start: float, end: float) -> float | None:
        if start < self.edges[0] or end > self.edges[-1]:
            return None
        first, last = (
            bisect.bisect_right(self.edges, start) - 1,
            bisect.bisect_left(self.edges, end),
        )
        if self._holes[last] > self._holes[first]:
            return None
        total = self._sums[last] - self._sums[first]
        total -= (self._values[first] or 0) * (start - self.edges[first])
        total -= (self._values[last - 1] or 0) * (self.edges[last] - end)
        return round(total / (end - start), 9)
