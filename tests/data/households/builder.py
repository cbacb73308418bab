"""Turns a household's story files into mail and answers. README.md has the format."""

import datetime as dt
import email.policy
import io
import re
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

YEAR = 2027


@dataclass
class Household:
    mails: list[bytes] = field(default_factory=list)
    truth: list[dict] = field(default_factory=list)


def build(name):
    household = Household()
    for path in sorted((Path(__file__).parent / name).glob("*.txt")):
        for number, story in enumerate(path.read_text(encoding="utf-8").split("\n====\n")):
            rows, *mails = re.split(r"^@ ", story, flags=re.MULTILINE)
            ids = [f"<{path.stem}.{number}.{n}@{name}.example>" for n in range(len(mails))]
            household.mails += map(_mail, mails, ids, strict=True)
            household.truth += [_answer(row, ids) for row in rows.splitlines()]
    return household


def _answer(row, ids):
    case, account, day, amount, description, *rest = (cell.strip() for cell in row.split(" | "))
    items, chosen = [*rest, "", ""][:2]
    if chosen:
        ids = [ids[int(number) - 1] for number in chosen.split(",")]
    statement, currency = account.split()
    return {
        "case": case,
        "statement": statement,
        "currency": currency,
        "date": f"{YEAR}-{day}",
        "amount": amount,
        "description": description,
        "receipts": [] if case.startswith(("decoy", "no_receipt")) else ids,
        "items": [item for item in items.split("; ") if item.strip("-")],
    }


def _mail(text, message_id):
    head, _, body = text.partition("\n")
    day, sender, subject, *flags = head.split(" | ")
    plain, *rest = re.split(r"^@(html|pdf)\n", body, flags=re.MULTILINE)
    parts = dict(zip(rest[::2], rest[1::2], strict=True))
    attachments = {"document.pdf": pdf(parts["pdf"])} if "pdf" in parts else {}
    headers = {"List-Unsubscribe": "<mailto:stop@list.example>"} if "bulk" in flags else {}
    return mail(
        subject,
        plain,
        html=parts.get("html"),
        sender=sender,
        sent=f"{YEAR}-{day}",
        attachments=attachments,
        headers={"Message-ID": message_id, **headers},
    )


def mail(
    subject,
    plain="",
    *,
    html=None,
    sender="Fernhill Supply <shop@fernhill.example>",
    sent="2027-03-10",
    attachments=None,
    headers=None,
):
    message = EmailMessage(email.policy.SMTP)
    message["From"] = sender
    message["To"] = "home@household.example"
    message["Subject"] = subject
    message["Date"] = format_datetime(dt.datetime.fromisoformat(f"{sent}T12:00+01:00"))
    for name, value in (headers or {}).items():
        message[name] = value
    if html and not plain.strip():
        message.set_content(html, subtype="html", cte="base64")
    else:
        message.set_content(plain, cte="quoted-printable")
        if html:
            message.add_alternative(html, subtype="html", cte="quoted-printable")
    for name, content in (attachments or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def pdf(text, password=None):
    """One page on which each run of text stands at its column, as on a printed invoice."""
    writer = PdfWriter()
    page = writer.add_blank_page(842, 842)
    font = {"Type": "Font", "Subtype": "Type1", "BaseFont": "Helvetica"}
    font["Encoding"] = "WinAnsiEncoding"
    font = DictionaryObject({NameObject(f"/{k}"): NameObject(f"/{v}") for k, v in font.items()})
    fonts = DictionaryObject({NameObject("/F1"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    commands = [
        f"BT /F1 9 Tf {30 + run.start() * 7} {800 - row * 14} Td "
        f"<{run[0].encode('cp1252').hex()}> Tj ET"
        for row, line in enumerate(text.splitlines())
        for run in re.finditer(r"\S+(?: \S+)*", line)
    ]
    stream = DecodedStreamObject()
    stream.set_data("\n".join(commands).encode())
    page.replace_contents(stream)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()
