"""Invented PDF statements, laid out in the ways that banks use."""

import pytest

from accounting.statements.model import Ambiguous, Answers, StatementError
from accounting.statements.reader import read_statement
from tests.data.households.builder import pdf

RUNNING = """
Hill Bank statement, 1 to 31 March 2026, in USD
Date         Description            Amount      Balance
03/13/2026   NORTHWIND PAYROLL    1,500.00     2,000.00
03/16/2026   CITY FUEL              -35.00     1,965.00
03/18/2026   CORNER GROCER          -42.10     1,922.90
"""
PAID_IN_AND_OUT = """
Your statement   1 March 2026 to 31 March 2026
Date      Details                   Paid out     Paid in     Balance
01 Mar    Balance brought forward                             500.00
13 Mar    BACS CREDIT
          NORTHWIND                             1,500.00    2,000.00
16 Mar    CARD PAYMENT
          CITY FUEL                    35.00
          CARD PAYMENT
          CORNER GROCER                42.10                1,922.90
          Balance carried forward                           1,922.90
"""
LISTS = """
March 1, 2026 through March 31, 2026
Beginning Balance              $500.00
Ending Balance               $1,922.90
DEPOSITS AND ADDITIONS
03/13     NORTHWIND          $1,500.00
Total Deposits and Additions    $1,500.00
ELECTRONIC WITHDRAWALS
03/16     CITY FUEL             $35.00
          Card 4421
03/18     CORNER GROCER          42.10
Total Electronic Withdrawals    $77.10
DAILY ENDING BALANCE
03/13     2,000.00     03/16     1,965.00
"""
GERMAN = """
Kontoauszug 3/2026 vom 31.03.2026
Buchung   Wert     Vorgang                        Betrag EUR
                   alter Kontostand vom 27.02.2026    500,00 H
13.03.    12.03.   Lohn Northwind                   1.500,00 H
16.03.    16.03.   Tankstelle                          35,00 S
                   Kartenzahlung 15.03.
18.03.    18.03.   Eckladen                            42,10 S
                   neuer Kontostand vom 31.03.2026  1.922,90 H
"""
UNKNOWN_WORDS = """
Yfirlit 01.03.2026 - 31.03.2026
Dags.         Skýring          Úttekt     Innborgun
Upphafsstaða                                 500,00
13.03.2026    Northwind                    1.500,00
16.03.2026    Bensín            35,00
18.03.2026    Búðin             42,10
Lokastaða                                  1.922,90
"""
UNSIGNED = """
Statement for March 2026
Date      Description           Amount      Balance
Mar 1     Opening balance                    500.00
Mar 13    NORTHWIND           1,500.00     2,000.00
Mar 16    CITY FUEL              35.00     1,965.00
Mar 18    CORNER GROCER          42.10     1,922.90
"""
TOTALS = """
Relevé du 01/03/2026 au 31/03/2026
Date      Libellé                 Débit       Crédit
13/03     Virement Northwind                1 500,00
16/03     Station                 35,00
18/03     Épicerie                42,10
          Total des opérations    77,10     1 500,00
"""
DAILY = """
Statement in EUR
Date         Description            Amount      Balance
2026-03-18   CORNER GROCER          -42.10     1,922.90
2026-03-18   CITY FUEL              -35.00     1,922.90
2026-03-13   NORTHWIND            1,500.00     2,000.00
"""
CARD = """
Billing period 12/15/25 - 01/14/26
Previous Balance        New Balance        Minimum Payment
$300.00                 $77.10             $25.00
Trans date    Post date    Description                 Amount
12/19         12/20        CITY FUEL                    35.00
12/31         01/02        CORNER GROCER                42.10
01/05         01/05        PAYMENT THANK YOU          -300.00
"""
LAYOUTS = {name: text for name, text in globals().items() if name.isupper() and name != "CARD"}


def rows(text, **answers):
    statement = read_statement(pdf(text), "a.pdf", Answers(**answers))
    assert statement.problems == []
    return statement.accounts[0].rows


@pytest.mark.parametrize("name", LAYOUTS)
def test_rows_that_agree_with_the_statement_are_read(name):
    found = rows(LAYOUTS[name])

    assert sorted(row.amount for row in found) == ["-35.00", "-42.10", "1500.00"]
    [income] = [row for row in found if row.amount == "1500.00"]
    assert (income.date, "northwind" in income.description.lower()) == ("2026-03-13", True)


@pytest.mark.parametrize("text", [*LAYOUTS.values(), CARD], ids=[*LAYOUTS, "CARD"])
def test_nothing_is_read_if_one_amount_does_not_agree(text):
    with pytest.raises(StatementError, match="do not add up"):
        rows(text.replace("35.00", "36.00").replace("35,00", "36,00"))


@pytest.mark.parametrize(
    "text",
    [
        RUNNING + "Closing balance        1,900.00",
        "\n".join(line[:44] for line in RUNNING.splitlines()),
        LISTS.replace("03/13     NORTHWIND          $1,500.00", ""),
    ],
    ids=["the last page is missing", "nothing to check by", "a list is missing"],
)
def test_rows_that_cannot_be_shown_to_be_all_are_refused(text):
    with pytest.raises(StatementError, match="do not add up"):
        rows(text)


def test_a_cards_bill_has_purchases_as_money_out_on_their_posting_days():
    expected = [("2025-12-20", "-35.00"), ("2026-01-02", "-42.10"), ("2026-01-05", "300.00")]
    unworded = CARD.replace("PAYMENT THANK YOU", "ACH 4471         ")

    assert [(row.date, row.amount) for row in rows(CARD)] == expected
    with pytest.raises(Ambiguous, match="sign"):
        rows(unworded)
    assert [(row.date, row.amount) for row in rows(unworded, sign="purchases_positive")] == expected


def test_an_entry_has_the_words_of_all_its_lines():
    assert rows(PAID_IN_AND_OUT)[2].description == "CARD PAYMENT CORNER GROCER"
    assert rows(LISTS)[1].description == "CITY FUEL Card 4421"


def test_the_period_settles_the_order_of_day_and_month():
    text = RUNNING.replace("03/13", "03/02").replace("03/16", "03/05").replace("03/18", "03/09")

    assert [(row.date, row.currency) for row in rows(text)][2] == ("2026-03-09", "USD")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(""), "scan"),
        (lambda: pdf(RUNNING, "secret"), "password"),
        (lambda: pdf("Our terms have changed."), "no rows"),
        (lambda: pdf(UNSIGNED.replace(" 2026", "")), "no year"),
    ],
)
def test_a_pdf_that_cannot_be_read_says_why(make, cause):
    with pytest.raises(StatementError, match=cause):
        read_statement(make(), "a.pdf")


def test_an_amount_abroad_in_an_entrys_words_is_neither_a_row_nor_the_currency():
    text = CARD.replace("\n12/31", "\n" + " " * 27 + "Charged 30.00 EUR\n12/31")

    row = rows(text)[0]

    assert (row.description, row.currency) == ("CITY FUEL Charged 30.00 EUR", None)
