"""A transaction, with all that its text gives away."""

import datetime as dt
import re
from dataclasses import dataclass
from decimal import Decimal

from ..receipts.figures import find_amounts, find_dates
from ..receipts.page import flatten
from ..receipts.references import find_cards, labelled_numbers, number_key
from .model import Transaction
from .names import Name, bank_name

MAX_BOOKING_DELAY = dt.timedelta(days=10)


@dataclass(frozen=True, slots=True, eq=False)
class Payment:
    transaction: Transaction
    text: str
    name: Name
    size: Decimal
    """The amount without its sign."""
    incoming: bool
    made: dt.date
    """The day of the purchase where the bank prints it, else the booking date."""
    originals: tuple[tuple[Decimal, str | None], ...]
    """Amounts in another currency, or in one that is not named."""
    numbers: frozenset[str]
    """The receipts' numbers that are in the text."""
    quoted: frozenset[str]
    """The numbers that the text labels as one."""
    cards: frozenset[str]


def describe(transaction: Transaction, known_numbers: set[str]) -> Payment:
    parts = (transaction.counterparty, transaction.description, transaction.memo)
    text = " ".join(dict.fromkeys(filter(None, (*parts, transaction.reference))))[:600]
    flat = flatten(text)
    days = [day for _, day in find_dates(flat, transaction.date)]
    made = [day for day in days if dt.timedelta(0) <= transaction.date - day <= MAX_BOOKING_DELAY]
    originals = [
        (figure.value, figure.currency)
        for figure in find_amounts(text)
        if figure.currency is None or figure.currency != transaction.currency
    ]
    if transaction.original_amount:
        originals.insert(0, (abs(transaction.original_amount), transaction.original_currency))
    return Payment(
        transaction=transaction,
        text=text,
        name=bank_name(text),
        size=abs(transaction.amount),
        incoming=transaction.amount > 0,
        made=min(made, default=transaction.date),
        originals=tuple(originals),
        numbers=_numbers(flat, known_numbers),
        quoted=frozenset(map(number_key, labelled_numbers(text))),
        cards=frozenset((*find_cards(flat), *re.findall(r"\d{4}(?!\d)", transaction.account))),
    )


def _numbers(flat: str, known: set[str]) -> frozenset[str]:
    """Try every run of up to four pieces, as banks break numbers and glue labels to them."""
    pieces = re.findall(r"[a-z]+|\d+", flat)
    runs = ["".join(pieces[i : i + n]) for i in range(len(pieces)) for n in range(1, 5)]
    found = known.intersection(runs + re.findall(r"[a-z\d]+", flat))
    return frozenset(run for run in found if 4 <= len(run) <= 24 and not run.isalpha())
