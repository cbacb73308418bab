"""Letting a receipt's arithmetic correct what its labels suggested."""

import heapq
import re
from collections import Counter
from decimal import Decimal
from itertools import pairwise

from .entries import Entry, is_bare
from .page import flatten
from .roles import SETTLING
from .tenders import name_tenders, names_card
from .words import amounts

MAX_DOUBTS = 5
MAX_CLAUSES = 20
MAX_PARTS = 30
_COMPONENTS = ("item", "amount", "shipping", "fee", "tip", "tax", "discount")


def reconcile(entries: list[Entry], *, refund: bool) -> None:
    """Change the roles of the rows that the sums show to be something else."""
    rows = [entry for entry in entries if not entry.in_sentence]
    for row in rows:
        if row.role == "item" and row.negative and not refund:
            row.role = "discount"
    name_tenders(entries)
    _line_totals(rows)
    _products_called_total(rows)
    _unknown_sums(rows)
    _total_before_extras(rows)
    _priced_in_sentences([entry for entry in entries if entry.in_sentence])
    if not any(entry.role in SETTLING for entry in entries) and (total := _sum_of_all(entries)):
        total.role = "paid" if names_card(total) and not total.in_sentence else "total"


def adds_up(entries: list[Entry]) -> bool:
    """Whether one amount is the sum of several others."""
    return _sum_of_all(entries) is not None


def _sum_of_all(entries: list[Entry]) -> Entry | None:
    for closing in heapq.nlargest(MAX_DOUBTS, reversed(entries), key=lambda entry: entry.value):
        others = [each for each in entries if each is not closing and each.value != closing.value]
        parts = [each for each in others if each.role in _COMPONENTS and each.value]
        if len(parts) > 1 and closing.role != "aside" and _comes_to(closing, others):
            return closing
    return None


def _priced_in_sentences(clauses: list[Entry]) -> None:
    """In "I charged 85 for the pot and 55 for the mugs, 140 in all", only 140 was charged."""
    for count, clause in enumerate(clauses[2:MAX_CLAUSES], 2):
        goods = clauses[:count]
        as_written = [each.value for each in goods]
        apiece = [each.value * _count(each.label) for each in goods]
        for values in (as_written, apiece):
            if clause.value == sum(values) and clause.role != "refund":
                clause.role = "total"
                for each, value in zip(goods, values, strict=True):
                    each.role = "item" if each.role in ("paid", "amount") else each.role
                    each.value = value
                break


def _count(label: str) -> int:
    """How many "three jars of honey at" are."""
    flat = flatten(label)
    if digits := re.findall(r"(?<![\w.,])\d\d?(?= [a-z])", flat):
        return int(digits[-1])
    return next((count for count, word in enumerate(amounts.COUNTS, 2) if word.search(flat)), 1)


def _sum(rows: list[Entry], *roles: str) -> Decimal:
    return sum((row.value for row in rows if row.role in roles), Decimal(0))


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


def _products_called_total(rows: list[Entry]) -> None:
    """As "Total Greek Yoghurt" is, with goods and a larger sum below it."""
    for at, row in enumerate(rows):
        if row.role in SETTLING and row.loose and not row.negative:
            below = rows[at + 1 :]
            larger = any(it.role in SETTLING and it.value > row.value for it in below)
            row.role = "item" if larger and below[0].role == "item" else row.role


def _comes_to(closing: Entry, rows: list[Entry]) -> bool:
    value = _sum(rows, "item", "amount")
    if closing.role == "subtotal":
        return closing.value in (value, value - _sum(rows, "discount"))
    value += _sum(rows, "shipping", "fee", "tip") - _sum(rows, "discount")
    return closing.value in (value, value + _sum(rows, "tax"))


def _total_before_extras(rows: list[Entry]) -> None:
    """A row that adds tax or shipping to an earlier sum is the total, and that the subtotal."""
    opening = "total" if any(row.role in SETTLING for row in rows) else "subtotal"
    for first, row in enumerate(rows):
        for last in range(first + 2, min(first + 6, len(rows))) if row.role == opening else ():
            extras = _sum(rows[first + 1 : last], "tax", "shipping", "fee")
            if extras and rows[last].value == row.value + extras:
                row.role = "subtotal"
                rows[last].role = rows[last].role if rows[last].role in SETTLING else "total"


def _unknown_sums(rows: list[Entry]) -> None:
    """A row that adds up those right over it is a sum, whatever it or they are called."""
    stated = [row for row in rows if row.role == "total" and not row.loose]
    for at, row in enumerate(rows):
        if row.role not in ("item", "amount") or row.negative:
            continue
        running = Decimal(0)
        for count, part in enumerate(reversed(rows[max(at - MAX_PARTS, 0) : at]), 1):
            if part.role in ("subtotal", "total") and not part.loose:
                break
            running += -part.value if part.negative else part.value
            if count > 1 and running == row.value > part.value:
                later = [it.value for it in stated if it.line > row.line]
                if not later and (count > 2 or any(it.role != "item" for it in rows[at - 2 : at])):
                    row.role = "aside" if stated else "total"
                elif later and count > 1 and max(later) < row.value * 2:
                    row.role = "subtotal"
                break
