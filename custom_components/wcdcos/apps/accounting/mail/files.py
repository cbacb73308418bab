"""Reading a file from the mail folder: a mail, a mailbox, a PDF or an e-invoice."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from ..receipts.documents import MAX_DOCUMENT_BYTES, is_pdf, is_xml, read_document
from ..receipts.kinds import NotAReceipt
from ..receipts.model import Reading, Unreadable
from ..receipts.page import Envelope
from .guard import guarded
from .message import MAX_MAIL_BYTES, NOT_MAIL, identified, read_message

# The line that starts a message in a mailbox has a time, which a sentence with "From " has not.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S+ +.*\d:\d\d.*|\S*)\s*")
_LONGEST_SEPARATOR = 1024
_ESCAPED = re.compile(rb">+From ")


def read_file(name: str, stream: BinaryIO) -> Iterator[Reading]:
    """One reading for each mail or document in the file, which is known by its content.

    A mailbox is read one message at a time. Bad content is a problem, never an exception.
    """
    return (read() for read in split_file(name, stream))


def split_file(name: str, stream: BinaryIO) -> Iterator[Callable[[], Reading]]:
    """For each mail or document, the call that reads it. Splitting parses nothing."""
    head = stream.readline(_LONGEST_SEPARATOR)
    while head and not head.strip():
        head = stream.readline(_LONGEST_SEPARATOR)
    if _SEPARATOR.fullmatch(head):
        for number, raw in enumerate(_messages(stream), 1):
            yield partial(read_message, raw, f'Message {number} in "{name}"')
    elif is_pdf(head) or is_xml(head):
        data = head + stream.read(MAX_DOCUMENT_BYTES + 1)
        yield partial(guarded, partial(_read_loose, f'"{name}"', data), lambda: f'"{name}"')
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
    try:
        receipts = read_document(data, Envelope())
    except NotAReceipt:
        return Reading()
    except Unreadable as error:
        return Reading(problems=[error.problem(name)])
    if receipts:
        return Reading([identified(it, data + b"+" * n) for n, it in enumerate(receipts)])
    return Reading(problems=[] if is_pdf(data) else [NOT_MAIL.problem(name)])
