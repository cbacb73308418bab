"""Lists that give each row a source and a target amount, as services with several currencies do."""

import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from decimal import Decimal

from ..dates import date_readings, fold
from ..money import DecimalMark, currency_code, format_amount, parse_amount, read_amount
from .conventions import settle_decimal_mark
from .grids import Line
from .headings import Heading, heading
from .model import Answers
from .wording import direction

_HEADINGS = ["Amount", "Currency", "Payee", "Original amount", "Original currency"]
_SOURCE = re.compile(r"source|^from\b|^sent\b|ausgangs|quell|\bbron|\bde orige[nm]|zrodl")
_TARGET = re.compile(r"target|^to\b|^received\b|destin|\bziel|cible|\bdoel|docel")
_NAME = re.compile(r"name|naam|\bnom|nazwa")
_FEE_INCLUDED = re.compile(r"\b(?:before|incl\w*|inkl\w*|gross|brutto?|vor|avant|antes|prima)\b")


@dataclass(frozen=True, slots=True)
class _Side:
    name: int | None
    amount: int
    currency: int


@dataclass(frozen=True, slots=True)
class _Columns:
    source: _Side
    target: _Side
    fee: int | None
    way: int | None


def as_ledger(
    names: list[str], lines: list[Line], answers: Answers
) -> tuple[list[str], list[Line]] | None:
    """The list as a table of what left and entered the account. None if it is no such list."""
    rows = [line for line in lines[:300] if line.has_date_and_amount()]
    if not rows or not (columns := _columns(names, rows)):
        return None
    holder = _holder(columns, rows)
    if not holder and columns.way is None:
        return None
    figures = (columns.source.amount, columns.target.amount, columns.fee)
    mark = settle_decimal_mark((line.cell(c) for line in lines for c in figures), answers)
    used = {*astuple(columns.source), *astuple(columns.target), columns.fee, columns.way}
    kept = [
        column
        for column, name in enumerate(names)
        if column not in used and heading(name).role not in ("amount", "fee", "currency")
    ]
    ledger = [
        Line(line.place, [*cells, *map(line.cell, kept)])
        for line in lines
        for cells in _movements(line, columns, holder, mark)
    ]
    return [*_HEADINGS, *(names[column] for column in kept)], ledger


def _columns(names: list[str], rows: list[Line]) -> _Columns | None:
    kinds = [_kind([row.cell(column) for row in rows]) for column in range(len(names))]
    if not (found := _by_headings(names, kinds) or _by_order(names, kinds)):
        return None
    source, target, fee = found
    if any(row.cell(side.amount).startswith("-") for row in rows for side in (source, target)):
        return None
    unconverted = [row for row in rows if row.cell(source.currency) == row.cell(target.currency)]
    if fee is None and any(it.cell(source.amount) != it.cell(target.amount) for it in unconverted):
        return None
    way = kinds.index("way") if "way" in kinds else None
    included = _FEE_INCLUDED.search(fold(names[source.amount]))
    return _Columns(source, target, None if included else fee, way)


def _kind(cells: list[str]) -> str:
    """What most of a column's cells are."""
    filled = list(filter(None, cells))
    tests = {
        "currency": currency_code,
        "figure": read_amount,
        "date": date_readings,
        "way": direction,
    }
    fitting = (
        kind for kind, test in tests.items() if 2 * sum(map(bool, map(test, filled))) >= len(filled)
    )
    return next(fitting, "text") if filled else "empty"


def _by_headings(names: list[str], kinds: list[str]) -> tuple[_Side, _Side, int | None] | None:
    words = list(map(fold, names))
    # "Amount (after fees)" is no fee.
    fees = {c for c, name in enumerate(words) if heading(name.partition("(")[0]).role == "fee"}
    sides = []
    for pattern in (_SOURCE, _TARGET):
        own = [c for c, name in enumerate(words) if pattern.search(name) and c not in fees]
        amounts, currencies = ([c for c in own if kinds[c] == it] for it in ("figure", "currency"))
        if len(amounts) != 1 or len(currencies) != 1:
            return None
        name = next((c for c in own if _NAME.search(words[c])), None)
        if name is None and kinds[amounts[0] - 1] == "text":
            name = amounts[0] - 1
        sides.append(_Side(name, amounts[0], currencies[0]))
    paid = (c for c in sorted(fees) if kinds[c] == "figure" and not _TARGET.search(words[c]))
    priced = (c for c in range(len(kinds)) if kinds[c : c + 2] == ["figure", "currency"])
    # A fee in words that are not known must not be lost.
    if any(not heading(names[c]).role for c in set(priced) - {side.amount for side in sides}):
        return None
    return sides[0], sides[1], next(paid, None)


def _by_order(names: list[str], kinds: list[str]) -> tuple[_Side, _Side, int | None] | None:
    """In any language: twice a name, an amount and a currency, and perhaps a fee with its own."""
    priced = [c for c in range(1, len(kinds)) if kinds[c : c + 2] == ["figure", "currency"]]
    sides = [column for column in priced if kinds[column - 1] == "text"]
    # An account's own amount beside the one charged abroad looks alike.
    if len(sides) != 2 or any(_is_no_side(heading(names[column])) for column in sides):
        return None
    sides.sort(key=lambda column: bool(_TARGET.search(fold(names[column]))))
    source, target = (_Side(column - 1, column, column + 1) for column in sides)
    fees = (c for c in priced if c not in sides and not _TARGET.search(fold(names[c])))
    return source, target, next(fees, None)


def _is_no_side(named: Heading) -> bool:
    return named.role in ("original_amount", "balance") or (named.role == "fee" and named.listed)


def _holder(columns: _Columns, rows: list[Line]) -> str | None:
    """The one name that is on every row, and on both sides."""
    sources, targets = (
        [row.cell(it.name) for row in rows] for it in (columns.source, columns.target)
    )
    names = {*sources} & {*targets} - {""}
    everywhere = [n for n in names if all(n in pair for pair in zip(sources, targets, strict=True))]
    return everywhere[0] if len(everywhere) == 1 else None


def _movements(
    line: Line, columns: _Columns, holder: str | None, mark: DecimalMark
) -> Iterator[list[str]]:
    payer, sent_text, sent_in = map(line.cell, astuple(columns.source))
    payee, got_text, got_in = map(line.cell, astuple(columns.target))
    sent, got = parse_amount(sent_text, mark), parse_amount(got_text, mark)
    fee = parse_amount(line.cell(columns.fee) or "0", mark)
    way = direction(line.cell(columns.way))
    # A conversion between the holder's own currencies is both.
    own = payer == payee and sent_in != got_in
    out = way < 0 if way else own or payer == holder
    into = way > 0 if way else own or payee == holder
    if (out and None in (sent, fee)) or (into and got is None) or (out == into and not own):
        yield ["", sent_in, f"{payer} {sent_text} {payee} {got_text}".strip(), "", ""]
        return
    if out and sent is not None and fee is not None:
        yield [f"{_spelled(sent + fee)} DR", sent_in, payee, _spelled(got), got_in]
    if into and got is not None:
        yield [f"{_spelled(got)} CR", got_in, payer, _spelled(sent), sent_in]


def _spelled(amount: Decimal | None) -> str:
    """The added zero stops 1.234 from reading as thousands."""
    return "" if amount is None else re.sub(r"(\.\d{3})$", r"\g<1>0", format_amount(amount))
