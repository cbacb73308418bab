"""A printed row, taken apart into its dates, words and figures."""

import re
from dataclasses import dataclass, replace

from ...dates import date_readings
from ...money import read_amount
from ...pdf import Cell, Page

_CENTS = re.compile(r"\d[.,]\d\d(?![\d.,/])")
_WHOLE = re.compile(r"\D{0,4}(?:0|[1-9]\d{0,2}(?:[., ]\d{3})*|[1-9]\d{3,6})\D{0,4}")
_NUMERIC_DAY = re.compile(r"(\d\d?)([./-])(\d\d?)\.?")
_NAMED_DAY = re.compile(r"\d\d?(?:st|nd|rd|th|\.)?[ /-]?[^\W\d]{3,}\.?|[^\W\d]{3,}\.? ?\d\d?")
_LEAP_YEAR = 2024


@dataclass(slots=True)
class Printed:
    number: int
    page: int
    cells: list[Cell]
    dates: list[str]
    """Those that it starts with."""
    words: list[Cell]
    figures: list[Cell]

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def wording(self) -> str:
        return " ".join(cell.text for cell in self.words)


def printed_lines(pages: list[Page]) -> list[Printed]:
    rows = [(number, row) for number, page in enumerate(pages, 1) for row in page]
    # In a currency with cents, a whole number is a reference or a count.
    cents = any(_is_figure(cell.text, True) for _, row in rows for cell in row[1:])
    return [_taken_apart(number, page, row, cents) for number, (page, row) in enumerate(rows)]


def with_year(text: str, year: int = _LEAP_YEAR) -> str:
    """The date with that year, if it has none."""
    if found := _NUMERIC_DAY.fullmatch(text):
        return found[2].join((found[1], found[3], str(year)))
    if found := re.fullmatch(r"(\d\d?)月(\d\d?)日", text):
        return f"{year}-{found[1]}-{found[2]}"
    return f"{text} {year}" if _NAMED_DAY.fullmatch(text) else text


def overlap(one: Cell, other: Cell) -> bool:
    return one.left < other.right and other.left < one.right


def _is_figure(text: str, cents: bool) -> bool:
    return bool((_CENTS.search(text) if cents else _WHOLE.fullmatch(text)) and read_amount(text))


def _taken_apart(number: int, page: int, row: list[Cell], cents: bool) -> Printed:
    # A cheque's or a receipt's number can stand before the date.
    numbered = len(row) > 2 and row[0].text.isdigit() and bool(_leading_date(row[1].text))
    words, rest = row[:numbered], row[numbered:]
    dates: list[str] = []
    while rest and len(dates) < 2 and (found := _leading_date(rest[0].text)):
        # 12.05 after a date, with no other figure to follow, is an amount.
        if _is_figure(found, True) and not any(_is_figure(c.text, cents) for c in rest[1:]):
            break
        dates.append(found)
        after = rest[0].text[len(found) :].strip()
        rest = [_tail(rest[0], after)] * bool(after) + rest[1:]
    figures: list[Cell] = []
    for cell in _with_signs(rest, cents):
        (figures if _is_figure(cell.text, cents) else words).append(cell)
    if words and not figures and cents:
        words[-1], figures = _split_figure(words[-1])
    # A table of each day's balance can have several days on a line.
    if dates and all(_leading_date(cell.text) == cell.text for cell in words):
        words = []
    return Printed(number, page, row, dates, words, figures)


def _leading_date(text: str) -> str:
    parts = text.split(" ")
    for count in range(min(len(parts), 5), 0, -1):
        start = " ".join(parts[:count])
        # In "3 May 24 HOUR GYM", 24 is no year.
        short_year = 1 < count < len(parts) and not re.search(r"\d{4}", start)
        dated = with_year(start)
        if not start.isdigit() and date_readings(dated) and (dated != start or not short_year):
            return start
    return ""


def _tail(cell: Cell, text: str) -> Cell:
    return Cell(
        text, cell.right - (cell.right - cell.left) * len(text) / len(cell.text), cell.right
    )


def _with_signs(cells: list[Cell], cents: bool) -> list[Cell]:
    """Give each figure the sign, mark or currency that is printed apart from it."""
    joined: list[Cell] = []
    for cell in cells:
        text = re.sub(r"\bOD$", "DR", cell.text)
        if joined:
            last = joined[-1]
            both, near = f"{last.text} {text}", cell.left - last.right < 40
            if near and _is_figure(both, cents) and not re.search(r"\d", text):
                joined[-1] = replace(last, text=both)
                continue
            if near and _is_figure(both, cents) and not re.search(r"\d", last.text):
                joined[-1] = replace(cell, text=both)
                continue
        joined.append(replace(cell, text=text))
    return joined


def _split_figure(cell: Cell) -> tuple[Cell, list[Cell]]:
    """A long text can run up to its amount, and a label often does."""
    parts = cell.text.split(" ")
    for count in (3, 2, 1):
        end = " ".join(parts[-count:])
        apart = len(re.findall(r"\d ", end)) <= (not end[-1].isdigit())
        if len(parts) > count and apart and not end.startswith("- ") and _is_figure(end, True):
            return replace(cell, text=" ".join(parts[:-count])), [_tail(cell, end)]
    return cell, []
