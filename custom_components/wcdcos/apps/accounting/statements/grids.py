"""Lines of cells, and how CSV text becomes them."""

import _csv
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from ..dates import date_readings
from ..money import read_amount
from ..rows import MAX_TEXT, tidy
from .headings import heading
from .model import MAX_ROWS, StatementError, too_many_rows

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
        separator = _separator(text)
        records = list(_records(text, separator))
        # A spreadsheet that expects another separator saves each line as one quoted cell.
        if not any(any(cells[1:]) for _, cells in records) and text.lstrip().startswith('"'):
            text = "\n".join("".join(cells) for _, cells in records)
            separator = _separator(text)
            records = list(_records(text, separator))
    except csv.Error as error:
        raise StatementError(f"The file is damaged, or a quote is not closed: {error}.") from None
    for place, cells in records:
        if any(_swallows_rows(cell, separator) for cell in cells if "\n" in cell):
            raise StatementError(f"{place} opens a quote that is not closed, so rows run together.")
    return filled_lines(records)


def _records(text: str, separator: str) -> Iterator[tuple[str, list[str]]]:
    lines = io.StringIO(text).readlines()

    def reader(start: int, strict: bool) -> _csv.Reader:
        rest = map(lines.__getitem__, range(start, len(lines)))
        return csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=strict)

    done = width = 0
    while done < len(lines):
        start, records = done, reader(done, strict=True)
        try:
            for cells in records:
                if len(cells) > width > 2 and '"' in lines[done]:
                    cells = _rejoined(cells, separator, width)
                yield f"Line {done + 1}", cells
                done, width = start + records.line_num, len(cells) or width
        except csv.Error:
            records = reader(done, strict=False)
            cells, count = next(records), records.line_num
            bare = _with_bare_quotes(lines[done].rstrip(), separator)
            if bare and (len(bare) == width or len(cells) != width):
                cells, count = bare, 1
            yield f"Line {done + 1}", cells
            done += count


def _with_bare_quotes(line: str, separator: str) -> list[str] | None:
    """For a bank that does not double a text's quotes: one ends a cell only before another cell."""
    mark = re.escape(separator)
    following = rf'{mark}(?: *"|(?! )[^"{mark}]*(?:{mark}|$))'
    cell = re.compile(rf' *"(.*?)" *(?={following}|$)|(?! *")([^{mark}]*)')
    cells, position = [], 0
    while position <= len(line):
        if not (found := cell.match(line, position)):
            return None
        cells.append(found[1] or found[2] or "")
        position = found.end() + 1
    return cells


def _rejoined(cells: list[str], separator: str, width: int) -> list[str]:
    """Undo the split of a cell that has a quotation with the separator in it."""
    odd = [column for column, cell in enumerate(cells) if cell.count('"') % 2]
    if len(odd) != 2 or len(cells) - width != odd[1] - odd[0]:
        return cells
    first, end = odd[0], odd[1] + 1
    return [*cells[:first], f"{separator} ".join(cells[first:end]), *cells[end:]]


def filled_lines(records: Iterable[tuple[str, list[str]]]) -> list[Line]:
    lines = []
    for place, values in records:
        cells = list(map(_cell, values[:MAX_COLUMNS]))
        if any(cells):
            lines.append(Line(place, cells))
            if len(lines) > MAX_ROWS:
                raise too_many_rows()
    return lines


def _cell(value: str) -> str:
    if value.isascii() and value.isprintable() and not value.startswith(("=", "'")):
        return value.strip()[:MAX_TEXT]
    return tidy(_unquoted(value))


def _unquoted(value: str) -> str:
    """Some banks write ="0123" or '0123' to keep a spreadsheet from dropping the zero."""
    if value.startswith('="'):
        return value[2:-1]
    return value[1:-1] if value[:1] == value[-1:] == "'" else value


def _separator(text: str) -> str:
    """The one that gives the most transactions, and of those the most headings."""
    samples = {}
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            samples[separator] = filled_lines(islice(_records(text, separator), _LINES_SAMPLED))
    rows = {it: sum(map(Line.has_date_and_amount, lines)) for it, lines in samples.items()}
    best = [it for it in rows if rows[it] == max(rows.values())] or [_SEPARATORS[0]]
    return best[0] if len(best) == 1 else max(best, key=lambda it: _most_headings(samples[it]))


def _most_headings(lines: list[Line]) -> int:
    return max((sum(bool(heading(it).role) for it in line.cells) for line in lines), default=0)


def _swallows_rows(cell: str, separator: str) -> bool:
    later = (part.replace('"', "").split(separator) for part in cell.split("\n")[1:])
    return any(len(cells) > 2 and Line("", cells).has_date_and_amount() for cells in later)
