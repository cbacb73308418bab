"""Statements that are tables, from any bank: CSV files and xlsx sheets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from ..dates import DateOrder, date_readings
from ..money import DecimalMark, currency_code, format_amount, parse_amount, read_amount
from ..rows import Row, tidy, with_original
from .amounts import signed_amounts
from .balances import Step, unbooked
from .conventions import exact_amount, iso_day, settle_date_order, settle_decimal_mark
from .grids import Line
from .layout import MONEY_ROLES, Layout
from .model import MAX_ACCOUNTS, Answers, BadRow, Statement, StatementError, asking_about
from .sections import Section, find_sections
from .wording import is_balance_line, is_pending, is_void, mentions_summary

_DATE = re.compile(r"\b\d{1,4}[./-]\d\d?[./-]\d{1,4}\b")
_FIGURE = re.compile(r"\d[.,]\d\d\b")
_DIGIT = re.compile(r"\d")
_BARE = re.compile(r"[-\d.,]+")
_ACCOUNT_NUMBER = re.compile(r"\d[\d ]{8,}[A-Z]?")


@dataclass
class _Entry:
    line: Line
    day: str | None
    pending: bool
    continued: list[str] = field(default_factory=list)


type _Read = tuple[_Entry, Row, str | None]
"""With the name of its account."""


def read_tables(grids: list[list[Line]], answers: Answers) -> Statement:
    sections = [section for grid in grids for section in find_sections(grid, answers)]
    if not sections:
        raise StatementError(
            "No table of transactions was found: no row has both a full date and an amount."
        )
    with asking_about(sections[0].key):
        return _statement(sections, answers)


def _statement(sections: list[Section], answers: Answers) -> Statement:
    statement = Statement("table", layout=sections[0].key)
    order = settle_date_order(
        (s.layout.cell(line, "date") for s in sections for line in s.lines),
        (text for section in sections for text in _other_dates(section)),
        answers,
        statement,
    )
    mark = settle_decimal_mark(
        (
            section.layout.cell(line, role)
            for section in sections
            for line in section.lines
            if date_readings(section.layout.cell(line, "date"))
            for role in (*MONEY_ROLES, "balance")
        ),
        answers,
    )
    for section in sections:
        entries = _entries(section, order, mark, statement)
        lines = [entry.line for entry in entries]
        amounts = signed_amounts(
            lines, [entry.day for entry in entries], section, mark, answers, statement
        )
        accounts = _account_names(section, lines)
        rows: dict[str, list[_Read]] = defaultdict(list)
        for entry, amount, account in zip(entries, amounts, accounts, strict=True):
            if amount is None:
                _report(statement, entry.line, "nothing says whether it is money in or out")
            else:
                rows[entry.line.place].append((entry, _row(entry, amount, section, mark), account))
        _add_booked(rows, section, mark, statement)
    return statement


def _add_booked(
    rows: dict[str, list[_Read]], section: Section, mark: DecimalMark, statement: Statement
) -> None:
    idle = _idle_places(rows, section, mark) if section.layout.has("balance") else set()
    for place, found in rows.items():
        for entry, row, account in found:
            if place in idle:
                _leave_out(statement, entry.line, "the running balance adds up only without it")
            else:
                statement.account(account).rows.append(row)


def _idle_places(rows: dict[str, list[_Read]], section: Section, mark: DecimalMark) -> set[str]:
    layout = section.layout
    chains: dict[object, dict[Step, str]] = defaultdict(dict)
    keys = {(account, row.currency) for found in rows.values() for _, row, account in found}
    for line in section.lines:
        balance = parse_amount(layout.cell(line, "balance"), mark)
        for _, row, account in rows.get(line.place, ()):
            if not row.pending:
                kind = " ".join(layout.cells(line, "type" if layout.has("type") else "unnamed"))
                step = Step(row.date, Decimal(row.amount), balance, kind, row.description)
                chains[account, row.currency][step] = line.place
        bare = line.place not in rows and not any(layout.figure(line, it) for it in MONEY_ROLES)
        if bare and balance is not None and len(keys) == 1:
            chains[next(iter(keys))][Step(None, Decimal(0), balance)] = line.place
    return {chain[step] for chain in chains.values() for step in unbooked(list(chain))}


def _other_dates(section: Section) -> Iterator[str]:
    for line in section.lines:
        yield from section.layout.cells(line, "date", "value_date")
    # The period in the title counts if it is spelled like the rows' dates and holds them all.
    rows = {section.layout.cell(line, "date") for line in section.lines}
    rows = set(filter(date_readings, rows))
    for period in pairwise(_DATE.findall(section.title)):
        if len({re.sub(r"\d+", "0", text) for text in (*period, *rows)}) == 1:
            start, end = map(date_readings, period)
            for order in start.keys() & end.keys():
                days = (date_readings(text).get(order) for text in rows)
                if all(day and start[order] <= day <= end[order] for day in days):
                    yield from period


def _entries(
    section: Section, order: DateOrder, mark: DecimalMark, statement: Statement
) -> list[_Entry]:
    """The lines that are transactions. Every other line with figures is accounted for."""
    layout = section.layout
    entries: list[_Entry] = []
    above: _Entry | None = None
    for line in section.lines:
        if above and _only_continues(line, layout):
            texts = layout.cells(line, "description", "counterparty", "memo")
            above.continued.append(next(filter(None, texts)))
            continue
        above = None
        dated = any(map(date_readings, layout.cells(line, "date", "value_date")))
        priced = any(_DIGIT.search(layout.cell(line, role)) for role in MONEY_ROLES)
        waiting = any(map(is_pending, layout.cells(line, "status", "date")))
        at_edge = line is section.lines[0] or line is section.lines[-1]
        if not waiting and (
            _is_summary(line, layout, dated, priced, at_edge)
            or (at_edge and _is_bare_balance(line, section))
        ):
            statement.skipped.append(f"{line.place} is a balance or a total.")
        elif any(map(is_void, layout.cells(line, "status", "direction"))):
            _leave_out(statement, line, "it was declined, cancelled or only noted")
        elif entries and not priced and _is_part_of(entries[-1].line, line, layout):
            statement.skipped.append(f"{line.place} is a part of the payment above it.")
        elif dated and not priced and _is_hold(line, layout):
            _leave_out(statement, line, "its amount is only reserved")
        elif dated and priced and not waiting and not re.search(r"\w", layout.cell(line, "date")):
            _leave_out(statement, line, "it has no booking or completion date")
        elif dated or priced or _may_be_row(" ".join(line.cells)):
            try:
                above = _entry(line, layout, order, waiting)
                _check_figures(line, layout, mark)
                entries.append(above)
            except BadRow as error:
                _report(statement, line, str(error))
    return entries


def _may_be_row(text: str) -> bool:
    return bool(_DATE.search(text) and _FIGURE.search(_DATE.sub("", text)))


def _only_continues(line: Line, layout: Layout) -> bool:
    texts = layout.cells(line, "description", "counterparty", "memo")
    return sum(map(bool, texts)) == sum(map(bool, line.cells))


def _is_summary(line: Line, layout: Layout, dated: bool, priced: bool, at_edge: bool) -> bool:
    texts = layout.cells(line, "counterparty", "description", "memo", "type")
    named = is_balance_line(next(filter(None, texts), ""), at_edge)
    if named or (dated and priced):
        return named
    if dated:
        return any(is_balance_line(cell, loosely=True) for cell in line.cells)
    # A purchase at a Total filling station whose date is damaged is no total.
    damaged = re.match(r"\d", layout.cell(line, "date"))
    return not damaged and mentions_summary(" ".join(line.cells))


def _is_bare_balance(line: Line, section: Section) -> bool:
    """A file with no header can end in a shorter line: a date, the balance, the account."""
    others = (other for other in section.lines[1:-1] or section.lines if other is not line)
    return (
        not section.layout.names
        and bool(_ACCOUNT_NUMBER.fullmatch(line.cells[-1]))
        and sum(map(bool, line.cells)) == 3
        and len(line.cells) < min((len(other.cells) for other in others), default=0)
    )


def _is_part_of(batch: Line, line: Line, layout: Layout) -> bool:
    own_id = layout.cell(line, "id")
    return bool(layout.cell(line, "part") and own_id) and own_id == layout.cell(batch, "id")


def _is_hold(line: Line, layout: Layout) -> bool:
    """It has no booking date, and its figure stands in a column for reserved amounts."""
    return not layout.cell(line, "date") and any(layout.cells(line, "amount")[1:])


def _entry(line: Line, layout: Layout, order: DateOrder, waiting: bool) -> _Entry:
    booked = layout.cell(line, "date")
    if date_readings(booked) or (re.search(r"\w", booked) and not is_pending(booked)):
        return _Entry(line, iso_day(booked, order), waiting)
    # No booking date yet: the row is pending, and any other date of it will do until it posts.
    other = next(filter(date_readings, layout.cells(line, "date", "value_date")), "")
    return _Entry(line, None if waiting and not other else iso_day(other, order), True)


def _check_figures(line: Line, layout: Layout, mark: DecimalMark) -> None:
    figures = [text for role in MONEY_ROLES if (text := layout.figure(line, role))]
    for text in figures or [""]:
        exact_amount(text, mark)
    overlong = layout.names and any(line.cells[len(layout.names) :])
    if overlong and not all(re.search(r"[.,]\d|^0$", text) for text in figures):
        raise BadRow("it has more cells than the header, so a separator may have split a value")


def _report(statement: Statement, line: Line, cause: str) -> None:
    statement.problems.append(f"{line.place} was not read: {cause} ({_shown(line)}).")


def _leave_out(statement: Statement, line: Line, cause: str) -> None:
    statement.problems.append(
        f"{line.place} is not booked and was left out: {cause} ({_shown(line)})."
    )


def _shown(line: Line) -> str:
    return " | ".join(filter(None, line.cells))[:120]


def _account_names(section: Section, lines: list[Line]) -> list[str | None]:
    """A column names the account if it is always filled and its values repeat."""
    for role in ("account", "account_number"):
        names: list[str | None] = [section.layout.cell(line, role).strip('"') for line in lines]
        several = min(MAX_ACCOUNTS, max(2, len(lines) // 2))
        if all(names) and len(set(names)) <= (several if role == "account" else 1):
            return names
    return [section.account] * len(lines)


def _row(entry: _Entry, amount: Decimal, section: Section, mark: DecimalMark) -> Row:
    line, layout = entry.line, section.layout
    role = next(role for role in MONEY_ROLES if layout.figure(line, role))
    figure = layout.cell(line, role)
    written = None if _BARE.fullmatch(figure) else read_amount(figure)
    stated = currency_code(layout.cell(line, "currency"))
    currency = (written and written.currency) or layout.heading(
        layout.column_in(line, role)
    ).currency
    parties = ("payer", "counterparty") if amount > 0 else ("counterparty", "payer")
    # Some banks put account numbers in these columns.
    names = (cell for cell in layout.cells(line, *parties) if any(map(str.isalpha, cell)))
    counterparty = next(names, "")
    main, others = _description_columns(layout)
    memo = tidy(*(line.cell(column) for column in others), *layout.cells(line, "memo"))
    reference = tidy(*layout.cells(line, "reference"))
    description = tidy(*(line.cell(column) for column in main)) or counterparty or memo
    row = Row(
        date=entry.day,
        amount=format_amount(amount),
        currency=currency or stated or section.currency,
        description=tidy(description or layout.cell(line, "type") or reference, *entry.continued),
        counterparty=counterparty,
        memo=memo,
        reference=reference,
        bank_id=layout.cell(line, "id"),
        pending=entry.pending,
    )
    for text in layout.cells(line, "original_amount") + layout.cells(line, "amount")[1:]:
        if original := read_amount(text):
            named = currency_code(layout.cell(line, "original_currency"))
            return with_original(
                row, parse_amount(text, mark), original.currency or named or stated
            )
    return row


def _description_columns(layout: Layout) -> tuple[list[int], list[int]]:
    """The preferred description column with its numbered parts, and the other ones."""
    columns = layout.roles["description"]
    rank = layout.heading(layout.column("description")).rank
    parts = {
        layout.heading(c).part or 0: c for c in columns[::-1] if layout.heading(c).rank == rank
    }
    # Beside "Description 1", a plain "Description" describes the account.
    main = [parts[part] for part in sorted(parts) if part or 1 not in parts]
    return main, [column for column in columns if column not in parts.values()]
