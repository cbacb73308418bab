"""The days of a statement's rows, which are often printed without a year."""

import re
from datetime import date, timedelta
from statistics import median_low

from ...dates import MONTHS, DateOrder, date_readings, fold
from ..conventions import settle_date_order
from ..model import Answers, Statement, StatementError
from .lines import with_year

_FULL_DATE = re.compile(
    r"(?<![\d./-])(?=(\d{1,4}[./-]\d\d?[./-]\d{2,4}|\d{4}年 ?\d\d?月 ?\d\d?日"
    r"|\d\d?(?:st|nd|rd|th|er|\.)?[ -](?:de )?[a-z]{3,}\.?[ -](?:de )?\d{4}"
    r"|\b[a-z]{3,}\.? \d\d?,? \d{4}))"
)
# A date that can be read in that order only.
_PROOFS: dict[DateOrder, str] = {"dmy": "31/01/2000", "mdy": "01/31/2000"}


def days_of(texts: set[str], title: str, answers: Answers, statement: Statement) -> dict[str, str]:
    """Each text's day in ISO form. The dates in the `title` give the years."""
    stated = _stated_dates(fold(title))
    if not stated and any(with_year(text) != text for text in texts):
        raise StatementError("The PDF's dates have no year, and it names no period.")
    within = [order for order in _PROOFS if _lie_within(texts, stated, order)]
    others = stated + [_PROOFS[order] for order in within if len(within) == 1]
    order = settle_date_order(map(with_year, sorted(texts)), others, answers, statement)
    period = _period(stated, order)
    days = {text: _day(text, order, period) for text in texts}
    if unread := sorted(text for text, day in days.items() if not day):
        raise StatementError(f'"{unread[0]}" in the PDF is not a date.')
    return {text: str(day) for text, day in days.items()}


def _stated_dates(title: str) -> list[str]:
    if full := list(filter(date_readings, _FULL_DATE.findall(title))):
        return full
    for name, year in re.findall(r"\b([a-z]{3,})\.? (20\d\d)\b", title):
        if name in MONTHS:
            return [f"{year}-{MONTHS[name]}-28"]
    return []


def _period(stated: list[str], order: DateOrder) -> tuple[date, date] | None:
    days = [day for text in stated if (day := date_readings(text).get(order))]
    # The small print has dates too, such as that of the terms.
    near = [day for day in days if abs(day - days[0]).days <= 366]
    if 2 * len(near) < len(days):
        near = [day for day in days if abs(day - median_low(days)).days <= 366]
    return (min(near), max(near)) if near else None


def _day(text: str, order: DateOrder, period: tuple[date, date] | None) -> date | None:
    if not period or with_year(text) == text:
        return date_readings(text).get(order)
    middle = period[0] + (period[1] - period[0]) / 2
    years = range(middle.year - 1, middle.year + 2)
    days = filter(None, (date_readings(with_year(text, year)).get(order) for year in years))
    # A statement lists what is past.
    return min(days, key=lambda day: ((day - period[1]).days > 31, abs(day - middle)), default=None)


def _lie_within(texts: set[str], stated: list[str], order: DateOrder) -> bool:
    if not (period := _period(stated, order)):
        return False
    first, last = period[0] - timedelta(31), period[1] + timedelta(3)
    return all((day := _day(text, order, period)) and first <= day <= last for text in texts)
