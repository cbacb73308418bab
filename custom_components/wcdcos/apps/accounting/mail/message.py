"""Reading one mail: its text, its attachments and the mail that it forwards."""

import email
import email.policy
import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from functools import lru_cache

from ..receipts.documents import is_pdf, read_document
from ..receipts.kinds import NotAReceipt, own_words, refuse_by_subject
from ..receipts.merging import merge
from ..receipts.model import MAX_TEXT, Reading, Receipt, Unreadable
from ..receipts.page import Envelope, clean, flatten, split_lines
from ..receipts.reader import read_page
from ..receipts.schema_org import read_structured
from ..receipts.words import kinds as words
from .forwarded import unquote, unwrap
from .markup import may_show_money, read_html

MAX_MAIL_BYTES = 40 * 2**20
MAX_ATTACHMENTS = 50
MAX_FORWARDS = 4

TOO_LARGE = Unreadable("oversized", f"is larger than {MAX_MAIL_BYTES >> 20} MiB")
NOT_MAIL = Unreadable("not_mail", "is not a mail (.eml, .mbox), a PDF or an e-invoice")

# Every header but these is read as plain text, which is several times faster.
_decode = lru_cache(maxsize=1024)(HeaderRegistry(use_default_map=False))


def read_message(raw: bytes, name: str = "The message") -> Reading:
    """The receipts in one mail. `name` is for problems, when the mail has no subject to go by."""
    if len(raw) > MAX_MAIL_BYTES:
        return Reading(problems=[TOO_LARGE.problem(name)])
    reading = Reading()
    try:
        message = _parse(raw)
        if not any(header in message for header in ("from", "subject", "message-id")):
            return Reading(problems=[NOT_MAIL.problem(name)])
        _read(message, reading, depth=0)
    except RecursionError, ValueError, LookupError:
        reading.problems.append(Unreadable("damaged", "is a damaged mail").problem(name))
        return reading
    found = re.search(r"[^<>\s]+", _header(message, "message-id").rpartition("<")[2])
    message_id = f"<{found[0]}>" if found else ""
    headers = [message_id, *(_header(message, key) for key in ("from", "date", "subject"))]
    reading.receipts = [
        identified(receipt, "\n".join([*headers, str(number), receipt.text]).encode(), message_id)
        for number, receipt in enumerate(reading.receipts)
    ]
    return reading


def identified(receipt: Receipt, content: bytes, message_id: str = "") -> Receipt:
    """The receipt with the id that its content gives it."""
    digest = hashlib.sha256(content).hexdigest()[:32]
    return replace(receipt, id=digest, message_id=message_id or f"<{digest}@receipt.invalid>")


def _parse(raw: bytes) -> Message:
    if b"\n" not in raw[:2000]:
        raw = raw.replace(b"\r", b"\n")
    return email.message_from_bytes(
        raw.lstrip(b"\xef\xbb\xbf \t\r\n"), policy=email.policy.compat32
    )


def _raw_header(message: Message, name: str) -> str:
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(value[:2000].encode(errors="surrogateescape").decode(errors="replace").split())


def _decoded(value: str) -> str:
    return clean(str(_decode("subject", value)) if "=?" in value else value).strip()[:300]


def _header(message: Message, name: str) -> str:
    return _decoded(_raw_header(message, name))


def _envelope(message: Message) -> Envelope:
    name, address = parseaddr(_raw_header(message, "from"), strict=False)
    sent = None
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(_raw_header(message, "date")).date()
    return Envelope(
        subject=_header(message, "subject"),
        name=_decoded(name),
        address=address[:300],
        sent=sent if sent and 1970 < sent.year < 2200 else None,
        bulk="list-unsubscribe" in message or "list-id" in message,
    )


def _leaves(message: Message) -> Iterator[Message]:
    """The parts of this mail, with an attached mail as one part."""
    parts = message.get_payload() if message.is_multipart() else None
    if message.get_content_maintype() == "multipart" and isinstance(parts, list):
        for part in parts:
            if isinstance(part, Message):
                yield from _leaves(part)
    else:
        yield message


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _read(message: Message, reading: Reading, depth: int) -> None:
    envelope = replace(_envelope(message), forwarded=depth > 0)
    texts: dict[str, list[str]] = {"text/html": [], "text/plain": []}
    attachments = []
    for part in _leaves(message):
        kind, filename = part.get_content_type(), _decoded(part.get_filename() or "")
        if kind == "message/rfc822" or filename.lower().endswith(".eml"):
            if depth < MAX_FORWARDS:
                inner = next(iter(list(part.walk())[1:]), None) or _parse(_content(part))
                _read(inner, reading, depth + 1)
        elif kind in texts and not filename.lower().endswith((".pdf", ".xml")):
            texts[kind].append(_text(part))
        else:
            attachments.append((filename, part))
    try:
        envelope, body = _read_body(envelope, *("\n".join(found) for found in texts.values()))
        refuse_by_subject(own_words(envelope.subject))
    except NotAReceipt:
        return
    attached = _read_attachments(attachments[:MAX_ATTACHMENTS], envelope, reading, bool(body))
    reading.receipts += [
        replace(
            receipt,
            merchant=receipt.merchant or envelope.name,
            aliases=tuple(
                dict.fromkeys(filter(None, (*receipt.aliases, *_named(receipt, envelope))))
            ),
            subject=envelope.subject,
            sender=envelope.address,
            date=receipt.date or envelope.sent,
        )
        for receipt in merge(attached + body)
    ]


