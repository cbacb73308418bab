"""Find the signs with which a listing agrees with the statement's balances or totals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product

from ...money import DecimalMark, parse_amount, read_amount
from ...pdf import Cell
from ..signs import balance_steps
from .lines import Printed, overlap
from .listing import Item, Listing, labelled

_MOST_GROUPS = 6
_ZERO = Decimal(0)


@dataclass(frozen=True, slots=True)
class Proof:
    items: list[Item]
    figures: list[Cell]
    amounts: list[Decimal]
    directed: bool
    """Whether headings or marks say that positive is money in. Else all signs may be reversed."""


@dataclass(frozen=True, slots=True)
class Stated:
    """The figures outside the listing."""

    opening: set[Decimal]
    closing: set[Decimal]
    figures: list[Decimal]
    """Each once, in the order of printing."""

    @classmethod
    def of(cls, lines: list[Printed], mark: DecimalMark) -> Stated:
        found: dict[str, set[Decimal]] = {"opening": set(), "closing": set(), "": set()}
        figures = []
        for kind, label, cell in labelled(lines):
            value = _value(cell, mark)
            figures.append(value)
            # Later ones are those of a page, or of another account.
            if not (kind == "opening" and found[kind]):
                # A card's balance is a debt, so a credit on it is negative.
                either = _is_marked(cell) or re.search(r"debiteur|\bsoll\b|overdrawn", label)
                found[kind] |= {value, -value} if either else {value}
        return cls(found["opening"], found["closing"], list(dict.fromkeys(figures)))


@dataclass(frozen=True, slots=True)
class _Row:
    item: Item
    figure: Cell
    column: int
    amount: Decimal
    balance: Decimal | None


def prove(listing: Listing, mark: DecimalMark) -> Proof | None:
    columns = _columns(listing.items)
    named = {
        _column_of(cell, columns)
        for item in listing.items
        for cell in item.line.figures
        if item.role(cell) == "balance"
    }
    paired = sum(len(item.line.figures) > 1 for item in listing.items)
    balances: list[int | None] = [max(named, default=len(columns) - 1)] if named or paired else []
    # Where most rows have two figures, a balance that does not add up must not pass for the amount.
    if not named and 2 * paired <= len(listing.items):
        balances.append(None)
    for column in balances:
        rows, bare = _rows(listing.items, columns, column, mark)
        lines = sorted(listing.others + bare, key=lambda line: line.number)
        stated = Stated.of(lines, mark)
        if listing.ends:
            opening, closing = ({_value(line.figures[-1], mark)} for line in listing.ends)
            stated = replace(
                stated, opening=stated.opening or opening, closing=stated.closing or closing
            )
        if rows and (proof := _signed(rows, stated)):
            return proof
    return None


def _value(cell: Cell, mark: DecimalMark) -> Decimal:
    return parse_amount(cell.text, mark) or _ZERO


def _is_marked(cell: Cell) -> bool:
    written = read_amount(cell.text)
    return bool(written and written.marked)


def _columns(items: list[Item]) -> list[Cell]:
    columns: list[Cell] = []
    for cell in sorted((c for item in items for c in item.line.figures), key=lambda c: c.left):
        if columns and overlap(columns[-1], cell):
            columns[-1] = Cell("", columns[-1].left, max(columns[-1].right, cell.right))
        else:
            columns.append(cell)
    return columns


def _column_of(cell: Cell, columns: list[Cell]) -> int:
    return max(index for index, column in enumerate(columns) if column.left <= cell.left)


def _rows(
    items: list[Item], columns: list[Cell], balances: int | None, mark: DecimalMark
) -> tuple[list[_Row], list[Printed]]:
    """The items with an amount, and the lines of the others."""
    rows, bare = [], []
    for item in items:
        cells = {_column_of(cell, columns): cell for cell in item.line.figures}
        balance = _value(cells.pop(balances), mark) if balances in cells else None
        # What was charged abroad stands left of what was booked.
        if filled := [column for column, cell in cells.items() if _value(cell, mark)]:
            cell = cells[max(filled)]
            rows.append(_Row(item, cell, max(filled), _value(cell, mark), balance))
        else:
            bare.append(item.line)
    return rows, bare


def _signed(rows: list[_Row], stated: Stated) -> Proof | None:
    def proof(amounts: list[Decimal], directed: bool) -> Proof:
        return Proof([row.item for row in rows], [row.figure for row in rows], amounts, directed)

    def agrees(amounts: list[Decimal], ways: Sequence[int] = (1, -1)) -> bool:
        return any(_agrees(rows, [way * it for it in amounts], stated) for way in ways)

    if (told := _as_told(rows)) and (agrees(told) or _subtotals_agree(rows, stated)):
        return proof(told, True)
    written = [row.amount for row in rows]
    if min(written) < 0 < max(written) and agrees(written):
        return proof(written, False)
    for readings in _readings(rows, stated):
        fitting = [amounts for amounts in readings if agrees(amounts, [1])]
        # Totals hold for a reading and for its reverse.
        if len({tuple(it if fit[0] > 0 else -it for it in fit) for fit in fitting}) == 1:
            return proof(written if written in fitting else fitting[0], False)
    return None


def _as_told(rows: list[_Row]) -> list[Decimal] | None:
    """The amounts by the headings of their columns, by marks, or by the titles of their lists."""
    ways = [{"debit": -1, "credit": 1}.get(row.item.role(row.figure) or "", 0) for row in rows]
    if not all(ways):
        marks = [
            (1 if row.amount > 0 else -1) * (_is_marked(row.figure) or "+" in row.figure.text)
            for row in rows
        ]
        if any(marks):
            unmarked = -sum(set(marks))
            signs = [
                m or (-1 if r.amount < 0 else unmarked) for m, r in zip(marks, rows, strict=True)
            ]
            return (
                [abs(r.amount) * s for r, s in zip(rows, signs, strict=True)]
                if all(signs)
                else None
            )
        ways = [row.item.way for row in rows]
    if not all(ways):
        return None
    # The sign that is rare in its column or list marks a reversal.
    usual = {
        way: -1
        if sum(r.amount.compare(0) for r, w in zip(rows, ways, strict=True) if w == way) < 0
        else 1
        for way in (1, -1)
    }
    return [row.amount * way * usual[way] for row, way in zip(rows, ways, strict=True)]


def _readings(rows: list[_Row], stated: Stated) -> Iterator[list[list[Decimal]]]:
    """Ways to sign the rows, the simplest first: by column, by list, by the balance's steps."""
    for keys in (
        [(row.column, 0, 0) for row in rows],
        [(row.column, row.item.way, 0 if row.item.way else row.item.part) for row in rows],
    ):
        if len(groups := sorted(set(keys))) <= _MOST_GROUPS:
            choices = (
                dict(zip(groups, it, strict=True)) for it in product((1, -1), repeat=len(groups))
            )
            yield [
                [r.amount * signs[k] for r, k in zip(rows, keys, strict=True)] for signs in choices
            ]
    steps = balance_steps([row.amount for row in rows], [row.balance for row in rows])
    if steps.count(0) == 1:
        row = rows[steps.index(0)]
        for way in (1, -1):
            if row.balance is not None and row.balance - way * row.amount in stated.figures:
                yield [[r.amount * (step or way) for r, step in zip(rows, steps, strict=True)]]


