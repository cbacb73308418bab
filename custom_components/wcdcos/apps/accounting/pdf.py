"""The text on a PDF's pages, as rows of cells with their positions."""

import io
import logging
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTFigure
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value

# In heights of a letter.
_WORD_GAP = 0.13
_TWO_SPACES = 0.45
_CELL_GAP = 0.75
_SAME_ROW = 0.45

# Text in brackets, which may hold others; a bracket that this cannot follow, or an inline image,
# with all after it; or else operators that only draw or colour, with their numbers.
_TEXT_OR_DRAWING = re.compile(
    rb"(<[\da-fA-F\s]*+>|\((?:[^\\()]|\\.|\((?:[^\\()]|\\.)*+\))*+\)|(?:\(|\bBI\b).*)"
    rb"|(?<!\s)(?:\s++(?:[-+.\d]++\s++){0,6}+(?:re|rg|RG|[fW]\*?|[mlcvyhnSgGwJj])(?=\s))++",
    re.DOTALL,
)

# It logs each flaw that it works around.
logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


@dataclass(frozen=True, slots=True)
class Cell:
    """Words with no wide gap between them. Positions are points from the page's left edge."""

    text: str
    left: float
    right: float


type Page = list[list[Cell]]
"""Its rows from the top."""


class PdfError(Exception):
    """The message goes on from the file's name."""


class Encrypted(PdfError):
    pass


class _TextInterpreter(PDFPageInterpreter):
    def execute(self, streams: Sequence[object]) -> None:
        """pdfminer's time goes into reading operators, and many only draw lines and logos."""
        for stream in map(stream_value, streams):
            stream.data = _TEXT_OR_DRAWING.sub(rb"\1", stream.get_data())
        super().execute(streams)


def read_pages(data: bytes, choose: Callable[[int], Iterable[int]] = range) -> list[Page]:
    """`choose` is told the number of pages, and gives the indexes of those to read."""
    try:
        pages = list(PDFPage.get_pages(io.BytesIO(data)))
    except PDFEncryptionError:
        raise Encrypted("is protected by a password") from None
    except Exception as error:  # pdfminer raises nearly any type for a broken file.
        raise PdfError("is a damaged PDF") from error
    resources = PDFResourceManager()
    return [_rows(_letters(pages[index], resources)) for index in choose(len(pages))]


def _letters(page: PDFPage, resources: PDFResourceManager) -> list[LTChar]:
    device = PDFPageAggregator(resources)
    try:
        _TextInterpreter(resources, device).process_page(page)
    except Exception as error:
        raise PdfError("is a damaged PDF") from error
    return list(_upright(device.get_result()))


def _upright(items: Iterable[object]) -> Iterator[LTChar]:
    """Without the text that runs up a margin or across the page as a watermark."""
    for item in items:
        if isinstance(item, LTFigure):
            yield from _upright(item)
        elif isinstance(item, LTChar) and abs(item.matrix[1]) <= 0.1 * abs(item.matrix[0]):
            yield item


def _rows(letters: list[LTChar]) -> Page:
    rows: list[list[LTChar]] = []
    for letter in sorted(letters, key=lambda letter: -letter.matrix[5]):
        first = rows[-1][0] if rows else letter
        drop = first.matrix[5] - letter.matrix[5]
        if rows and drop <= _SAME_ROW * min(first.height, letter.height):
            rows[-1].append(letter)
        else:
            rows.append([letter])
    return list(filter(None, map(_cells, rows)))


def _cells(row: list[LTChar]) -> list[Cell]:
    runs: list[tuple[list[str], LTChar, LTChar]] = []
    spaces = 0
    for letter in sorted(row, key=attrgetter("x0")):
        text = letter.get_text()
        if text.isspace():
            spaces += 1
            continue
        gap = (letter.x0 - runs[-1][2].x1) / (letter.height or 1) if runs else math.inf
        if gap > (_TWO_SPACES if spaces > 1 else _CELL_GAP):
            runs.append(([text], letter, letter))
        else:
            texts, first, last = runs[-1]
            # Bold type can be made by printing each letter twice.
            if text != last.get_text() or letter.x0 - last.x0 >= 0.3 * letter.width:
                texts.append(f" {text}" if gap > _WORD_GAP else text)
                runs[-1] = texts, first, letter
        spaces = 0
    return [
        Cell(unicodedata.normalize("NFKC", "".join(texts)), first.x0, last.x1)
        for texts, first, last in runs
    ]
