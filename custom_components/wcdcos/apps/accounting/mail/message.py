"""Reading one mail: its text, its attachments and the mail that it forwards."""

import hashlib
import re
from dataclasses import replace
from email.message import Message

from ..receipts.documents import MAX_DOCUMENT_BYTES, is_pdf, picture_suffix, read_document
from ..receipts.kinds import NotAReceipt, own_words, refuse_by_subject
from ..receipts.model import MADE_UP, Reading, Receipt, Scan, Unreadable, scanned
from ..receipts.page import Envelope, flatten
from ..receipts.words import kinds as words
from .body import read_body
from .guard import TOO_SLOW, Overdue, guarded
from .merging import merge
from .mime import content_of, decoded, envelope_of, header, leaves, parse, text_of

MAX_MAIL_BYTES = 40 * 2**20
MAX_ATTACHMENTS = 50
MAX_FORWARDS = 4
MAX_SCANS = 5

TOO_LARGE = Unreadable("oversized", f"is larger than {MAX_MAIL_BYTES >> 20} MiB")
_UNREAD_SCAN = Unreadable("scanned", "is a scan with no text, and was passed over")
NOT_MAIL = Unreadable(
    "not_mail", "is not a mail (.eml, .mbox), a PDF, a photo, an e-invoice or an order history"
)


def read_message(raw: bytes, name: str = "The message") -> Reading:
    """The receipts in one mail. `name` is for its problems."""
    if len(raw) > MAX_MAIL_BYTES:
        return Reading(problems=[TOO_LARGE.problem(name)])
    return guarded(lambda: _read_whole(raw, name), lambda: _with_subject(name, raw))


def _with_subject(name: str, raw: bytes) -> str:
    """From that header's line alone, as it may be the other headers that broke the parser."""
    line = re.search(rb"(?im)^subject:.{1,300}", raw)
    try:
        return f'{name} ("{header(parse(line[0]), "subject")}")' if line else name
    except ValueError, LookupError:
        return name


def _read_whole(raw: bytes, name: str) -> Reading:
    message, reading = parse(raw), Reading()
    if not any(key in message for key in ("from", "subject", "message-id")):
        return Reading(problems=[NOT_MAIL.problem(name)])
    refused = not _read(message, reading, depth=0)
    found = re.search(r"[^<>\s]+", header(message, "message-id").rpartition("<")[2])
    message_id = f"<{found[0]}>" if found else ""
    headers = [message_id, *(header(message, key) for key in ("from", "date", "subject"))]
    reading.receipts = [
        identified(receipt, "\n".join([*headers, str(number), receipt.text]).encode(), message_id)
        for number, receipt in enumerate(reading.receipts)
    ]
    reading.scans = [
        replace(scan, receipt=identified(scan.receipt, scan.content, message_id))
        for scan in reading.scans[:MAX_SCANS]
    ]
    reading.refused = message_id if refused else ""
    return reading


def identified(receipt: Receipt, content: bytes, message_id: str = "") -> Receipt:
    """The receipt with the id that its content gives it."""
    digest = hashlib.sha256(content).hexdigest()[:32]
    return replace(receipt, id=digest, message_id=message_id or f"<{digest}{MADE_UP}")


def _read(message: Message, reading: Reading, depth: int) -> bool:
    """False if the mail shows that it is no receipt."""
    envelope = replace(envelope_of(message), forwarded=depth > 0)
    reading.sent = reading.sent or envelope.sent
    texts: dict[str, list[str]] = {"text/html": [], "text/plain": []}
    attachments = []
    for part in leaves(message):
        kind, filename = part.get_content_type(), decoded(part.get_filename() or "")
        if kind == "message/rfc822" or filename.lower().endswith(".eml"):
            if depth < MAX_FORWARDS:
                inner = next(iter(list(part.walk())[1:]), None) or parse(content_of(part))
                _read(inner, reading, depth + 1)
        elif kind in texts and not filename.lower().endswith((".pdf", ".xml")):
            texts[kind].append(text_of(part))
        else:
            attachments.append((filename, part))
    try:
        envelope, body = read_body(envelope, *("\n".join(found) for found in texts.values()))
        refuse_by_subject(own_words(envelope.subject))
    except NotAReceipt:
        return False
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
    return True


def _named(receipt: Receipt, envelope: Envelope) -> tuple[str, ...]:
    """The sender's name, for a receipt whose data names another."""
    known = (receipt.merchant, *receipt.paid_via)
    covered = "@" in envelope.name or any(name in envelope.name for name in known)
    return () if covered else (envelope.name,)


def _read_attachments(
    parts: list[tuple[str, Message]], envelope: Envelope, reading: Reading, body_read: bool
) -> list[Receipt]:
    receipts: list[Receipt] = []
    scans: list[Scan] = []
    mail = Receipt(
        merchant=envelope.name,
        subject=envelope.subject,
        sender=envelope.address,
        date=envelope.sent,
    )
    for filename, part in parts:
        name = f'"{filename or "An attachment"}" in the mail "{envelope.subject}"'
        described = f"{filename.lower()} {part.get_content_type()}"
        if "encrypted" in described or "pkcs7-mime" in described:
            reading.problems.append(Unreadable("encrypted", "is encrypted").problem(name))
            continue
        if (
            "content-id" in part
            and part.get_content_disposition() != "attachment"
            and (part.get_content_maintype() == "image")
        ):
            continue
        data = content_of(part)
        if suffix := picture_suffix(data):
            scans.append(Scan(name, data, suffix, mail))
            continue
        if not (re.search(r"[./](?:pdf|xml)\b", described) or is_pdf(data)):
            continue
        try:
            receipts += read_document(data, envelope)
        except Unreadable as error:
            if error.code == "scanned":
                scans.insert(0, Scan(name, data, ".pdf", mail))
            else:
                reading.problems.append(error.problem(name))
        except Overdue:
            reading.problems.append(TOO_SLOW.problem(name))
        except NotAReceipt:
            continue
    subject = flatten(envelope.subject)
    expected = words.INVOICE.search(subject) or words.RECEIPT.search(subject)
    # Other pictures are the family's own, and are not to be sent anywhere.
    if scans and expected and not receipts and not body_read:
        reading.scans += [scan for scan in scans if len(scan.content) <= MAX_DOCUMENT_BYTES]
        reading.problems.append(scanned().problem(scans[0].name))
    elif scans and scans[0].suffix == ".pdf":
        reading.problems.append(_UNREAD_SCAN.problem(scans[0].name))
    return receipts
