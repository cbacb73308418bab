"""Letting a receipt's arithmetic correct what its labels suggested."""

from collections import Counter
from decimal import Decimal
from itertools import pairwise

from .entries import Entry, is_bare
from .roles import SETTLING

MAX_PARTS = 30


def reconcile(entries: list[Entry], *, refund: bool) -> bool:
    """Change the roles of the rows that the sums show to be something else. True if any add up."""
    rows = [entry for entry in entries if not entry.in_sentence]
    for at, row in enumerate(rows):
        if row.role == "item" and row.negative and not refund:
            row.role = "discount"
        elif row.role in SETTLING and row.loose and not row.negative:
            # "Total Greek Yoghurt" has goods and a larger sum below it.
            larger = any(it.role in SETTLING and it.value > row.value for it in rows[at:])
            row.role = "item" if larger and rows[at + 1].role == "item" else row.role
    _line_totals(rows)
    # In "85 for the pot and 55 for the mugs, 140 in all", the sum is in a sentence.
    return any([_name_sum(entries, at) for at in range(len(entries))])  # noqa: C419  Each is named.


def _line_totals(rows: list[Entry]) -> None:
    """A "total" under the unit price of each of several goods is that line's own."""
    pairs = [
        (unit, line)
        for unit, line in pairwise(rows)
        if unit.role in ("item", "amount") and line.role in ("total", "subtotal")
        if is_bare(unit.label) and unit.value and line.value % unit.value == 0
    ]
    labels = Counter(line.label for _, line in pairs)
    for unit, line in pairs:
        if labels[line.label] > 1:
            unit.value, line.role = line.value, "aside"
    # Or it is all the price that each has, and their sum follows.
    alike = [row for row in rows if row.role == "total" and row.label == rows[0].label]
    whole = [row for row in rows[len(alike) :] if row.value == sum(it.value for it in alike)]
    if len(alike) > 1 and alike == rows[: len(alike)] and whole:
        for row in alike:
            row.role = "amount"
        whole[0].role = "subtotal" if whole[0].role not in SETTLING else whole[0].role


def _name_sum(entries: list[Entry], at: int) -> bool:
    """An amount that adds up those right before it is a sum, whatever it or they are called."""
    row = entries[at]
    if not (parts := _parts(row, entries[max(at - MAX_PARTS, 0) : at])):
        return False
    totals = [it for it in entries if it.role == "total" and not it.loose and it not in parts]
    later = max((it.value for it in totals if it.line > row.line), default=0)
    if parts[-1].role in ("total", "subtotal") and row.role != "aside":
        # Tax or shipping on top of an earlier sum, which was thus no total.
        if all(it.role in ("tax", "shipping", "fee") for it in parts[:-1]) and not later:
            parts[-1].role, row.role = "subtotal", row.role if row.role in SETTLING else "total"
    elif row.role in ("item", "amount") or (row.in_sentence and row.role != "refund"):
        if later and later < row.value * 2:
            row.role = "subtotal"
        elif not totals:
            row.role = "total"
            for part in parts if row.in_sentence else []:
                part.role = "item" if part.role in ("paid", "amount") else part.role
    return True


def _parts(row: Entry, before: list[Entry]) -> list[Entry]:
    """The amounts that come to the row, the nearest first. They go back one sum at most."""
    parts: list[Entry] = []
    running = Decimal(0)
    for part in reversed(before):
        parts.append(part)
        running += -part.value if part.negative or part.role == "discount" else part.value
        if running == row.value and sum(bool(it.value) for it in parts) > 1:
            return parts
        if part.role in ("subtotal", "total") and not part.loose:
            break
    return []
