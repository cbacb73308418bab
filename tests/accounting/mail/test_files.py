import email
import email.policy
import io
import json
import random
from decimal import Decimal
from pathlib import Path

import pytest

from accounting.mail import files, message
from accounting.mail.files import read_file
from accounting.mail.message import read_message
from accounting.receipts.model import MAX_TEXT, Receipt
from tests.data.households.builder import build, mail, pdf

TEXT = "Order 77120\nFrom our workshop:\nOak stool  $45.00\nShipping  $5.00\nTotal  $50.00\n"
ORDER = mail("Your order", TEXT, headers={"Message-ID": "<one@fernhill.example>"})
INVOICE = (
    "Fernhill Supply\nInvoice 5512   10 March 2027\nOak stool     1     45.00\nTotal     $45.00"
)
SEPARATOR = b"From shop@fernhill.example Wed Mar 10 12:00:00 2027\n"
SAMPLES = Path(__file__).parents[4] / "shared" / "samples"
EXPECTED = SAMPLES / "expected.json"
LABELS = json.loads(EXPECTED.read_text())["receipts"] if EXPECTED.exists() else []


def read(name, data):
    return list(read_file(name, io.BytesIO(data)))


def only_receipt(raw):
    reading = read_message(raw)
    assert reading.problems == []
    (receipt,) = reading.receipts
    return receipt


@pytest.mark.parametrize("label", LABELS, ids=lambda label: label["file"])
def test_sample_gives_its_total_date_and_merchant(label):
    (reading,) = read(label["file"], (SAMPLES / "receipts" / label["file"]).read_bytes())
    (receipt,) = reading.receipts
    assert (receipt.total, str(receipt.date)) == (Decimal(label["total"]), label["date"])
    assert receipt.currency == label["currency"] or (receipt.currency, label["currency"]) == (
        "$",
        "USD",
    )
    assert label["merchant"] in receipt.merchant


@pytest.mark.parametrize(
    "saved",
    [
        ORDER.replace(b"\r\n", b"\n"),
        ORDER.replace(b"\r\n", b"\r"),
        b"\xef\xbb\xbf" + ORDER,
        b"\r\n\r\n" + ORDER,
        b"Received: from elsewhere\r\n" + ORDER,
        SEPARATOR + ORDER.replace(b"\r\n", b"\n").replace(b"\nFrom our", b"\n>From our") + b"\n",
        SEPARATOR + ORDER,
    ],
)
def test_same_mail_saved_differently_is_the_same_receipt(saved):
    assert [reading.receipts for reading in read("saved.eml", saved)] == [[only_receipt(ORDER)]]


def test_repeated_or_missing_message_id_does_not_merge_receipts():
    repeated = only_receipt(ORDER.replace(b"77120", b"77121"))
    assert repeated.message_id == "<one@fernhill.example>"
    assert repeated.id != only_receipt(ORDER).id
    missing = only_receipt(mail("Your order", TEXT))
    assert missing.message_id == f"<{missing.id}@receipt.invalid>"


def test_mailbox_is_read_one_message_at_a_time():
    stream = io.BytesIO((SEPARATOR + ORDER + b"\n") * 50)
    readings = read_file("all.mbox", stream)
    next(readings)
    assert stream.tell() < 2 * len(ORDER)
    assert sum(len(reading.receipts) for reading in readings) == 49


def test_oversized_message_in_a_mailbox_costs_only_itself(monkeypatch):
    for module in (files, message):
        monkeypatch.setattr(module, "MAX_MAIL_BYTES", 2000)
    large, small = read("all.mbox", SEPARATOR + ORDER + b"x\n" * 2000 + SEPARATOR + ORDER)
    assert large.problems[0].message.startswith('Message 1 in "all.mbox" is larger than')
    assert small.receipts == [only_receipt(ORDER)]


@pytest.mark.parametrize("data", [b"", b"\x7fELF\x02\x01\x00\x00", b"Date,Amount\n1,2\n", b"<a/>"])
def test_file_that_is_no_mail_is_named(data):
    (reading,) = read("holiday.eml", data)
    (problem,) = reading.problems
    assert (problem.code, problem.message[:13]) == ("not_mail", '"holiday.eml"')


