"""Charges that come back at a steady interval."""

import calendar
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from ..money import format_amount
from .store import Data

LOOK_BACK = timedelta(800)
"""Enough to see a yearly charge three times."""
_MOST_CHANGE = Decimal("0.5")


@dataclass(frozen=True, order=True)
class Charge:
    day: date
    amount: Decimal
    """What was paid, so above zero."""


@dataclass(frozen=True)
class _Interval:
    name: str
    months: int
    days: int
    slack: int
    """How many days early or late a charge may be, as after a weekend."""
    fewest: int

    def after(self, day: date) -> date:
        year, month = divmod(day.year * 12 + day.month - 1 + self.months, 12)
        last = calendar.monthrange(year, month + 1)[1]
        return date(year, month + 1, min(day.day, last)) + timedelta(self.days)

    def fits(self, one: Charge, following: Charge) -> bool:
        return abs((following.day - self.after(one.day)).days) <= self.slack


_INTERVALS = (
    _Interval("week", 0, 7, 1, 4),
    _Interval("two weeks", 0, 14, 2, 4),
    _Interval("month", 1, 0, 4, 3),
    _Interval("quarter", 3, 0, 6, 3),
    _Interval("half year", 6, 0, 8, 3),
    _Interval("year", 12, 0, 10, 2),
)


def recurring(charges: Sequence[Charge], known_until: date, is_bill: bool) -> Iterator[Data]:
    """The series among one shop's charges that had not ended on the last day that is known.

    A bill, as for electricity, may have another amount each time.
    """
    for interval, series in _series(sorted(charges), is_bill):
        last, expected = series[-1], interval.after(series[-1].day)
        if known_until > expected + timedelta(2 * interval.slack):
            continue
        steps = [(old, new) for old, new in pairwise(series) if old.amount != new.amount]
        varies = not _is_fixed(series)
        rise = None
        if steps and not varies and steps[-1][1].amount > steps[-1][0].amount:
            old, new = steps[-1]
            rise = {"from": format_amount(old.amount), "date": new.day.isoformat()}
        yield {
            "every": interval.name,
            "amount": format_amount(last.amount),
            "varies": varies,
            "count": len(series),
            "last_date": last.day.isoformat(),
            "next_date": expected.isoformat(),
            "price_rise": rise,
        }


def _series(charges: list[Charge], is_bill: bool) -> Iterator[tuple[_Interval, list[Charge]]]:
    for interval in _INTERVALS:
        run = _last_run(charges, interval)
        steady = _is_fixed(run) or (is_bill and len(run) > 2)
        if steady and len(run) >= interval.fewest and 2 * len(run) > len(charges):
            yield interval, run
            return
    # A subscription among a shop's other charges shows by its amount.
    by_amount = defaultdict(list)
    for charge in charges:
        by_amount[charge.amount].append(charge)
    used: set[Charge] = set()
    for same in by_amount.values():
        if len(same) < 3 or used.intersection(same):
            continue
        for interval in _INTERVALS:
            run = _last_run(same, interval)
            if len(run) >= max(interval.fewest, 3) and 2 * len(run) > len(same):
                used.update(run := _continued(run, interval, charges))
                yield interval, run
                break


def _last_run(charges: list[Charge], interval: _Interval) -> list[Charge]:
    start = len(charges) - 1
    while start and interval.fits(charges[start - 1], charges[start]):
        start -= 1
    return charges[start:]


def _continued(run: list[Charge], interval: _Interval, charges: list[Charge]) -> list[Charge]:
    """The run with what followed at a new price, as long as just one charge can be meant."""
    while True:
        due = [it for it in charges if interval.fits(run[-1], it) and _is_near(run[-1], it)]
        due = [it for it in due if it.amount == run[-1].amount] or due
        if len(due) != 1 or not _is_fixed([*run, *due]):
            return run
        run = [*run, *due]


def _is_near(old: Charge, new: Charge) -> bool:
    return abs(new.amount - old.amount) <= _MOST_CHANGE * old.amount


def _is_fixed(run: list[Charge]) -> bool:
    same = sum(old.amount == new.amount for old, new in pairwise(run))
    return 2 * same >= len(run) - 1 and all(_is_near(*pair) for pair in pairwise(run[-3:]))
