import io
import re
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from accounting.mail import guard, message
from accounting.mail.files import read_file
from accounting.mail.message import read_message
from accounting.receipts import documents
from tests.data.households.builder import mail, pdf

TEXT = "Order 77120\nOak stool  $45.00\nShipping  $5.00\nTotal  $50.00\n"
ORDER = mail("Your order", TEXT)


def backtrack():
    re.fullmatch("(a+)+b", "a" * 99)


def swallow_errors():
    while True:
        try:
            sum(range(1000))
        except Exception:
            continue


def crash():
    raise TypeError


@pytest.fixture(autouse=True)
def _short_limit(monkeypatch):
    read_message(mail("Imports take time too", attachments={"a.pdf": pdf(TEXT)}))
    monkeypatch.setattr(guard, "MOST_SECONDS", 0.5)


@pytest.mark.parametrize(
    ("fault", "code"), [(backtrack, "too_slow"), (swallow_errors, "too_slow"), (crash, "damaged")]
)
def test_a_mail_that_hangs_or_breaks_the_parser_costs_only_itself(monkeypatch, fault, code):
    read_body = message.read_body

    def faulty(envelope, *texts):
        return fault() if envelope.subject == "Odd" else read_body(envelope, *texts)

    monkeypatch.setattr(message, "read_body", faulty)
    mbox = b"".join(b"From a Wed Mar 10 12:00:00 2027\n" + it for it in (mail("Odd"), ORDER))

    odd, order = read_file("all.mbox", io.BytesIO(mbox))

    [problem] = odd.problems
    assert problem.code == code
    assert problem.message.startswith('Message 1 in "all.mbox" ("Odd") ')
    assert len(order.receipts) == 1
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)


def test_attachments_that_hang_leave_the_mails_own_receipt(monkeypatch):
    monkeypatch.setattr(documents, "read_einvoice", lambda _: backtrack())

    reading = read_message(mail("Your order", TEXT, attachments={"a.xml": b"<a", "b.xml": b"<b"}))

    assert [(it.code, it.message[:7]) for it in reading.problems] == [
        ("too_slow", '"a.xml"'),
        ("too_slow", '"b.xml"'),
    ]
    assert [str(it.total) for it in reading.receipts] == ["50.00"]


def test_mail_can_be_read_on_another_thread():
    with ThreadPoolExecutor() as threads:
        assert threads.submit(read_message, ORDER).result() == read_message(ORDER)
