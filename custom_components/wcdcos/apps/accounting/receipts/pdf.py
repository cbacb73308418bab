"""A PDF's attached e-invoice, or else the text of its pages."""

import io
import logging
from contextlib import suppress

from pypdf import PdfReader

from ..pdf import Encrypted, PdfError, read_pages
from .model import Unreadable, scanned

# A long bill has its sums at the front or at the back.
FIRST_PAGES = 6
LAST_PAGES = 2

# pypdf logs each flaw that it works around; the ones that matter become problems.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def open_pdf(data: bytes) -> tuple[str, list[bytes]]:
    """The text, with a tab between the cells of a row, and the attached XML files."""
    try:
        pages = read_pages(data, _front_and_back)
    except Encrypted as error:
        raise Unreadable("encrypted", "is protected by a password") from error
    except PdfError as error:
        raise Unreadable("damaged", "is a damaged PDF") from error
    text = "\n".join("\t".join(cell.text for cell in row) for page in pages for row in page)
    attached: list[bytes] = []
    with suppress(Exception):  # pypdf raises nearly any type for a file that it cannot follow
        for name, contents in PdfReader(io.BytesIO(data)).attachments.items():
            attached += contents if name.lower().endswith(".xml") else []
    if not attached and not text.strip():
        raise scanned()
    return text, attached


def _front_and_back(count: int) -> list[int]:
    return [number for number in range(count) if not FIRST_PAGES <= number < count - LAST_PAGES]
