"""Date order and decimal mark: one of each for a whole file, from all that it holds."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from ..dates import DateOrder, date_readings
from ..money import DecimalMark, parse_amount, read_amount
from .model import Ambiguous, Answers, BadRow, Statement

_DOTTED = re.compile(r"\s*\d\d?\.\s?\d\d?\.")
_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")


def settle_date_order(
    dates: Iterable[str], others: Iterable[str], answers: Answers, statement: Statement
) -> DateOrder:
    """The order in which all `dates` can be read. `others`, such as value dates, are evidence."""
    readings = {text: found for text in dates if (found := date_readings(text))}
    possible = [order for order in _ORDERS if all(order in found for found in readings.values())]
    if answers.date_order and not possible:
        statement.unshown.add("date_order")
        return answers.date_order
    if not possible:
        odd = [next(t for t, found in readings.items() if o not in found) for o in _ORDERS[:2]]
        raise Ambiguous(
            "date_order",
            f'The dates have no one order of day and month: "{odd[1]}" and "{odd[0]}".',
        )
    for found in map(date_readings, set(others)):
        possible = [order for order in possible if order in found] or possible
    # No country puts the month first in a date with dots.
    if {"dmy", "mdy"} <= set(possible) and all(map(_DOTTED.match, readings)):
        possible.remove("mdy")
    fitting = possible[:]
    # Two-digit years come last unless that would scatter the rows over far more years.
    if "ymd" in possible and not any(re.fullmatch(r"\d{6}", text) for text in readings):
        spans = {order: _span(found[order] for found in readings.values()) for order in possible}
        if len(possible) > 1 and min(spans[o] for o in possible[:-1]) <= 4 * spans["ymd"] + 300:
            possible.remove("ymd")
    if answers.date_order in fitting and any(
        found[answers.date_order] != found[order]
        for found in readings.values()
        for order in possible
    ):
        statement.unshown.add("date_order")
        return answers.date_order
    for text, found in readings.items():
        days = list(dict.fromkeys(found[order] for order in possible))
        if len(days) > 1:
            raise Ambiguous(
                "date_order",
                f'The order of day and month is ambiguous: the date "{text}" can be'
                f" {days[0]} or {days[1]}, and no row settles it.",
            )
    if len(possible) == 1:
        statement.shown["date_order"] = possible[0]
    return possible[0]


def settle_decimal_mark(amounts: Iterable[str], answers: Answers) -> DecimalMark:
    """The mark that the unmistakable amounts use, which then holds for those like 1.234."""
    marks: set[DecimalMark] = set()
    doubtful = None
    for text in dict.fromkeys(amounts):
        if text and (written := read_amount(text)):
            if len(written.values) == 1:
                marks.update(written.values)
            elif len(set(written.values.values())) > 1:
                doubtful = doubtful or text
    if len(marks) == 1:
        return marks.pop()
    if doubtful and not answers.decimal_mark:
        raise Ambiguous(
            "decimal_mark",
            f'The amount "{doubtful}" is ambiguous: its mark can separate thousands or decimals,'
            " and no row settles it.",
        )
    return answers.decimal_mark or "."


def iso_day(text: str, order: DateOrder = "ymd") -> str:
    """The day in ISO form, or `BadRow`."""
    if day := date_readings(text).get(order):
        return day.isoformat()
    raise BadRow(f'"{text[:40]}" is not a date' if text else "it has no date")


def exact_amount(text: str, mark: DecimalMark = ".") -> Decimal:
    """The amount, or `BadRow`."""
    if (amount := parse_amount(text, mark)) is not None:
        return amount
    raise BadRow(f'"{text[:40]}" is not an amount' if text else "it has no amount")


def _span(days: Iterable[date]) -> int:
    ordinals = [day.toordinal() for day in days] or [0]
    return max(ordinals) - min(ordinals)
