"""A PDF's attached e-invoice, or else the text of its pages."""

import io
import logging

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from .model import Unreadable, scanned

# A long bill has its sums at the front or at the back.
FIRST_PAGES = 6
LAST_PAGES = 2
# A page with more drawing instructions than this is artwork, and takes seconds to go through.
MAX_PAGE_BYTES = 1_000_000

# pypdf logs each flaw that it works around; the ones that matter become problems.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def open_pdf(data: bytes) -> tuple[str, list[bytes]]:
    """The text, laid out as on the page, and the attached XML files."""
    try:
        reader = PdfReader(io.BytesIO(data))
        attached = [
            content
            for name, contents in reader.attachments.items()
            if name.lower().endswith(".xml")
            for content in contents
        ]
        count = len(reader.pages)
        numbers = [n for n in range(count) if n < FIRST_PAGES or n >= count - LAST_PAGES]
        text = "\n".join(
            page.extract_text(extraction_mode="layout", layout_mode_space_vertically=False)
            for page in (reader.pages[number] for number in numbers)
            if (contents := page.get_contents()) is not None
            and len(contents.get_data()) <= MAX_PAGE_BYTES
        )
    except (FileNotDecryptedError, DependencyError) as error:
        raise Unreadable("encrypted", "is protected by a password") from error
    except Exception as error:  # pypdf raises nearly any type for a broken file
        raise Unreadable("damaged", "is a damaged PDF") from error
    if not attached and not text.strip():
        raise scanned()
    return text, attached
