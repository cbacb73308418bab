"""Turn workbooks into lines of cells: xlsx, xls, and the web pages that banks name .xls."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from html.parser import HTMLParser
from itertools import islice

from .grids import MAX_COLUMNS, Line, filled_lines
from .model import MAX_ROWS, MAX_UNPACKED_BYTES, StatementError, too_many_rows


def xlsx_grids(data: bytes) -> list[list[Line]]:
    """The lines of each visible sheet."""
    import openpyxl  # Slow to import, and few banks need it.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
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
                    grids.append(filled_lines(_sheet_records(sheet.title, sheet.values)))
    except StatementError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise StatementError(f"The workbook is damaged ({type(error).__name__}).") from None
    return grids


def xls_grids(data: bytes) -> list[list[Line]]:
    """The lines of each visible sheet of an Excel 97-2003 workbook."""
    import xlrd

    def value(cell: xlrd.sheet.Cell) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(float(cell.value), book.datemode)
        # Else the number of the error would pass for an amount.
        return "#ERROR" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    try:
        book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True)
        return [
            filled_lines(_sheet_records(sheet.name, (map(value, row) for row in sheet.get_rows())))
            for sheet in book.sheets()
            if not sheet.visibility
        ]
    except StatementError:
        raise
    except Exception:  # xlrd passes on whatever unpacking the bytes raises.
        raise StatementError(
            "The workbook is damaged or has a password. Save it without one, or export it again."
        ) from None


def html_grid(text: str) -> list[Line]:
    """The rows of all tables in a page."""
    if not re.search(r"</table\s*>", text[text.lower().rfind("<tr") :], re.IGNORECASE):
        raise StatementError("The file's table is cut off before its end. Download it again.")
    page = _Tables()
    page.feed(text)
    page.close()
    rows = (["".join(parts) for parts in row] for row in page.rows)
    return filled_lines((f"Row {number}", cells) for number, cells in enumerate(rows, 1))


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[list[str]]] = [[]]
        self._cell: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.rows.append([])
            if len(self.rows) > 2 * MAX_ROWS:
                raise too_many_rows()
        elif tag in ("td", "th"):
            span = re.match(r"\d{1,2}", dict(attrs).get("colspan") or "")
            self._cell = []
            if len(self.rows[-1]) < MAX_COLUMNS:
                self.rows[-1] += [self._cell, *[[]] * (int(span[0]) - 1 if span else 0)]
        elif tag in ("br", "p", "div"):
            self._cell.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._cell = []

    def handle_data(self, data: str) -> None:
        self._cell.append(data)


def _sheet_records(title: str, rows: Iterable[Iterable[object]]) -> Iterator[tuple[str, list[str]]]:
    for number, values in enumerate(rows, 1):
        if number > 2**20:
            raise too_many_rows()
        yield f'Row {number} of "{title}"', [_cell_text(v) for v in islice(values, MAX_COLUMNS)]


def _cell_text(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float):
        # A spreadsheet keeps 15 digits. The added zero stops 1.234 from reading as thousands.
        text = f"{Decimal(f'{round(value, 10):.15g}'):f}"
        return f"{text}0" if re.search(r"\.\d{3}$", text) else text
    return "" if value is None else str(value)
