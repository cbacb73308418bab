"""Lines of cells, and how CSV text becomes them."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from ..dates import date_readings
from ..money import read_amount
from ..rows import tidy
from .headings import heading
from .model import MAX_ROWS, StatementError

MAX_COLUMNS = 200
_SEPARATORS = ",;\t|"
_LINES_SAMPLED = 150


@dataclass(frozen=True, slots=True)
class Line:
    place: str
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def has_date_and_amount(self) -> bool:
        """Whether it looks like a transaction, whatever the columns are."""
        dates = [column for column, cell in enumerate(self.cells) if date_readings(cell)]
        return bool(dates) and any(
            read_amount(cell) and dates != [column] for column, cell in enumerate(self.cells)
        )


def csv_grid(text: str) -> list[Line]:
    """The lines that are not blank, split by the separator that makes the most sense of them."""
    if text.count("\n") > 2 * MAX_ROWS:
        raise too_many_rows()
    try:
        separator = max(_SEPARATORS, key=lambda separator: _sense(text, separator))
        records = list(_records(text, separator))
        # A spreadsheet that expects another separator saves each line as one quoted cell.
        if not any(any(cells[1:]) for _, cells in records) and text.lstrip().startswith('"'):
            text = "\n".join("".join(cells) for _, cells in records)
            separator = max(_SEPARATORS, key=lambda separator: _sense(text, separator))
            records = list(_records(text, separator))
    except csv.Error as error:
        raise StatementError(f"The file is damaged, or a quote is not closed: {error}.") from None
    for place, cells in records:
        if any(_swallows_rows(cell, separator) for cell in cells if "\n" in cell):
            raise StatementError(f"{place} opens a quote that is not closed, so rows run together.")
    return filled_lines(records)


def _records(text: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    start = 1
    for cells in reader:
        yield f"Line {start}", cells
        start = reader.line_num + 1


def filled_lines(records: Iterable[tuple[str, list[str]]]) -> list[Line]:
    lines = []
    for place, values in records:
        cells = [tidy(_unquoted(value)) for value in values[:MAX_COLUMNS]]
        if any(cells):
            lines.append(Line(place, cells))
            if len(lines) > MAX_ROWS:
                raise too_many_rows()
    return lines


def _unquoted(value: str) -> str:
    """Some banks write ="0123" or '0123' to keep a spreadsheet from dropping the zero."""
    if value.startswith('="'):
        return value[2:-1]
    return value[1:-1] if value[:1] == value[-1:] == "'" else value


def _sense(text: str, separator: str) -> tuple[int, int]:
    try:
        lines = filled_lines(islice(_records(text, separator), _LINES_SAMPLED))
    except csv.Error:
        return -1, 0
    headings = max((sum(bool(heading(c).role) for c in line.cells) for line in lines), default=0)
    return sum(line.has_date_and_amount() for line in lines), headings


def _swallows_rows(cell: str, separator: str) -> bool:
    later = (part.replace('"', "").split(separator) for part in cell.split("\n")[1:])
    return any(len(cells) > 2 and Line("", cells).has_date_and_amount() for cells in later)


def too_many_rows() -> StatementError:
    return StatementError(f"The file has more than the limit of {MAX_ROWS:,} rows. Split it.")
