"""Small files, in which the count of positive and negative rows proves nothing."""

import pytest

from accounting.statements.model import Ambiguous, Answers
from accounting.statements.reader import read_statement


def amounts(rows, sign=None, title=""):
    """The rows, divided by `|`, are a day apart. A third cell is the balance."""
    header = ["Date", "Description", "Amount", "Balance"][: rows.partition("|")[0].count(",") + 2]
    lines = [f"2026-03-{day},{row}" for day, row in enumerate(rows.split("|"), 10)]
    text = "\n".join([title, ",".join(header), *lines])
    statement = read_statement(text.encode(), "a.csv", Answers(sign=sign))
    assert statement.problems == []
    return [float(row.amount) for row in statement.accounts[0].rows]


@pytest.mark.parametrize(
    ("rows", "on_a_card"),
    [
        ("CAFE,4,104", [-4]),
        ("CAFE,4,104|BOOKS,9,113", [-4, -9]),
        ("BOOKS,30|BOOKS,-30", [-30, 30]),
        ("BOOKS,30,130|BOOKS,-12,118", [-30, 12]),
        ("BOOKS,-12|BOOKS,30", [12, -30]),
        ("CAFE,4|BOOKS,9|BOOKS,-9", [-4, -9, 9]),
        ("CAFE,4|SHOES,80|SHOES,-9|TOYS,-5", [-4, -80, 9, 5]),
        ("CAFE,4|PAYMENT,-9", [-4, 9]),
        ("HOTEL DEPOSIT,90", [-90]),
        ("PAYMENT - THANK YOU,-90", [90]),
        ("SHOES,80|REFUND BOOKS,-9|REFUND TOYS,-5", [-80, 9, 5]),
        ("Opening balance,,100|CAFE,4,104|BOOKS,9,113|AUTOPAY,100,13", [-4, -9, 100]),
    ],
)
def test_a_file_that_may_be_a_cards_is_asked_about(rows, on_a_card):
    with pytest.raises(Ambiguous, match="Set this account's sign"):
        amounts(rows)

    assert amounts(rows, "purchases_positive") == on_a_card
    assert amounts(rows, "purchases_negative") == [-amount for amount in on_a_card]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("CAFE,-4", [-4]),
        ("CAFE,-4|ACME,900", [-4, 900]),
        ("ACME PAYROLL,900,1000", [900]),
        ("ACME,900,1000|CLIENT,300,1300|HOSTING,-40,1260", [900, 300, -40]),
        ("GARAGE,-400,600|NEIGHBOUR,20,620", [-400, 20]),
        ("SAFE DEPOSIT BOX,-50", [-50]),
        ("TRANSFER FROM CHECKING TO SAVINGS,-100", [-100]),
        ("ACME,+900|CAFE,-4", [900, -4]),
        ("CAFE,4|BOOKS,9|SHOES,+30", [-4, -9, 30]),
        ("ACME,900|RENT MARCH,-700", [900, -700]),
        ("BOOKS,-30|BOOKS,12", [-30, 12]),
        ("BOOKS,30|BOOKS REFUND,-12", [-30, 12]),
        ("Opening balance,,100|CAFE,4,96", [-4]),
        ("Opening balance,,100|CAFE,4,96|ACME SALARY,900,996", [-4, 900]),
        ("SALARY,50,100|SALARY,50,150|Closing balance,,150", [50, 50]),
    ],
)
def test_a_small_file_that_shows_its_signs_is_read(rows, expected):
    assert amounts(rows) == expected


def test_a_title_that_names_a_bank_account_settles_the_sign():
    assert amounts("ACME,900|ACME,-4", title="Everyday Checking") == [900, -4]


@pytest.mark.parametrize("sign", ["purchases_positive", "purchases_negative"])
def test_an_answer_does_not_override_a_balance_that_most_rows_lower(sign):
    rows = "Opening balance,,100|CAFE,4,96|ACME,50,146|BOOKS,9,137"

    assert amounts(rows, sign) == [-4, 50, -9]


def test_a_code_that_is_on_every_row_does_not_turn_signed_amounts_round():
    rows = ["K,2026-05-13,Lohn,200.00", "K,2026-05-14,Bar,-6.40", "K,2026-05-15,Buch,-18.00"]
    text = "\n".join(["Art,Datum,Beschreibung,Betrag", *rows])
    [account] = read_statement(text.encode(), "a.csv").accounts
    assert [row.amount for row in account.rows] == ["200.00", "-6.40", "-18.00"]
