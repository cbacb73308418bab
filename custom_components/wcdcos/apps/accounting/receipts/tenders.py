"""The amounts below a total that say how it was paid, known by their arithmetic."""

import re
from itertools import pairwise

from .entries import Entry
from .page import flatten
from .roles import SETTLING
from .words import amounts, fields

# How many amounts below the total may stand before those that pay it.
REACH = 5
_MAY_PAY = ("item", "amount", "gift_card", "paid")
_ENDS_CLAUSE = re.compile(r"(?:[,;+]| (?:and|und|en|et|y|e)) ?$")


def name_tenders(entries: list[Entry]) -> None:
    rows = [entry for entry in entries if not entry.in_sentence]
    for total, row in pairwise(rows):
        repeats = total.role in SETTLING and row.value == total.value
        if repeats and row.role in ("item", "aside") and names_card(row):
            row.role = "paid"
    for at, total in enumerate(entries):
        # Below a total that leads the page stand its goods, which add up to it too.
        if total.role == "total" and at:
            below = entries[at + 1 : at + 1 + REACH]
            _credits(total, below)
            _split(total, below)


def names_card(entry: Entry) -> bool:
    return bool(amounts.CARD.search(flatten(entry.label)))


def _credits(total: Entry, below: list[Entry]) -> None:
    """Points that are taken off, and a payment whose small print says that it was a voucher."""
    for row in below:
        by_voucher = row.role == "paid" and amounts.GIFT.search(flatten(row.label))
        taken_off = row.role == "aside" and row.negative
        if (by_voucher or taken_off) and row.value < total.value and not row.in_sentence:
            row.role = "gift_card"


def _split(total: Entry, below: list[Entry]) -> None:
    """Two amounts that make up the total are a credit of some kind and the rest."""
    for credit, rest in pairwise(below):
        roles = {credit.role, rest.role}
        if credit.value + rest.value != total.value or not roles.issubset(_MAY_PAY):
            continue
        # In "25 by voucher, 19 by card" the voucher is named after its amount.
        named_late = rest.role == "gift_card" and _ENDS_CLAUSE.search(rest.label)
        by_card = "paid" in roles or fields.CARD.search(flatten(rest.label))
        if named_late or (credit.role != "paid" and rest.role != "gift_card" and by_card):
            credit.role, rest.role = "gift_card", "paid"
