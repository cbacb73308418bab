"""Reading a PDF or an XML file, attached or loose."""

from contextlib import suppress
from dataclasses import replace

from .einvoice import read_einvoice
from .model import MAX_TEXT, Receipt, Unreadable
from .page import Envelope, split_lines
from .reader import read_page

MAX_DOCUMENT_BYTES = 10 * 2**20
_LEADING = b"\xef\xbb\xbf \t\r\n"


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(_LEADING).startswith(b"%PDF-")


def is_xml(data: bytes) -> bool:
    return data[:1024].lstrip(_LEADING).startswith((b"<", b"\xff\xfe<\x00", b"\xfe\xff\x00<"))


def read_document(data: bytes, envelope: Envelope) -> list[Receipt]:
    """Raises Unreadable, or NotAReceipt if the document says that it is none."""
    if len(data) > MAX_DOCUMENT_BYTES:
        raise Unreadable("oversized", f"is larger than {MAX_DOCUMENT_BYTES >> 20} MiB")
    if is_xml(data):
        return list(filter(None, [read_einvoice(data.lstrip(b" \t\r\n"))]))
    if not is_pdf(data):
        raise Unreadable("damaged", "is damaged")
    # pypdf takes longer to import than most syncs take to run.
    from .pdf import open_pdf

    text, attached = open_pdf(data)
    lines = split_lines(text)
    for xml in attached:
        with suppress(Unreadable):
            if receipt := read_einvoice(xml):
                return [replace(receipt, text="\n".join(lines)[:MAX_TEXT] or receipt.text)]
    return read_page(envelope, lines, document=True)


def picture_suffix(data: bytes) -> str:
    """For the kinds of picture that models take. Empty for anything else."""
    if data[8:12] == b"WEBP" or data[4:12] in (b"ftypheic", b"ftypmif1"):
        return ".webp" if data[8:12] == b"WEBP" else ".heic"
    return {b"\xff\xd8\xff": ".jpg", b"\x89PN": ".png"}.get(data[:3], "")
