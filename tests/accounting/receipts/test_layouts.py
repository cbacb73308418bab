"""Invented, model-labelled mails, each from the sender to the summary.

In layouts.txt a mail's first line has its sender, subject, amount, the bank's text, the phrases
that must be in the summary, and others that may be in an item (or TEXT, for a plain mail).
"""

from email.message import EmailMessage
from pathlib import Path

import pytest

from accounting.mail.message import read_message
from accounting.matching.matcher import match
from accounting.matching.model import Transaction

MAILS = (Path(__file__).parent / "layouts.txt").read_text().split("=== ")[1:]


@pytest.mark.parametrize("written", MAILS, ids=[it.partition(" <")[0] for it in MAILS])
def test_the_summary_names_all_that_was_bought_and_nothing_else(written):
    head, *rows = written.splitlines()
    sender, subject, charged, description, wanted, also = map(str.strip, head.split("~"))
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "Sam Doe <sam@home.example>", subject
    mail["Date"] = "Tue, 03 Mar 2026 19:00:00 -0500"
    if also == "TEXT":
        mail.set_content("\n".join(rows))
    else:
        cells = (row.replace("|", "<td>").replace("//", "<br>") for row in rows)
        mail.set_content("".join(f"<table><tr><td>{it}</table>" for it in cells), subtype="html")
    amount, currency = charged.split()
    row = {"id": "t", "date": "2026-03-04", "amount": f"-{amount}", "currency": currency}
    charge = Transaction.from_json(row | {"description": description})

    found = match([charge], read_message(mail.as_bytes()).receipts)["t"].to_json()

    assert found["status"] == "matched"
    assert [it for it in wanted.split(";") if it not in found["summary"]] == []
    allowed = [it.lower() for it in f"{wanted};{also}".split(";") if it]
    names = [item.lower() for item in found["items"]]
    assert [name for name in names if not any(it in name for it in allowed)] == []
