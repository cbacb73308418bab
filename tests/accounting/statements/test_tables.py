import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from accounting.statements.model import MAX_FILE_BYTES, Ambiguous, Answers, StatementError
from accounting.statements.reader import read_statement

HEADER = "Date,Description,Amount\n"


def read(text, **answers):
    return read_statement(text.encode(), "a.csv", Answers(**answers))


def facts(statement):
    return [(row.date, row.amount) for account in statement.accounts for row in account.rows]


def workbook(*rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["About this export"])
    sheet = book.create_sheet("Rows")
    for row in rows:
        sheet.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    ("text", "question", "answer", "expected"),
    [
        (HEADER + "01/02/2026,A,-5.00", "date_order", "mdy", ("2026-01-02", "-5.00")),
        (HEADER + "26-01-15,A,-5\n26-01-20,B,-6", "date_order", "dmy", ("2015-01-26", "-5.00")),
        (HEADER + "2026-01-02,A,5.00", "sign", "purchases_positive", ("2026-01-02", "-5.00")),
        (HEADER + "2026-01-02,A,-1.234", "decimal_mark", ",", ("2026-01-02", "-1234.00")),
        (
            "2026-01-02,A,5.00,\n2026-01-03,B,,7.00",
            "columns",
            {"debit": 3, "credit": 4},
            ("2026-01-02", "-5.00"),
        ),
    ],
)
def test_ambiguity_names_the_answer_that_settles_it(text, question, answer, expected):
    with pytest.raises(Ambiguous, match=question) as asked:
        read(text)

    assert asked.value.question == question
    assert facts(read(text, **{question: answer}))[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "2026-01-02,CAFE,5.00\n" * 5 + "2026-01-03,HOTEL DEPOSIT,90\n2026-01-04,PAID,-50",
        "Date,Text,Amount,Balance\n2026-01-02,A,5,5\n2026-01-03,B,5,10\n2026-01-04,C,5,15",
        HEADER + "2026-01-02,A,5.00\n2026-01-03,B,6.00\n2026-01-04,DIRECTPAY,-50.00",
    ],
    ids=["one purchase sounds like money in", "the balance may be a debt", "a bill is paid"],
)
def test_weak_evidence_does_not_turn_card_purchases_into_income(text):
    with pytest.raises(Ambiguous, match="sign"):
        read(text)


@pytest.mark.parametrize("word", ["CAFÉ", "Müller", "£5", "€", "’", "ß", "ñ", "−"])
def test_utf8_with_one_special_character_is_not_taken_for_another_encoding(word):
    rows = [f"2026-01-{day:02},CORNER MARKET {day} TOWN,-{day}.25\n" for day in range(1, 29)]
    rows[9] = f"2026-01-10,{word},-1.00\n"

    assert read(HEADER + "".join(rows)).accounts[0].rows[9].description == word


def test_one_late_row_settles_the_date_order_even_against_an_old_answer():
    text = HEADER + "01/02/2026,A,-1\n" * 500 + "13/02/2026,B,-1\n"

    assert facts(read(text, date_order="mdy"))[0] == ("2026-02-01", "-1.00")


def test_dates_in_both_orders_are_not_mixed():
    with pytest.raises(Ambiguous, match="no one order"):
        read(HEADER + "13/02/2026,A,-1\n02/14/2026,B,-1\n")


def test_day_stays_as_written_and_extra_decimals_stay_exact():
    text = HEADER + "2026-03-04T23:59:00-08:00,A,-1.234\n2026-03-05T00:01:00+13:00,B,-0.10\n"

    assert facts(read(text)) == [("2026-03-04", "-1.234"), ("2026-03-05", "-0.10")]


@pytest.mark.parametrize(
    "bad",
    [
        "2026-02-30,B,-2.00",
        "2026-01-03,B,",
        "2026-01-03,B,NaN",
        "2026-01-03,B,#REF!",
        "2026-01-03,B,-2,50",
        "2026-01-03,B, Inc,-2.50",
        "2026-01-03;B;-2.50",
        "2026-13-45,TOTAL 4471,-2.50",
        ",B,-2.00",
    ],
)
def test_bad_row_is_reported_and_the_others_are_read(bad):
    statement = read(f"{HEADER}2026-01-02,A,-1.00\n{bad}\n2026-01-04,C,-3.00\n")

    assert facts(statement) == [("2026-01-02", "-1.00"), ("2026-01-04", "-3.00")]
    (problem,) = statement.problems
    assert problem.startswith("Line 3 ")


def test_very_many_bad_rows_are_counted_instead_of_listed():
    problems = read(HEADER + "2026-01-02,A,-1.00\n" + "2026-01-02,A,?\n" * 150).problems

    assert (len(problems), problems[-1]) == (101, "The same goes for 50 more rows.")


