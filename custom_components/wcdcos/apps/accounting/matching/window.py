"""How far apart a transaction and its receipt can be, and so what a sync has to load."""

import datetime as dt
from dataclasses import dataclass

DAYS_BEFORE = 90
"""A receipt is dated at most this long before its transaction."""
DAYS_AFTER = 30
"""And at most this long after it."""

type Span = tuple[dt.date, dt.date]


@dataclass(frozen=True, slots=True)
class Window:
    """The first and last dates to load, both included."""

    receipts: Span
    transactions: Span


def concerned(first: dt.date, last: dt.date) -> Span:
    """The dates of the transactions that receipts dated `first` to `last` can belong to."""
    return first - dt.timedelta(DAYS_AFTER), last + dt.timedelta(DAYS_BEFORE)


def window(first: dt.date, last: dt.date) -> Window:
    """What to load to annotate the transactions dated `first` to `last`.

    The transactions around them compete for the same receipts. Their own annotations lack
    context and are to be dropped.
    """
    before, after = dt.timedelta(DAYS_BEFORE), dt.timedelta(DAYS_AFTER)
    transactions = concerned(first - before, last + after)
    return Window((transactions[0] - before, transactions[1] + after), transactions)
