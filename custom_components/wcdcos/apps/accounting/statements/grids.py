"""Turn CSV text and xlsx workbooks into lines of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import islice

from ..dates import date_readings
from ..money import read_amount
from ..rows import tidy
from .headings import heading
from .model import MAX_ROWS, StatementError

MAX_COLUMNS = 200
MAX_UNPACKED_BYTES = 50 * 2**20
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
        raise _too_many_rows()
    try:
        separator = max(_SEPARATORS, key=lambda separator: _sense(text, separator))
        records = list(_records(text, separator))
    except csv.Error as error:
        raise StatementError(f"The file is damaged, or a quote is not closed: {error}.") from None
    for place, cells in records:
        if any(_swallows_rows(cell, separator) for cell in cells if "\n" in cell):
            raise StatementError(f"{place} opens a quote that is not closed, so rows run together.")
    return _lines(records)


def xlsx_grids(data: bytes) -> list[list[Line]]:
    """The lines of each visible sheet."""
    import openpyxl  # Slow to import, and few banks need it.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not any(name.startswith("xl/") for name in archive.namelist()):
                raise StatementError("The file is a zip archive, not an xlsx workbook. Unpack it.")
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise StatementError(
                    f"The workbook unpacks past the limit of {MAX_UNPACKED_BYTES >> 20} MiB."
                )
        grids = []
        with warnings.catch_warnings(action="ignore"):  # They are about styles, which are not read.
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    # Banks often declare a wrong size, which would cut the sheet short.
                    sheet.reset_dimensions()
                    grids.append(_lines(_sheet_records(sheet.title, sheet.values)))
    except StatementError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise StatementError(f"The workbook is damaged ({type(error).__name__}).") from None
    return grids


def _records(text: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    start = 1
    for cells in reader:
        yield f"Line {start}", cells
        start = reader.line_num + 1


def _sheet_records(title: str, rows: Iterable[Iterable[object]]) -> Iterator[tuple[str, list[str]]]:
    for number, values in enumerate(rows, 1):
        if number > 2**20:
            raise _too_many_rows()
        yield f'Row {number} of "{title}"', [_cell_text(v) for v in islice(values, MAX_COLUMNS)]


def _lines(records: Iterable[tuple[str, list[str]]]) -> list[Line]:
    lines = []
    for place, values in records:
        # Some banks write ="0123" to keep a spreadsheet from dropping the zero.
        cells = [tidy(v[2:-1] if v.startswith('="') else v) for v in values[:MAX_COLUMNS]]
        if any(cells):
            lines.append(Line(place, cells))
            if len(lines) > MAX_ROWS:
                raise _too_many_rows()
    return lines


def _sense(text: str, separator: str) -> tuple[int, int]:
    try:
        lines = _lines(islice(_records(text, separator), _LINES_SAMPLED))
    except csv.Error:
        return -1, 0
    headings = max((sum(bool(heading(c).role) for c in line.cells) for line in lines), default=0)
    return sum(line.has_date_and_amount() for line in lines), headings


def _swallows_rows(cell: str, separator: str) -> bool:
    later = (part.replace('"', "").split(separator) for part in cell.split("\n")[1:])
    return any(len(cells) > 2 and Line("", cells).has_date_and_amount() for cells in later)


def _cell_text(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float):
        # A spreadsheet keeps 15 digits. The added zero stops 1.234 from reading as thousands.
        text = f"{Decimal(f'{round(value, 10):.15g}'):f}"
        return f"{text}0" if re.search(r"\.\d{3}$", text) else text
    return "" if value is None else str(value)


def _too_many_rows() -> StatementError:
    return StatementError(f"The file has more than the limit of {MAX_ROWS:,} rows. Split it.")
