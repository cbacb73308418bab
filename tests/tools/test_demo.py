import io

import pytest
from rich.console import Console

from wcdcos_tools.cli import main
from wcdcos_tools.demo.ledger import print_ledger
from wcdcos_tools.demo.session import household_files


def ledger(*changes, problems=()):
    row = {
        "date": "2026-09-01",
        "account": "checking",
        "amount": "-4.50",
        "currency": "USD",
        "description": "CAFE",
        "status": "matched",
        "summary": "Coffee",
    }
    output = io.StringIO()
    print_ledger(Console(file=output, width=200), [row | change for change in changes], problems)
    return output.getvalue()


def test_the_ledger_is_in_date_order_and_marks_what_is_unsure():
    text = ledger(
        {"date": "2026-09-02", "status": "suggested", "summary": "Tea"},
        {},
        problems=[{"source": "statements/x.csv", "message": "No header"}],
    )
    assert text.index("Coffee") < text.index("Perhaps: Tea")
    assert "-4.50 USD" in text
    assert "2 transactions, 1 matched, 1 suggested" in text
    assert "Problem with statements/x.csv: No header" in text


def test_text_from_mail_cannot_control_the_terminal():
    text = ledger({"summary": "[/bold]:smile:\x1b[2J"})
    assert "[/bold]:smile: [2J" in text
    assert "\x1b" not in text


def test_only_statements_and_mail_are_taken_whatever_their_letter_case(tmp_path):
    for name in ("Statements/giro/a.csv", "mail/b.eml", "taxes/c.pdf"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(b"  \xe4\r\n")
    assert household_files(tmp_path) == {
        "wcdcos/files/accounting/statements/giro/a.csv": b"  \xe4\r\n",
        "wcdcos/files/accounting/mail/b.eml": b"  \xe4\r\n",
    }


@pytest.mark.parametrize(
    ("folder", "cause"), [(".", "no files in statements/ or mail/"), ("typo", "No such file")]
)
def test_a_folder_without_a_household_is_refused_with_the_cause(tmp_path, capsys, folder, cause):
    assert main(["demo", "--from", str(tmp_path / folder)]) == 1
    assert cause in capsys.readouterr().err
