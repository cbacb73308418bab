"""Reading a file from the mail folder: a mail, a mailbox, a document, a photo or an export."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from ..receipts.documents import MAX_DOCUMENT_BYTES, is_pdf, is_xml, picture_suffix, read_document
from ..receipts.kinds import NotAReceipt
from ..receipts.model import ProblemCode, Reading, Receipt, Scan, Unreadable, scanned
from ..receipts.page import Envelope
from .guard import guarded
from .message import MAX_MAIL_BYTES, NOT_MAIL, identified, read_message

# The line that starts a message in a mailbox has a time, which a sentence with "From " has not.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S+ +.*\d:\d\d.*|\S*)\s*")
_LONGEST_SEPARATOR = 1024
MAX_ZIP_BYTES = 100 * 2**20
MAX_TABLE_BYTES = 20 * 2**20
MAX_MEMBERS = 5000
_TABLES = (".csv", ".tsv", ".json")
_ESCAPED = re.compile(rb">+From ")


def read_file(name: str, stream: BinaryIO) -> Iterator[Reading]:
    """One reading for each mail or document in the file, which is known by its content.

    A mailbox is read one message at a time. Bad content is a problem, never an exception.
    """
    return (read() for read in split_file(name, stream))


def split_file(name: str, stream: BinaryIO) -> Iterator[Callable[[], Reading]]:
    """For each mail or document, the call that reads it. Splitting parses nothing."""
    head = stream.readline(_LONGEST_SEPARATOR)
    if head.startswith(b"PK\x03\x04"):
        yield from _split_zip(name, head + stream.read(MAX_ZIP_BYTES))
        return
    while head and not head.strip():
        head = stream.readline(_LONGEST_SEPARATOR)
    if _SEPARATOR.fullmatch(head):
        for number, raw in enumerate(_messages(stream), 1):
            yield partial(read_message, raw, f'Message {number} in "{name}"')
    elif is_pdf(head) or is_xml(head) or picture_suffix(head):
        data = head + stream.read(MAX_DOCUMENT_BYTES + 1)
        yield partial(guarded, partial(_read_loose, f'"{name}"', data), lambda: f'"{name}"')
    elif name.lower().endswith(_TABLES) or re.search(rb'(?i)order ?id"?[,;]', head):
        data = head + stream.read(MAX_TABLE_BYTES)
        yield partial(guarded, partial(_read_table, f'"{name}"', data), lambda: f'"{name}"')
    elif head or not name.lower().endswith(".mbox"):
        yield partial(read_message, head + stream.read(MAX_MAIL_BYTES + 1), f'"{name}"')


def _messages(stream: BinaryIO) -> Iterator[bytes]:
    message = bytearray()
    while line := stream.readline(2**16):
        if (
            line.startswith(b"From ")
            and len(line) <= _LONGEST_SEPARATOR
            and _SEPARATOR.fullmatch(line)
        ):
            yield bytes(message)
            message.clear()
        elif len(message) <= MAX_MAIL_BYTES:
            message += line[1:] if _ESCAPED.match(line) else line
    yield bytes(message)


def _read_loose(name: str, data: bytes) -> Reading:
    suffix = picture_suffix(data)
    try:
        if suffix and len(data) <= MAX_DOCUMENT_BYTES:
            raise scanned()
        receipts = read_document(data, Envelope())
    except NotAReceipt:
        return Reading()
    except Unreadable as error:
        scans = [Scan(name, data, suffix or ".pdf", identified(Receipt(), data))]
        return Reading([], [error.problem(name)], scans if error.code == "scanned" else [])
    if receipts:
        return Reading([identified(it, data + b"+" * n) for n, it in enumerate(receipts)])
    return Reading(problems=[] if is_pdf(data) else [NOT_MAIL.problem(name)])


def _read_table(name: str, data: bytes) -> Reading:
    from .order_history import read_order_history

    if len(data) > MAX_TABLE_BYTES:
        return _failed(name, "oversized", f"is larger than {MAX_TABLE_BYTES >> 20} MiB")
    return read_order_history(name, data) or Reading(problems=[NOT_MAIL.problem(name)])


def _failed(name: str, code: ProblemCode, reason: str) -> Reading:
    return Reading(problems=[Unreadable(code, reason).problem(name)])


def _split_zip(name: str, data: bytes) -> Iterator[Callable[[], Reading]]:
    """An export's tables of orders and refunds. A zip without those is read for its mail."""
    if len(data) > MAX_ZIP_BYTES:
        reason = f"is larger than {MAX_ZIP_BYTES >> 20} MiB. Unpack it, and add what is in it"
        yield partial(_failed, f'"{name}"', "oversized", reason)
        return
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [it for it in archive.infolist()[:MAX_MEMBERS] if "__MACOSX" not in it.filename]
        wanted = [it for it in members if _is_order_table(archive, it)] or [
            it for it in members if it.filename.lower().endswith((".eml", ".mbox", ".pdf", ".xml"))
        ]
        if not wanted or sum(it.file_size for it in wanted) > 5 * MAX_ZIP_BYTES:
            code: ProblemCode = "oversized" if wanted else "not_mail"
            reason = "unpacks to too much" if wanted else "holds no order history and no mail"
            yield partial(_failed, f'"{name}"', code, reason)
            return
        for member in wanted:
            with io.BufferedReader(archive.open(member)) as stream:  # type: ignore[type-var]
                if not stream.peek(2).startswith(b"PK"):
                    yield from split_file(f"{name}/{member.filename}", stream)
    except RuntimeError:
        yield partial(_failed, f'"{name}"', "encrypted", "has a password or an unknown packing")
    except zipfile.BadZipFile, zlib.error, EOFError, ValueError:
        yield partial(_failed, f'"{name}"', "damaged", "is a damaged zip file")


def _is_order_table(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    from .order_history import has_sales

    if not member.filename.lower().endswith(_TABLES):
        return False
    with archive.open(member) as stream:
        return has_sales(stream.read(8192))
