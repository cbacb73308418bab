"""What a file shows for itself, and where an answer or the home's country applies."""

import pytest

from accounting.statements import reader
from accounting.statements.model import Ambiguous, Answers, StatementError
from accounting.statements.reader import read_statement


def table(*rows, header="Date,Description,Amount"):
    return "\n".join([header, *rows]).encode()


def amounts(statement):
    return [float(row.amount) for row in statement.accounts[0].rows]


def card(*entries):
    listed = "".join(
        f"<STMTTRN><TRNTYPE>{'CREDIT' if amount > 0 else 'DEBIT'}<DTPOSTED>20260313"
        f"<TRNAMT>{amount}<NAME>{name}</STMTTRN>"
        for name, amount in entries
    )
    return f"<OFX><CCSTMTRS><BANKTRANLIST>{listed}</BANKTRANLIST></CCSTMTRS></OFX>".encode()


def test_an_answer_applies_only_where_the_file_shows_no_sign():
    clear = table(*(f"2026-03-1{n},Shop {n},-5" for n in range(4)))
    answers = Answers(sign="purchases_positive")

    shown = read_statement(clear, "a.csv", answers)
    unclear = read_statement(table("2026-03-10,Shop,-5"), "a.csv", answers)
    named = read_statement(clear, "a.csv", Answers(sign="purchases_positive", overrule_sign=True))

    assert (amounts(shown), shown.sign_shown) == ([-5] * 4, True)
    assert (amounts(unclear), unclear.sign_shown) == ([5], False)
    assert amounts(named) == [5] * 4


@pytest.mark.parametrize(
    ("row", "day", "shown"),
    [
        ("01/02/2026,01/02/2026", "2026-01-02", False),
        ("01/02/2026,31/01/2026", "2026-02-01", True),
        ("01.02.2026,01.02.2026", "2026-02-01", True),
    ],
)
def test_an_answer_applies_only_where_the_file_shows_no_date_order(row, day, shown):
    data = table(f"{row},-5", header="Date,Value date,Amount")

    statement = read_statement(data, "a.csv", Answers(date_order="mdy"))

    assert (statement.accounts[0].rows[0].date, statement.date_order_shown) == (day, shown)


def test_a_question_has_the_layout_of_the_files_like_it():
    with pytest.raises(Ambiguous) as asked:
        read_statement(table("01/02/2026,Shop,-5"), "a.csv")

    alike = table("2026-03-10;Café;-7", header="DATE;Description;Amount;")
    other = table("2026-03-10,Shop,-5", header="Date,Payee,Amount")
    assert asked.value.layout == read_statement(alike, "b.csv").layout
    assert asked.value.layout != read_statement(other, "b.csv").layout


def test_a_cards_ofx_with_positive_purchases_is_turned_or_asked_about():
    worded = card(("GROCER", 42), ("FUEL", 35), ("PAYMENT THANK YOU", -300))
    unworded = card(("KAUPPA", 42), ("KIOSKI", 35), ("SUORITUS", -300))

    assert amounts(read_statement(worded, "a.ofx")) == [-42, -35, 300]
    with pytest.raises(Ambiguous, match="sign"):
        read_statement(unworded, "a.ofx")
    answers = Answers(sign="purchases_positive")
    assert amounts(read_statement(unworded, "a.ofx", answers)) == [-42, -35, 300]


@pytest.mark.parametrize(
    "entries", [[("BOOKS", 12)], [("AUTOPAY", 300), ("BOOKS", 12), ("FUEL", -35)], [("FUEL", -35)]]
)
def test_a_cards_ofx_with_few_credits_stands_as_written(entries):
    assert amounts(read_statement(card(*entries), "a.ofx")) == [amount for _, amount in entries]


@pytest.mark.parametrize(
    ("country", "encoding", "name"),
    [
        (None, "cp1252", "Café"),
        ("DE", "utf-8", "Café"),
        ("US", "cp932", "スーパー山田"),
        ("CZ", "cp1250", "Řeznictví Šťastný"),
        ("PL", "utf-16", "Żabka"),
        ("UA", "cp1251", "Сільпо"),
        ("GR", "cp1253", "Φούρνος"),
        ("TR", "cp1254", "Şok Mağazası"),
        ("LT", "cp1257", "Kepyklėlė"),
        ("KR", "cp949", "편의점"),
        ("CN", "gbk", "便利店"),
    ],
)
def test_the_code_page_follows_the_country(country, encoding, name):
    data = f"Date,Description,Amount\n2026-03-10,{name},-5".encode(encoding)

    assert read_statement(data, "a.csv", None, country).accounts[0].rows[0].description == name


@pytest.mark.parametrize("encoding", ["cp1250", "shift_jis"])
def test_a_file_without_accents_fits_any_answered_encoding(encoding):
    answers = Answers(encodings=[encoding])

    assert amounts(read_statement(table("2026-03-10,Shop,-5"), "a.csv", answers)) == [-5]


def test_a_file_that_hangs_the_reader_is_refused(monkeypatch):
    def spin(_):
        while True:
            sum(range(1000))

    monkeypatch.setattr(reader, "MOST_SECONDS", 0.05)
    monkeypatch.setattr(reader, "csv_grid", spin)

    with pytest.raises(StatementError, match=r"more than 0\.05 s"):
        read_statement(table(), "a.csv")
