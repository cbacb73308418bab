"""Letting a receipt's arithmetic correct what its labels suggested."""

import heapq
import re
from collections import Counter
from decimal import Decimal
from itertools import combinations, pairwise

from .entries import Entry, is_bare
from .page import flatten
from .roles import SETTLING
from .tenders import name_tenders, names_card
from .words import amounts

MAX_DOUBTS = 5
MAX_CLAUSES = 20
_COMPONENTS = ("item", "amount", "shipping", "fee", "tip", "tax", "discount")


def reconcile(entries: list[Entry], *, refund: bool) -> None:
    """Change the roles of the rows that the sums show to be something else."""
    rows = [entry for entry in entries if not entry.in_sentence]
    for row in rows:
        if row.role == "item" and row.negative and not refund:
            row.role = "discount"
    name_tenders(entries)
    _line_totals(rows)
    _products_with_misleading_names(rows)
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
        if len(parts) > 1 and closing.role != "aside" and _comes_to(closing, others, ()):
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


def _products_with_misleading_names(rows: list[Entry]) -> None:
    """As "Total Greek Yoghurt", "Shipping tape" and a gift card that was bought."""
    sums = [row for row in rows if row.role in (*SETTLING, "subtotal") and not row.loose]
    for row in rows:
        if row.loose and row.role in SETTLING and not row.negative:
            goods_follow = any(each.role == "item" and each.line > row.line for each in rows)
            larger = any(each.value > row.value and each.line > row.line for each in sums)
            row.role = "item" if goods_follow and larger else row.role
    # Shipping and tax follow the goods; they do not lead the list.
    for first, second in pairwise(rows[:2]):
        if first.role in ("shipping", "tax") and second.role == "item" and first.line < second.line:
            first.role = "item"
    for closing in sums[:2]:
        above = rows[: rows.index(closing)]
        doubts = [
            row
            for row in above
            if row.role != "item" and row not in sums and row.value and not row.negative
            if row.loose or row.role in ("gift_card", "instalment")
        ]
        for count in range(min(len(doubts), MAX_DOUBTS) + 1):
            for goods in combinations(doubts[:MAX_DOUBTS], count):
                if _comes_to(closing, above, goods):
                    for row in goods:
                        row.role = "item"
                    return


def _comes_to(closing: Entry, above: list[Entry], goods: tuple[Entry, ...]) -> bool:
    rest = [row for row in above if row not in goods]
    value = _sum(rest, "item", "amount") + sum(row.value for row in goods)
    if closing.role == "subtotal":
        return closing.value in (value, value - _sum(rest, "discount"))
    value += _sum(rest, "shipping", "fee", "tip") - _sum(rest, "discount")
    return closing.value in (value, value + _sum(rest, "tax"))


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
    """A last row that adds up those before it is a sum, and what follows a subtotal is a fee."""
    goods = [row for row in rows if row.role == "item"]
    totals = [row for row in rows if row.role in SETTLING]
    running = _sum(goods[:1], "item")
    largest = max((total.value for total in totals), default=0)
    for previous, row in pairwise(goods[1:]):
        running += previous.value
        if row.value == running and 0 < largest < row.value * 2:
            row.role = "subtotal"
    subtotals = [row for row in rows if row.role == "subtotal"]
    if len(subtotals) == 1 and totals and subtotals[0].line < totals[-1].line:
        before = [row for row in goods if row.line < subtotals[0].line]
        if _sum(before, "item") == subtotals[0].value:
            for row in goods[len(before) :]:
                row.role = "fee" if row.line < totals[-1].line else row.role
