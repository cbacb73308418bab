"""Lists that give each row a source and a target amount, as services with several currencies do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from ..dates import date_readings, fold
from ..money import DecimalMark, currency_code, parse_amount, read_amount
from .conventions import settle_decimal_mark
from .grids import Line
from .headings import Heading, heading
from .model import Answers
from .wording import direction

_HEADINGS = ["Amount", "Currency", "Payee", "Original amount", "Original currency"]
_TARGET = re.compile(r"target|destin|\bziel|cible|\bdoel|docel")
_FEE_INCLUDED = re.compile(r"\b(?:before|incl\w*|inkl\w*|gross|brutto?|vor|avant|antes|prima)\b")


@dataclass(frozen=True, slots=True)
class _Columns:
    """Each is an amount's. Its currency follows it, and a party's name stands before its amount."""

    source: int
    target: int
    fee: int | None
    way: int | None


def as_ledger(
    names: list[str], lines: list[Line], answers: Answers
) -> tuple[list[str], list[Line]] | None:
    """The list as a table of what left and entered the account. None if it is no such list."""
    rows = [line for line in lines[:300] if line.has_date_and_amount()]
    if not (columns := _columns(names, rows)) or (
        not (holder := _holder(columns, rows)) and columns.way is None
    ):
        return None
    figures = (columns.source, columns.target, columns.fee)
    mark = settle_decimal_mark((line.cell(c) for line in lines for c in figures), answers)
    used = {c + step for c in (columns.source, columns.target) for step in (-1, 0, 1)}
    kept = [
        column
        for column in range(len(names))
        if column not in used
        and column != columns.way
        and not _is_priced(column, rows)
        and not _is_priced(column - 1, rows)
        and heading(names[column]).role not in ("fee", "currency")
    ]
    ledger = [
        Line(line.place, [*cells, *map(line.cell, kept)])
        for line in lines
        for cells in _movements(line, columns, holder, mark)
    ]
    return [*_HEADINGS, *(names[column] for column in kept)], ledger


def _is_priced(column: int, rows: list[Line]) -> bool:
    filled = [row for row in rows if row.cell(column)] if column >= 0 else []
    return bool(filled) and all(
        read_amount(row.cell(column)) and currency_code(row.cell(column + 1)) for row in filled
    )


def _columns(names: list[str], rows: list[Line]) -> _Columns | None:
    def is_name(column: int) -> bool:
        cells = [cell for row in rows if (cell := row.cell(column))]
        return bool(cells) and not all(
            currency_code(c) or date_readings(c) or read_amount(c) for c in cells
        )

    priced = [column for column in range(1, len(names)) if _is_priced(column, rows)]
    sides = [column for column in priced if is_name(column - 1)]
    if len(sides) != 2 or any(row.cell(c).startswith("-") for row in rows for c in sides):
        return None
    # An account's own amount beside the one charged abroad looks alike.
    if any(_is_no_side(heading(names[column])) for column in sides):
        return None
    source, target = sorted(sides, key=lambda column: bool(_TARGET.search(fold(names[column]))))
    if not any(row.cell(source - 1) and row.cell(target) for row in rows):
        return None
    fees = [c for c in priced if c not in sides and not _TARGET.search(fold(names[c]))]
    included = _FEE_INCLUDED.search(fold(names[source]))
    unconverted = [row for row in rows if row.cell(source + 1) == row.cell(target + 1)]
    if not fees and any(row.cell(source) != row.cell(target) for row in unconverted):
        return None
    ways = (
        column
        for column in range(len(names))
        if 2 * sum(bool(direction(row.cell(column))) for row in rows) >= len(rows)
    )
    way = next(ways, None)
    if way in (source - 1, target - 1):
        return None
    return _Columns(source, target, None if included else next(iter(fees), None), way)


def _is_no_side(named: Heading) -> bool:
    return named.role in ("original_amount", "balance") or (named.role == "fee" and named.listed)


def _holder(columns: _Columns, rows: list[Line]) -> str | None:
    """The one name that is on every row, and on both sides."""
    sources, targets = ([row.cell(c - 1) for row in rows] for c in (columns.source, columns.target))
    names = {*sources} & {*targets} - {""}
    everywhere = [n for n in names if all(n in pair for pair in zip(sources, targets, strict=True))]
    return everywhere[0] if len(everywhere) == 1 else None


def _movements(
    line: Line, columns: _Columns, holder: str | None, mark: DecimalMark
) -> Iterator[list[str]]:
    payer, sent_text, sent_in = (line.cell(columns.source + step) for step in (-1, 0, 1))
    payee, got_text, got_in = (line.cell(columns.target + step) for step in (-1, 0, 1))
    sent, got = parse_amount(sent_text, mark), parse_amount(got_text, mark)
    fee = parse_amount(line.cell(columns.fee), mark) or Decimal(0)
    way = direction(line.cell(columns.way))
    # A conversion between the holder's own currencies is both.
    own = payer == payee and sent_in != got_in
    out = way < 0 if way else own or payer == holder
    into = way > 0 if way else own or payee == holder
    if (out and sent is None) or (into and got is None) or (out == into and not own):
        yield ["", sent_in, f"{payer} {sent_text} {payee} {got_text}".strip(), "", ""]
        return
    # With this many decimals, no figure reads as thousands.
    if out and sent is not None:
        yield [f"{sent + fee:.8f} DR", sent_in, payee, f"{got:.8f}" if got else "", got_in]
    if into and got is not None:
        yield [f"{got:.8f} CR", got_in, payer, f"{sent:.8f}" if sent else "", sent_in]
