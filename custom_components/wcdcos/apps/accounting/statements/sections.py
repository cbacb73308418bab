"""Find the tables in a grid: their title rows, header and body."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from ..dates import date_readings, fold
from ..money import CURRENCY_CODES, read_amount
from .grids import Line
from .headings import heading, heading_key
from .layout import MONEY_ROLES, Layout, find_layout
from .model import Answers, asking_about
from .transfers import as_ledger

_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?\b")
_ACCOUNT = re.compile(
    r"(?:account|konto|rekening|compte|cuenta|conto)\D{0,60}?(\d[\d*-]{4,}\d)(?![\d.,/])", re.I
)
_CURRENCY = re.compile(
    r"(?i:currency|währung|devise|moneda|divisa|munt|waluta)\W{1,5}([A-Z]{3})\b"
    r"|\d[.,]\d\d ([A-Z]{3})\b"
)
_MAX_TITLE_LINES = 20
_SPREADSHEET_EPOCH = date(1899, 12, 30)


@dataclass
class Section:
    layout: Layout
    lines: list[Line]
    title: str
    account: str | None
    currency: str | None
    key: str
    """That of the file's layout."""


@dataclass
class _Block:
    above: list[Line]
    names: list[str]
    lines: list[Line] = field(default_factory=list)


def find_sections(grid: list[Line], answers: Answers) -> list[Section]:
    """One section for each header. A file may hold several tables, or repeat its header."""
    blocks = _headed_blocks(grid, answers) or _unheaded_blocks(grid)
    key = _layout_key(blocks[0]) if blocks else ""
    sections = []
    for block in blocks:
        lines = _with_serial_dates(block)
        with asking_about(key):
            if ledger := as_ledger(block.names, lines, answers):
                names, lines = ledger
                layout = find_layout(names, lines, replace(answers, columns={"amount": 1}))
            else:
                layout = find_layout(block.names, lines, answers)
        # A sorted sheet can have its header among the rows.
        strays = [line for line in block.above if _fits(line, layout)]
        title = "\n".join(" ".join(line.cells) for line in block.above if not _fits(line, layout))
        sections.append(
            Section(layout, strays + lines, title, account_in(title), _currency(title), key)
        )
    return sections


def _layout_key(block: _Block) -> str:
    if names := "|".join(filter(None, map(heading_key, block.names))):
        return f"table {hashlib.sha256(names.encode()).hexdigest()[:12]}"
    first = next(filter(Line.has_date_and_amount, block.lines))
    return f"table of {len(first.cells)} columns"


def _headed_blocks(grid: list[Line], answers: Answers) -> list[_Block]:
    answered = {heading_key(name) for name in answers.columns.values() if isinstance(name, str)}
    blocks: list[_Block] = []
    loose: list[Line] = []
    for line in grid:
        if not _is_header(line, answered):
            (blocks[-1].lines if blocks else loose).append(line)
        elif not blocks:
            blocks.append(_Block(loose, line.cells))
        else:
            body = blocks[-1].lines
            end = len(body)
            floor = max(0, end - _MAX_TITLE_LINES)
            while end > floor and not body[end - 1].has_date_and_amount():
                end -= 1
            account = account_in("\n".join(" ".join(line.cells) for line in body[end:]))
            if account or line.cells != blocks[-1].names:
                # The lines stay with the table above too, which reports any that is a damaged row.
                above = body[end:] if account else blocks[-1].above[:_MAX_TITLE_LINES] + body[end:]
                blocks.append(_Block([t for t in above if not t.has_date_and_amount()], line.cells))
    return blocks


def _is_header(line: Line, answered: set[str]) -> bool:
    if any(map(date_readings, line.cells)):
        return False
    roles = {heading(cell).role for cell in line.cells}
    if roles & {"date", "value_date"} and roles & {*MONEY_ROLES, "direction"}:
        return not any(map(read_amount, line.cells))
    return len(answered) > 1 and answered <= set(map(heading_key, line.cells))


def _unheaded_blocks(grid: list[Line]) -> list[_Block]:
    """A table with no header, or one in words that are not known."""
    rows = [index for index, line in enumerate(grid) if line.has_date_and_amount()]
    if not rows:
        return []
    width = min(sum(map(bool, grid[index].cells)) for index in rows)
    for index in reversed(range(rows[0])):
        cells = grid[index].cells
        wordy = not any(read_amount(cell) or date_readings(cell) for cell in cells)
        if wordy and sum(map(bool, cells)) >= width:
            return [_Block(grid[:index], cells, grid[index + 1 :])]
    # Any line as wide as the rows may be a damaged one, and has to be reported.
    first = next(i for i, line in enumerate(grid) if sum(map(bool, line.cells)) >= width)
    return [_Block(grid[:first], [], grid[first:])]


def _with_serial_dates(block: _Block) -> list[Line]:
    """Spell out the day numbers that a spreadsheet leaves in an unformatted date column."""
    columns = [
        c for c, name in enumerate(block.names) if (heading(name).role or "").endswith("date")
    ]
    for line in block.lines:
        for column in columns:
            if serial := re.fullmatch(r"([3-6]\d{4})(?:[.,]\d+)?", line.cell(column)):
                line.cells[column] = str(_SPREADSHEET_EPOCH + timedelta(int(serial[1])))
    return block.lines


def _fits(line: Line, layout: Layout) -> bool:
    return (
        len(line.cells) >= len(layout.names)
        and bool(date_readings(layout.cell(line, "date")))
        and any(read_amount(layout.cell(line, role)) for role in MONEY_ROLES)
    )


def account_in(title: str) -> str | None:
    if iban := _IBAN.search(title):
        return iban[0].replace(" ", "")
    numbers = (found[1] for found in _ACCOUNT.finditer(fold(title)))
    return next(
        (
            number
            for number in numbers
            if not re.fullmatch(r"\d{4}-\d\d(-\d\d)?|\d\d-\d\d-\d{4}", number)
        ),
        None,
    )


def _currency(title: str) -> str | None:
    codes = {found[1] or found[2] for found in _CURRENCY.finditer(title)} & CURRENCY_CODES
    return codes.pop() if len(codes) == 1 else None
