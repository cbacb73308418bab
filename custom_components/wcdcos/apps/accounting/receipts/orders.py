"""A mail that holds several orders, each with its own number and total."""

import re
from itertools import pairwise

from .entries import find_entries
from .page import flatten
from .references import labelled_numbers
from .roles import SETTLING
from .words import fields

MAX_ORDERS = 20


def split_orders(lines: list[str]) -> dict[str, list[str]]:
    """For each order's number, the opening of the mail and that order's lines. Empty for one."""
    marks: list[tuple[int, str]] = []
    for at, line in enumerate(lines):
        if len(line) < 100 and re.search(r"\d{4}", line):
            named = f"{lines[at - 1]}\n{line}" if at and " " not in line else line
            numbers = labelled_numbers(named) if fields.ORDER_NUMBER.search(flatten(named)) else ()
            marks += [(at, number) for number in numbers[:1]]
    # An order has an invoice's and a payment's number too. Those have other forms.
    marks = [mark for mark in marks if _form(mark[1]) == _form(marks[0][1])]
    starts = marks[:1] + [mark for last, mark in pairwise(marks) if mark[1] != last[1]]
    if not 1 < len(starts) <= 2 * MAX_ORDERS:
        return {}
    sections: dict[str, list[str]] = {}
    totals, opening = [], len(lines)
    for (start, number), (end, _) in pairwise([*starts, (len(lines), "")]):
        sums = [it.value for it in find_entries(lines[start:end]) if it.role in SETTLING]
        if sums and number not in sections:
            sections[number], opening = lines[start:end], min(opening, start)
            totals.append(sums[0])
    # With a total over them all, the orders were paid at once.
    entries = find_entries(lines)
    alike = [it.value for it in entries if it.role == "total" and it.label == entries[0].label]
    wholes = {sum(totals), *([sum(alike)] if len(alike) > 1 else [])}
    if len(sections) < 2 or any(it.value in wholes for it in entries):
        return {}
    numbered = {at for at, _ in marks}
    head = [line for at, line in enumerate(lines[:opening]) if at not in numbered]
    return {number: head + own for number, own in sections.items()}


def _form(number: str) -> str:
    return re.sub(r"[^\W_]", "0", number)
