"""The things bought: the run of priced rows that adds up to one of the page's sums."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from .entries import Entry, is_bare
from .item_names import Names, name_and_quantity, reads_as_name
from .model import MAX_ITEMS, MAX_NAME, Item
from .page import flatten
from .roles import SETTLING
from .words import amounts

MAX_ROWS = 200
MAX_SUMS = 400
MAX_ENDS = 30
MAX_LEFT_OUT = 3
ZERO = Decimal(0)
CENT = Decimal("0.01")

_SUMS = (*SETTLING, "subtotal")
_EXTRAS = ("shipping", "fee", "tax", "tip")


@dataclass(slots=True, eq=False)
class Row:
    entry: Entry
    name: str
    quantity: int | None
    prices: list[Decimal] = field(default_factory=list)
    """What the row may have come to, the likeliest first."""
    count_below: int | None = None
    """A count under its price, which may as well be the next row's. The sum tells."""

    @property
    def is_goods(self) -> bool:
        return self.entry.role in ("item", "amount") and bool(self.name)

    def ways(self) -> list[tuple[Decimal, float]]:
        """What it may add to a sum, each with how much that speaks for the reading."""
        entry, value = self.entry, self.entry.value
        if self.is_goods:
            counts = {self.quantity or 1, self.count_below or 1}
            counted = [(price * count, 0.99) for price in self.prices for count in sorted(counts)]
            return [*((price, 1) for price in self.prices), *counted, (ZERO, -1.5)]
        if entry.role in _EXTRAS:
            return [(-value if entry.negative else value, 0.1), (ZERO, 0)]
        if entry.role in _SUMS:
            return [(ZERO, 0), *([(value, 0.2)] if entry.loose and not entry.negative else [])]
        if entry.role in ("item", "amount"):
            return [(ZERO, 0), (value, -0.5)]
        # A product may be called "Gift card" or "Oil change". Only the sum can tell.
        return [(ZERO, 0), (-value, 0), *([] if entry.negative else [(value, 0.05)])]


type Run = list[tuple[Row, Decimal]]


def find_items(names: Names, entries: list[Entry], total: Entry | None) -> tuple[list[Item], bool]:
    """The items, and whether they add up exactly. Their entries get the role of an item."""
    rows = _rows(names, entries, total)
    told = sum(each.value for each in entries if each.in_sentence and each.role in _EXTRAS)
    totals = {total.value, total.value - told} if total else set()
    # Several rounded figures may be a cent off.
    run = _summed(rows, total, totals, ZERO) or _summed(rows, total, totals, CENT)
    goods = _goods(run or _nearly(rows, total))
    for row, value in goods:
        if row.count_below and value == row.entry.value * row.count_below:
            row.quantity = row.count_below
        row.entry.role = "item"
    items = [Item(row.name[:MAX_NAME], row.quantity or 1, value) for row, value in goods]
    return items[:MAX_ITEMS], bool(run and items)


def _rows(names: Names, entries: list[Entry], total: Entry | None) -> list[Row]:
    rows: list[Row] = []
    for entry in [each for each in entries if each.value and not each.in_sentence][:MAX_ROWS]:
        name, quantity = names.beside(entry)
        # That a lone amount comes to itself says nothing for the line over it.
        name = "" if entry is total and (entry.role == "amount" or not entry.label) else name
        name = "" if amounts.FILLER.fullmatch(flatten(name)) else name
        row = Row(entry, name, quantity, [entry.value, *entry.others])
        last = rows[-1] if rows else None
        if entry.role in ("item", "amount") and not name:
            if last and last.is_goods and entry.line <= last.entry.line + 2:
                # A second figure under a name: its unit price, its reduced price or its total.
                last.prices += row.prices
                last.quantity = last.quantity or quantity
        elif entry.role == "item" and entry.line + 1 not in names.priced:
            below = "".join(names.lines[entry.line + 1 : entry.line + 2])
            row.count_below = name_and_quantity(below)[1] if is_bare(below) else None
            row.quantity = quantity or (row.count_below if name in entry.label else None)
        if entry.role == "item" and amounts.INCLUDED.match(flatten(name)):
            row.name = ""
        rows.append(row)
    return rows