def _agrees(rows: list[_Row], amounts: list[Decimal], stated: Stated) -> bool:
    """Whether the amounts, as what raises the balance, give all balances that there are."""
    net = sum(amounts, _ZERO)
    ends = bool(stated.opening and stated.closing)
    if ends and not any(opening + net in stated.closing for opening in stated.opening):
        return False
    steps = [(amount, row.balance) for amount, row in zip(amounts, rows, strict=True)]
    if any(balance is not None for _, balance in steps):
        return _runs(steps, stated) or _runs(steps[::-1], stated)
    if ends:
        return True
    for index, figure in enumerate(stated.figures):
        later = stated.closing or stated.figures[index + 1 :]
        if net and (not stated.opening or figure in stated.opening) and figure + net in later:
            return True
    sizes = {abs(figure) for figure in stated.figures}
    sides = {abs(sum((it for it in amounts if it * way > 0), _ZERO)) for way in (1, -1)} - {_ZERO}
    return sides <= sizes or (bool(net) and abs(net) in sizes)


def _runs(steps: list[tuple[Decimal, Decimal | None]], stated: Stated) -> bool:
    """Whether all printed balances follow from one opening balance."""
    moved, openings = _ZERO, []
    for (amount, balance), following in zip(steps, [*steps[1:], None], strict=True):
        moved += amount
        # A day's closing balance can stand on each of its rows.
        if balance is not None and not (following and following[1] == balance):
            openings.append(balance - moved)
    if len(set(openings)) != 1:
        return False
    opening, closing = openings[0], openings[0] + moved
    if opening not in (stated.opening or {opening}) or closing not in (stated.closing or {closing}):
        return False
    begun = len(openings) > 1 or opening in stated.figures
    return begun and (steps[-1][1] is not None or closing in stated.figures)


def _subtotals_agree(rows: list[_Row], stated: Stated) -> bool:
    """For a statement with no balances, whose lists each have their own total."""
    if (stated.opening and stated.closing) or any(row.balance is not None for row in rows):
        return False
    parts = {row.item.part for row in rows}
    sums = {abs(sum((row.amount for row in rows if row.item.part == it), _ZERO)) for it in parts}
    return sums <= {abs(figure) for figure in stated.figures}
