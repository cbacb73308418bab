"""Invented rows with the habits of real exports that mislead a reader."""

import io
from datetime import date

import pytest
import xlwt

from accounting.statements.model import Ambiguous, StatementError
from accounting.statements.reader import read_statement


def rows(content):
    statement = read_statement(content.encode() if isinstance(content, str) else content, "a")
    assert [it for it in statement.problems if "is not booked" not in it] == []
    return [row for account in statement.accounts for row in account.rows]


def facts(content):
    return [(row.date, row.amount) for row in rows(content)]


ONE_PURCHASE = {
    "dated balances and turnover": """
Date;Details;Amount;D/K
2026-03-01;Alkusaldo;80,00;K
2026-03-14;BAKERY;12,50;D
2026-03-31;Turnover;12,50;D
2026-03-31;Saldo al 31/03/2026;67,50;K
2026-03-31;Solde créditeur;67,50;K""",
    "a day's balance without a real date": """
Date,Description,Amount
14/03/2026,BAKERY,-12.50
00/00/0000,Closing balance,67.50""",
    "no header and a last line that is the balance": """
14/03/2026;-12,50;Carte;;BAKERY;
31/03/2026;67,50;;09999 000111B""",
    "an authorisation that leaves the balance alone": """
Date,Name,Status,Net,Balance Impact
2026-03-13,BAKERY,Completed,-12.50,Memo
2026-03-14,BAKERY,Completed,-12.50,Debit""",
    "a batch followed by its parts": """
Date,Text,Debit,Credit,Part amount,Transaction ID
2026-03-14,TWO BILLS,-12.50,,,T7
2026-03-14,WATER,,,-10.00,T7
2026-03-14,POWER,,,-2.50,T7""",
    "a hold with its amount in another column": """
Date,Booking date,Text,Amount,Blocked amount
2026-03-13,2026-03-14,BAKERY,-12.50,
2026-03-14,,CAFE,,-3.00""",
    "a fee on the only row": """
Date,Description,Amount,Fee,Balance
2026-03-14,CASH,-12.00,0.50,67.50""",
    "a fee that the net amount includes": """
Date,Description,Gross,Fee,Net,Balance
2026-03-14,CASH,-12.00,-0.50,-12.50,67.50""",
    "a time stamp with its zone": "20260314233000[-5:EST],BAKERY,-12.50",
    "single quotes": "'Date';'Text';'Amount'\n'14/03/2026';'BAKERY';'-12,50'",
    "each line saved as one cell": '"Date,Text,Amount"\n"2026-03-14,BAKERY,""-12,50"""',
    "Korean headings": "거래일자,적요,출금액,입금액,잔액\n2026.03.14,BAKERY,12.50,,67.50",
    "balances among OFX transactions": """<OFX><STMTRS><BANKTRANLIST>
<STMTTRN><DTPOSTED>20260314<TRNAMT>-12.50<NAME>BAKERY
<STMTTRN><DTPOSTED>20260314<TRNAMT>67.50<MEMO>Closing balance</BANKTRANLIST></OFX>""",
    "a web page": """<html><style>td {}</style><table><tr><td colspan=4>Account
<tr><th>Date<th>Text<th>Note<th>Amount
<tr><td>14/03/2026<td colspan="2">B&amp;B<br>BAKERY</td><td><b>-12</b>,50&nbsp;</table>Page 1""",
}


@pytest.mark.parametrize("text", ONE_PURCHASE.values(), ids=ONE_PURCHASE)
def test_only_the_purchase_is_read(text):
    assert facts(text) == [("2026-03-14", "-12.50")]


@pytest.mark.parametrize(
    "text",
    [
        "Date,Text,Amount\n2026-03-14,BAKERY,12.50\n2026-03-15,SHOES,-30.00",
        "Date,Text,Amount\n2026-03-14,A,9\n2026-03-15,B,-3\n2026-03-16,PAYMENT - THANK YOU,-90",
        "Date,Text,Amount,Balance\n2026-03-14,A,5,55\n2026-03-15,B,6,61\n2026-03-16,C,-50,11",
        "Date,Value date,Amount,Way\n"
        + "2026-03-14,2026-03-14,5,X\n2026-03-15,2026-03-15,9,Y\n" * 2,
    ],
    ids=["a large refund", "mostly credits", "a balance that is a debt", "unknown direction words"],
)
def test_positive_rows_that_may_be_purchases_are_asked_about(text):
    with pytest.raises(Ambiguous, match="sign"):
        rows(text)


@pytest.mark.parametrize("words", [("Saída", "Entrada"), ("Lastschrift", "Gutschrift")])
def test_words_give_unsigned_amounts_their_direction(words):
    text = "Date,Text,Amount,Kind\n2026-03-14,A,5.00,{}\n2026-03-15,B,9.00,{}".format(*words)

    assert [row.amount for row in rows(text)] == ["-5.00", "9.00"]


def test_each_currency_may_have_its_own_column():
    text = "Date,Text,EUR,GBP\n2026-03-14,A,-5.00,\n2026-03-15,B,,-9.00\nTotal,,-5.00,-9.00"

    assert [(row.amount, row.currency) for row in rows(text)] == [
        ("-5.00", "EUR"),
        ("-9.00", "GBP"),
    ]


def test_period_in_the_title_settles_the_date_order_only_if_it_holds_the_rows():
    table = "\nDate,Text,Amount\n04/03/2026,A,-5.00"

    assert facts("From 01/03/2026 to 31/03/2026" + table) == [("2026-03-04", "-5.00")]
    with pytest.raises(Ambiguous, match="date_order"):
        rows("From 01/05/2026 to 31/05/2026" + table)


def test_counterparty_is_found_without_umlauts_and_is_not_the_holder():
    text = "Datum;Name;Auftraggeber/Empfaenger;Betrag\n14.03.2026;ME;SHOP;-5\n15.03.2026;ME;;-1"

    assert [row.counterparty for row in rows(text)] == ["SHOP", ""]


def test_account_number_is_no_counterparty():
    (row,) = rows("Dato;Mottaker;Navn;Beløp\n14.03.2026;1111.22.33333;SHOP;-5,00")

    assert row.description == "SHOP"


def old_workbook():
    book, data = xlwt.Workbook(), io.BytesIO()
    for name in ("Rows", "Hidden"):
        sheet = book.add_sheet(name)
        for column, title in enumerate(["Fecha", "Concepto", "Importe"]):
            sheet.write(2, column, title)
        for row, amount in ((3, -1.234), (4, -20)):
            sheet.write(row, 0, date(2026, 1, row), xlwt.easyxf(num_format_str="DD/MM/YYYY"))
            sheet.write(row, 2, amount)
        sheet.write(5, 0, "2026-01-05")
        sheet.row(5).set_cell_error(2, "#DIV/0!")
    sheet.visibility = 1
    book.save(data)
    return data.getvalue()


def test_old_workbook_is_read_and_its_error_cell_reported():
    statement = read_statement(old_workbook(), "a.xls")

    assert [(row.date, row.amount) for row in statement.accounts[0].rows] == [
        ("2026-01-03", "-1.234"),
        ("2026-01-04", "-20.00"),
    ]
    (problem,) = statement.problems
    assert "#ERROR" in problem


def test_cut_off_workbook_or_page_is_refused():
    with pytest.raises(StatementError, match="damaged"):
        rows(old_workbook()[:1500])
    with pytest.raises(StatementError, match="cut off"):
        rows("<table><tr><td>2026-03-14<td>BAKERY<td>-1")
