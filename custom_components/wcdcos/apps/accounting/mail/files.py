"""Reading a file from the mail folder: a mail, a mailbox, a PDF or an e-invoice."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from ..receipts.documents import MAX_DOCUMENT_BYTES, is_pdf, is_xml, read_document
from ..receipts.kinds import NotAReceipt
from ..receipts.model import Reading, Unreadable
from ..receipts.page import Envelope
from .message import MAX_MAIL_BYTES, NOT_MAIL, identified, read_message

# The line that starts a message in a mailbox has a time, which a sentence with "From " has not.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S+ +.*\d:\d\d.*|\S*)\s*")
_ESCAPED = re.compile(rb">+From ")


def read_file(name: str, stream: BinaryIO) -> Iterator[Reading]:
    """One reading for each mail or document in the file, which is known by its content.

    A mailbox is read one message at a time. Bad content is a problem, never an exception.
    """
    head = stream.readline(1024)
    while head and not head.strip():
        head = stream.readline(1024)
    if _SEPARATOR.fullmatch(head):
        for number, raw in enumerate(_messages(stream), 1):
            yield read_message(raw, f'Message {number} in "{name}"')
    elif is_pdf(head) or is_xml(head):
        yield _read_loose(f'"{name}"', head + stream.read(MAX_DOCUMENT_BYTES + 1))
    elif head or not name.lower().endswith(".mbox"):
        yield read_message(head + stream.read(MAX_MAIL_BYTES + 1), f'"{name}"')


def _messages(stream: BinaryIO) -> Iterator[bytes]:
    message = bytearray()
    while line := stream.readline(2**16):
        if line.startswith(b"From ") and _SEPARATOR.fullmatch(line):
            yield bytes(message)
            message.clear()
        elif len(message) <= MAX_MAIL_BYTES:
            message += line[1:] if _ESCAPED.match(line) else line
    yield bytes(message)


def _read_loose(name: str, data: bytes) -> Reading:
    try:
        receipt = read_document(data, Envelope())
    except NotAReceipt:
        return Reading()
    except Unreadable as error:
        return Reading(problems=[error.problem(name)])
    if receipt:
        return Reading([identified(receipt, data)])
    return Reading(problems=[] if is_pdf(data) else [NOT_MAIL.problem(name)])