@pytest.mark.parametrize(
    ("code", "name", "content"),
    [
        ("damaged", "bad.pdf", pdf(INVOICE)[:300]),
        ("damaged", "bad.pdf", b"not a pdf"),
        ("damaged", "bad.xml", b"<Invoice><ID>"),
        ("damaged", "bad.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><Invoice>&b;</Invoice>'),
        ("encrypted", "bad.pdf", pdf(INVOICE, password="secret")),
        ("scanned", "bad.pdf", pdf("")),
        ("oversized", "bad.pdf", b"%PDF-" + bytes(10 * 2**20)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_attachment_costs_only_itself(code, name, content):
    reading = read_message(mail("Papers", attachments={name: content, "good.pdf": pdf(INVOICE)}))
    assert [receipt.total for receipt in reading.receipts] == [45]
    (problem,) = reading.problems
    assert problem.code == code
    assert problem.message.startswith(f'"{name}" in the mail "Papers" is ')


def test_two_invoices_in_one_mail_are_two_receipts():
    other = pdf(INVOICE.replace("5512", "5513"))
    reading = read_message(mail("Invoices", attachments={"a.pdf": pdf(INVOICE), "b": other}))
    assert [receipt.numbers for receipt in reading.receipts] == [("5512",), ("5513",)]
    assert len({receipt.id for receipt in reading.receipts}) == 2


def test_attached_terms_are_no_second_receipt():
    terms = pdf("General terms\nReturns cost $7.00 for goods under $40.00.")
    assert (
        only_receipt(mail("Your order 77120", TEXT, attachments={"terms.pdf": terms})).total == 50
    )


def forward_attached():
    outer = email.message_from_bytes(
        mail("Fwd: Your order", "See this.", sender="Sam <sam@home.example>", sent="2027-04-01"),
        policy=email.policy.SMTP,
    )
    outer.add_attachment(email.message_from_bytes(ORDER, policy=email.policy.SMTP))
    return outer.as_bytes()


@pytest.mark.parametrize(
    "content",
    [
        {"attachments": {"order.eml": ORDER}},
        {"plain": "> From: Fernhill Supply <shop@fernhill.example>\n> Subject: Your order\n"
         "> Date: March 10, 2027 at 12:00\n>\n> " + TEXT.replace("\n", "\n> ")},
        {"html": "<p><b>De :</b> Fernhill Supply &lt;shop@fernhill.example&gt;<br><b>Envoyé :</b>"
         f" mercredi 10 mars 2027<br><b>Objet :</b> Your order</p><pre>{TEXT}</pre>"},
        None,
    ],
)  # fmt: skip
def test_forwarded_mail_keeps_its_shop_and_date(content):
    sender = "Sam <sam@home.example>"
    raw = (
        mail("Fwd: look", sender=sender, sent="2027-04-01", **content)
        if content
        else forward_attached()
    )
    receipt = only_receipt(raw)
    assert (receipt.merchant, str(receipt.date), receipt.total) == (
        "Fernhill Supply",
        "2027-03-10",
        50,
    )


@pytest.mark.parametrize(
    ("declared", "used"),
    [("utf-8", "utf-8"), ("iso-8859-1", "cp1252"), ("unknown-8bit", "utf-8"), (None, "utf-8")],
)
def test_text_is_decoded_as_mail_programs_do(declared, used):
    head = "From: Café Müller <a@b.example>\nSubject: =?utf-8?q?Ihre_Rechnung?=\nDate: nonsense\n"
    head += f"Content-Type: text/plain; charset={declared}\n" * bool(declared)
    receipt = only_receipt(f"{head}\n".encode() + "Käse  4,50 €\nSumme  4,50 €".encode(used))
    assert (receipt.merchant, receipt.items[0].name, receipt.currency) == (
        "Café Müller",
        "Käse",
        "EUR",
    )


def test_receipt_is_bounded_and_survives_json():
    rows = "".join(f"Washer {'very ' * 80}small  $1.00\n" for _ in range(400))
    receipt = only_receipt(mail("Your order 77120", rows + "Total  $400.00"))
    stored = json.dumps(receipt.to_json())
    assert (receipt.total, len(receipt.text)) == (400, MAX_TEXT)
    assert len(stored) < 50_000
    assert Receipt.from_json(json.loads(stored)) == receipt


def test_mangled_mail_never_raises():
    chance = random.Random(1)
    mails = build("second").mails
    found = 0
    for _ in range(300):
        raw = bytearray(chance.choice(mails))
        for _ in range(chance.randint(1, 8)):
            at = chance.randrange(len(raw))
            raw[at : at + chance.randint(0, 12)] = chance.randbytes(chance.randint(0, 4))
        for receipt in read_message(bytes(raw)).receipts:
            found += bool(json.dumps(receipt.to_json(), ensure_ascii=False).encode())
    assert found > 100