def _summed(rows: list[Row], total: Entry | None, totals: set[Decimal], off: Decimal) -> Run:
    """The rows over each subtotal, else those over the total, else any that come to a sum."""
    parcels: Run = []
    start = 0
    for end, row in enumerate(rows):
        closes = row.entry.role == "subtotal"
        if closes and (found := _run(rows[start:end], {row.entry.value}, off)[1]):
            for part, value in [] if parcels else found:
                # What the first subtotal holds was bought, even "Shipping tape".
                if value and part.entry.role in _EXTRAS and part.entry.loose:
                    part.entry.role = "item"
            parcels, start = parcels + found, end
    if parcels and (not total or sum(value for _, value in parcels) * 2 > total.value):
        return parcels
    sums = {row.entry.value for row in rows if row.entry.role in _SUMS}
    closed = [
        _run(rows[:end], {rows[end].entry.value}, off)
        for end in [at for at, row in enumerate(rows) if _closes(row, total)][:MAX_ENDS]
    ]
    score, best = max(closed, key=lambda each: each[0], default=(0, []))
    if score > 1.9:
        return best
    # The total may lead the page, or stand in a sentence.
    kept = [
        row
        for row in rows
        if row.entry.role in _EXTRAS or row.entry.negative
        or (row.is_goods and reads_as_name(row.name) and (" " in row.name or row.quantity))
    ]  # fmt: skip
    ends = range(1, min(len(kept), MAX_ENDS) + 1)
    anywhere = [_run(kept[:end], totals | sums, off) for end in ends]
    other_score, other = max(anywhere, key=lambda each: each[0], default=(0, []))
    return other if other_score > score + 1.5 else best or parcels or other


def _closes(row: Row, total: Entry | None) -> bool:
    return row.entry.role in SETTLING or row.entry is total


def _run(rows: list[Row], targets: set[Decimal], off: Decimal) -> tuple[float, Run]:
    """The best way in which the last of these rows come to one of the targets."""
    reached: dict[Decimal, tuple[float, Run]] = {ZERO: (0, [])}
    best: tuple[float, Run] = (0, [])
    for row in reversed(rows):
        if row.entry.role == "total" and row.entry.value in targets and not row.entry.loose:
            # What stands over the same total has been added up there.
            break
        before, reached = reached, {}
        for value, merit in row.ways():
            for amount, (score, run) in before.items():
                known = reached.get(amount + value)
                if not known or known[0] < score + merit:
                    reached[amount + value] = score + merit, [(row, value), *run]
        if len(reached) > MAX_SUMS:
            reached = dict(sorted(reached.items(), key=lambda each: -each[1][0])[:MAX_SUMS])
        for amount in sorted(
            {it + side * off for it in targets for side in (1, -1)} & reached.keys()
        ):
            score, run = reached[amount]
            rounded = sum(bool(value) for _, value in run) > 2
            # With more rows left out, some of the rest would come to any sum.
            whole = sum(each.is_goods and not value for each, value in run) <= MAX_LEFT_OUT
            if score > best[0] and whole and (rounded or not off) and _goods(run):
                best = score, run
    return best


def _goods(run: Run) -> Run:
    """The rows of a sum, less what was charged on top of the things themselves."""
    counted = [(row, value) for row, value in run if value > 0 and row.name]
    plain = [row for row, _ in counted if row.is_goods and not _is_surcharge(row)]
    if not plain:
        # A course's fee or a gift card may be all that was bought.
        alone = [
            (row, value)
            for row, value in counted
            if row.is_goods or row.entry.role == "gift_card"
            or (row.entry.role == "fee" and row.entry.loose)
        ]  # fmt: skip
        most = max((value for _, value in run), default=ZERO)
        return sorted((it for it in alone if it[1] * 2 > most), key=lambda each: -each[1])[:1]
    subtotals = [row.entry.line for row, _ in run if row.entry.role == "subtotal"]
    end = max((line for line in subtotals if line > plain[0].entry.line), default=None)
    largest = max(value for _, value in counted)

    def was_bought(row: Row, value: Decimal) -> bool:
        if end and row.entry.line > end and value < largest:
            return False
        if row.entry.role in _EXTRAS:
            leads = row.entry.line < plain[0].entry.line
            return leads or (row.entry.loose and not _is_surcharge(row) and _is_among(row, run))
        return value == largest or not _is_surcharge(row)

    return [(row, value) for row, value in counted if was_bought(row, value)]


def _is_among(row: Row, run: Run) -> bool:
    """Whether goods follow it, or a charge of its kind does: "Shipping tape" before "Shipping"."""
    later = [each for each, value in run if each.entry.line > row.entry.line and value]
    return any(
        (each.is_goods and not _is_surcharge(each))
        or (each.entry.role == row.entry.role == "shipping" and not each.entry.loose)
        for each in later
    )


def _is_surcharge(row: Row) -> bool:
    return bool(amounts.SURCHARGE.search(re.sub(r" ?\(.*|[\d\W]+$", "", flatten(row.name))))


def _nearly(rows: list[Row], total: Entry | None) -> Run:
    """The rows right over the first sum, where a tax or a discount is not stated."""
    first = next((at for at, row in enumerate(rows) if row.is_goods), len(rows))
    end = next((at for at in range(first, len(rows)) if rows[at].entry.role in _SUMS), None)
    if not total or end is None:
        return []
    for start in range(first, end):
        listed = [
            row
            for row in rows[start:end]
            if row.is_goods and (row.quantity or row.name in row.entry.label)
        ]
        for run in (
            [(row, row.entry.value) for row in listed],
            [(row, row.entry.value * (row.quantity or 1)) for row in listed],
        ):
            goods = sum(value for _, value in run)
            if any(0.7 < goods / each.value < 1.3 for each in (rows[end].entry, total)):
                return run
    return []