def test_purchases_that_sound_like_balances_are_kept():
    text = HEADER + "2026-01-02,TOTAL,-40.00\n2026-01-03,Balance transfer,-9.00\n"
    text += "2026-01-04,Final balance,-80.00\n2026-01-05,A,-1.00\n"

    assert len(facts(read(text))) == 4


def test_unclosed_quote_does_not_swallow_rows():
    with pytest.raises(StatementError, match="Line 2 opens a quote"):
        read('Date,Amount,Description\n2026-01-02,-1.00,"A\n2026-01-03,-2.00,B\n')


def test_unsigned_amounts_take_their_direction_from_the_balance():
    statement = read(
        "Date,Description,Amount,Balance\n2026-01-01,Opening balance,,100.00\n"
        "2026-01-02,A,10.00,90.00\n2026-01-03,B,5.00,95.00\n2026-01-04,C,20.00,75.00\n"
    )

    assert [amount for _, amount in facts(statement)] == ["-10.00", "5.00", "-20.00"]


def test_reversal_in_the_debit_column_is_money_in():
    text = "Date,Text,Debit,Credit\n2026-01-02,A,5.00,\n2026-01-02,B,6.00,\n2026-01-03,A,-5.00,\n"

    assert [amount for _, amount in facts(read(text))] == ["-5.00", "-6.00", "5.00"]


def test_pending_rows_are_marked():
    text = "Date,Text,Amount,Status\n2026-01-02,A,-5.00,Pending\n2026-01-01,B,-6.00,Posted\n"

    assert [row.pending for row in read(text).accounts[0].rows] == [True, False]


def test_accounts_in_one_file_are_kept_apart():
    statement = read(
        "Auftragskonto;Buchungstag;Buchungstext;Betrag\n"
        "DE01;02.01.2026;A;-1,00\nDE02;02.01.2026;B;-2,00\nDE01;03.01.2026;C;-3,00\n"
    )

    assert {account.name: len(account.rows) for account in statement.accounts} == {
        "DE01": 2,
        "DE02": 1,
    }


def test_original_amount_is_kept_beside_the_accounts():
    text = "Datum;Handelaar;bedrag;munt;bedrag in EUR\n24/01/2026;A;-10,00;USD;-9,10\n"

    (row,) = read(text).accounts[0].rows

    assert (row.amount, row.currency) == ("-9.10", "EUR")
    assert (row.original_amount, row.original_currency) == ("-10.00", "USD")


def test_answers_supply_encoding_and_currency():
    data = "Дата;Описание;Сумма\n24.01.2026;Продукты и хлеб;-10,00\n".encode("cp1251")

    statement = read_statement(data, "a.csv", Answers(encodings=["cp1251"], currency="RUB"))

    (row,) = statement.accounts[0].rows
    assert (row.description, row.currency) == ("Продукты и хлеб", "RUB")


@pytest.mark.parametrize(
    "answers",
    [{"sign": "up"}, {"currency": "Euro"}, {"encodings": ["x"]}, {"columns": {"price": 1}}],
)
def test_bad_answer_is_refused(answers):
    with pytest.raises(ValueError, match=r"must be|not a known|can name"):
        Answers(**answers)


def test_workbook_cells_keep_their_day_and_exact_value():
    data = workbook(
        ["Statement"],
        [],
        [None, "Date", "Description", "Amount"],
        [None, datetime(2026, 1, 2, 23, 59), "A", -(0.1 + 0.2)],
        [None, datetime(2026, 1, 3), "B", -1.234],
    )

    assert facts(read_statement(data, "a.xlsx")) == [
        ("2026-01-02", "-0.30"),
        ("2026-01-03", "-1.234"),
    ]


def zipped(name, content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"%PDF-1.7", "damaged PDF"),
        (lambda: b"<html><body>Please log in</body></html>", "HTML"),
        (lambda: b"Dear customer,\nthank you.", "No table"),
        (lambda: bytes(range(256)) * 9, "not text"),
        (lambda: b"x" * (MAX_FILE_BYTES + 1), "limit of 20 MiB"),
        (lambda: b"a\n" * 300_000, "limit of 100,000 rows"),
        (lambda: b"".join(b":25:%d\n:60F:C\n" % n for n in range(101)), "100 accounts"),
        (lambda: workbook(["Date"])[:900], "damaged"),
        (lambda: zipped("a.csv", "x"), "zip holds no statement"),
        (lambda: zipped("xl/sharedStrings.xml", bytes(51 * 2**20)), "limit of 50 MiB"),
    ],
)
def test_file_that_cannot_be_read_says_why(make, cause):
    with pytest.raises(StatementError, match=cause):
        read_statement(make(), "a.csv")