def _named(receipt: Receipt, envelope: Envelope) -> tuple[str, ...]:
    """The sender's name, for a receipt whose data names another."""
    known = (receipt.merchant, *receipt.paid_via)
    covered = "@" in envelope.name or any(name in envelope.name for name in known)
    return () if covered else (envelope.name,)


def _text(part: Message) -> str:
    content = _content(part)
    try:
        return content.decode(part.get_content_charset("utf-8"), "replace")
    except LookupError:
        return content.decode("utf-8", "replace")


def _read_body(envelope: Envelope, html: str, plain: str) -> tuple[Envelope, list[Receipt]]:
    """The better of the HTML and the plain version, completed by any schema.org data."""
    inner, found, structured = envelope, [], []
    if plain.strip():
        inner, lines = unwrap(envelope, split_lines(unquote(envelope.subject, plain), wrapped=True))
        found.append(read_page(inner, lines))
    if html and (may_show_money(html) or words.SHIPMENT.search(flatten(envelope.subject))):
        markup = read_html(html)
        inner, lines = unwrap(envelope, split_lines(markup.text))
        found.insert(0, read_page(inner, lines))
        structured = [
            replace(receipt, text="\n".join(lines)[:MAX_TEXT])
            for receipt in read_structured(markup.scripts, markup.microdata)
        ]
    best = max(filter(None, found), key=_completeness, default=None)
    if best and structured and len(receipts := merge([*structured, best])) == 1:
        # The page has what each line came to; the data may have only unit prices.
        same_items = len(best.items) == len(receipts[0].items) and _adds_up(best)
        prices = zip(receipts[0].items, best.items, strict=False)
        priced = tuple(replace(item, amount=line.amount) for item, line in prices)
        return inner, [replace(receipts[0], items=priced) if same_items else receipts[0]]
    if best and not (structured and "doubtful" in best.hints):
        return inner, [best]
    return inner, structured


def _adds_up(receipt: Receipt | None) -> bool:
    if receipt is None or receipt.total is None or not receipt.items:
        return False
    goods = sum(item.amount or 0 for item in receipt.items)
    shipped = goods + sum(receipt.values("shipping"))
    sums = (goods, shipped, shipped + sum(receipt.values("tax")))
    return abs(receipt.total) in sums or goods in receipt.values("subtotal")


def _completeness(receipt: Receipt) -> tuple[bool, ...]:
    sure = "doubtful" not in receipt.hints
    return receipt.total is not None, sure, _adds_up(receipt), bool(receipt.items)


def _read_attachments(
    parts: list[tuple[str, Message]], envelope: Envelope, reading: Reading, body_read: bool
) -> list[Receipt]:
    receipts: list[Receipt] = []
    pictures: list[str] = []
    for filename, part in parts:
        name = f'"{filename or "An attachment"}" in the mail "{envelope.subject}"'
        described = f"{filename.lower()} {part.get_content_type()}"
        if part.get_content_maintype() == "image":
            pictures += [name] * (part.get_content_disposition() == "attachment")
            continue
        if "encrypted" in described or "pkcs7-mime" in described:
            reading.problems.append(Unreadable("encrypted", "is encrypted").problem(name))
            continue
        data = _content(part)
        if not (re.search(r"[./](?:pdf|xml)\b", described) or is_pdf(data)):
            continue
        try:
            receipts += filter(None, [read_document(data, envelope)])
        except Unreadable as error:
            reading.problems.append(error.problem(name))
        except NotAReceipt:
            continue
    subject = flatten(envelope.subject)
    expected = words.INVOICE.search(subject) or words.RECEIPT.search(subject)
    if pictures and expected and not receipts and not body_read:
        picture = Unreadable("scanned", "is a scan or a picture, with no text to read")
        reading.problems.append(picture.problem(pictures[0]))
    return receipts
