"""A mail's headers and parts, as text and bytes."""

import email
import email.policy
from collections.abc import Iterator
from contextlib import suppress
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from functools import lru_cache

from ..receipts.page import Envelope, clean

# Headers are read as plain text, which is several times faster than by their grammar.
_decode = lru_cache(maxsize=1024)(HeaderRegistry(use_default_map=False))


def parse(raw: bytes) -> Message:
    if b"\n" not in raw[:2000]:
        raw = raw.replace(b"\r", b"\n")
    return email.message_from_bytes(
        raw.lstrip(b"\xef\xbb\xbf \t\r\n"), policy=email.policy.compat32
    )


def _raw_header(message: Message, name: str) -> str:
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(value[:2000].encode(errors="surrogateescape").decode(errors="replace").split())


def decoded(value: str) -> str:
    return clean(str(_decode("subject", value)) if "=?" in value else value).strip()[:300]


def header(message: Message, name: str) -> str:
    return decoded(_raw_header(message, name))


def envelope_of(message: Message) -> Envelope:
    name, address = parseaddr(_raw_header(message, "from"), strict=False)
    sent = None
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(_raw_header(message, "date")).date()
    return Envelope(
        subject=header(message, "subject"),
        name=decoded(name),
        address=address[:300],
        recipient=decoded(parseaddr(_raw_header(message, "to"), strict=False)[0]),
        sent=sent if sent and 1970 < sent.year < 2200 else None,
        bulk="list-unsubscribe" in message or "list-id" in message,
    )


def leaves(message: Message) -> Iterator[Message]:
    """The parts of this mail, with an attached mail as one part."""
    parts = message.get_payload() if message.is_multipart() else None
    if message.get_content_maintype() == "multipart" and isinstance(parts, list):
        for part in parts:
            if isinstance(part, Message):
                yield from leaves(part)
    else:
        yield message


def content_of(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def text_of(part: Message) -> str:
    content = content_of(part)
    try:
        return content.decode(part.get_content_charset("utf-8"), "replace")
    except LookupError:
        return content.decode("utf-8", "replace")
