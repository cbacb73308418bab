"""Rows that moved no money, and figures that take more than one cell to read."""

import pytest

from accounting.statements.reader import read_statement


def read(text):
    statement = read_statement(text.strip().encode(), "a.csv")
    rows = [row for account in statement.accounts for row in account.rows]
    assert not any(row.pending for row in rows)
    assert all("is not booked" in problem for problem in statement.problems), statement.problems
    return rows, sorted(int(problem.split()[1]) for problem in statement.problems)


@pytest.mark.parametrize(
    "header",
    [
        "Type,Started Date,Completed Date,Description,Amount,State,Balance",
        "Art,Datum des Beginns,Datum des Abschlusses,Beschreibung,Betrag,Status,Kontostand",
        "Tipo,Fecha de inicio,Fecha de término,Descripción,Importe,Estado,Saldo",
        "Tegund,Hófst,Lauk,Lýsing,Upphæð,Ástand,Staða",
        "Είδος,Έναρξη,Ολοκλήρωση,Περιγραφή,Ποσό,Κατάσταση,Υπόλοιπο",
    ],
)
@pytest.mark.parametrize("time", ["", " 09:30:00"])
def test_a_row_without_a_completion_date_is_left_out(header, time):
    rows, left_out = read(f"""{header}
TOPUP,2026-04-13{time},2026-04-13{time},Top-up,300.00,XONE,300.00
CARD,2026-04-14{time},2026-04-15{time},Bakery,-6.40,XONE,293.60
CARD,2026-04-15{time},,Hotel,-120.00,XTWO,
CARD,2026-04-16{time},2026-04-17{time},Books,-18.00,XONE,275.60""")

    assert [(row.date[-2:], row.amount) for row in rows] == [
        ("13", "300.00"),
        ("15", "-6.40"),
        ("17", "-18.00"),
    ]
    assert left_out == [4]


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(
    ("rows", "idle"),
    [
        ("10,-5,95|11,-25,95|12,-25,70|13,-10,60", [1]),
        ("10,-5,95|11,-7,88|11,-25,88|12,-10,78", [2]),
        ("10,-5,95|11,-25,|12,-20,75|13,-10,65", [1]),
        ("10,-5,95|11,-5,90|12,-9,90|12,-8,90|13,-10,80", [2, 3]),
        # Each row has its day's closing balance.
        ("10,-5,88|10,-7,88|11,-8,70|11,-10,70|12,-1,69", []),
        ("10,-5,88|10,-7,88|11,-8,80|12,-1,79", []),
        ("10,-5,95|11,-8,95|11,8,95|12,-1,94", []),
        ("10,-5,95|11,-8,77|11,-33,77|11,-10,77|12,-1,76", [2]),
        # Only a day's last row has one.
        ("10,-5,95|11,-8,|11,-10,77|12,-1,76", []),
        # It is filler, lacks a row, or follows other days than the rows'.
        ("10,-5,0|11,-8,0|12,-1,0", []),
        ("10,-5,95|11,-8,50|12,-1,49", []),
        ("10,-5,95|11,-8,77|12,-10,77|13,-1,76|14,-1,75|15,-1,74|16,-1,73|17,-1,72", []),
    ],
)
def test_a_row_is_left_out_if_the_balance_adds_up_only_without_it(rows, idle, newest_first):
    lines = [f"Shop {n},2026-03-{row}" for n, row in enumerate(rows.split("|"))]

    booked, left_out = read(
        "\n".join(["Text,Date,Amount,Balance", *lines[:: 1 - 2 * newest_first]])
    )

    assert {row.description for row in booked} == {
        f"Shop {n}" for n in range(len(lines)) if n not in idle
    }
    assert len(left_out) == len(idle)


@pytest.mark.parametrize(
    ("kind", "start", "left_out"),
    [
        ("Allgemeine Autorisierung", 90, [2]),
        ("Valtuutus", 0, [2]),
        ("Zahlung", 0, []),
        ("Abo", 90, []),
    ],
)
def test_the_oldest_row_is_a_hold_if_its_own_payment_follows(kind, start, left_out):
    text = f"""Datum;Name;Typ;Betrag;Guthaben
14.03.2026;Buchladen;{kind};-25,00;{start},00
15.03.2026;Buchladen;Zahlung;-25,00;{start - 25},00
15.03.2026;;Einzahlung;25,00;{start},00"""

    assert read(text)[1] == left_out


def test_each_currency_has_its_own_balance():
    rows, left_out = read("""Date,Name,Currency,Amount,Balance
2026-03-10,A,EUR,-5.00,95.00
2026-03-11,B,USD,-5.00,95.00
2026-03-12,C,EUR,-9.00,95.00
2026-03-13,D,USD,-1.00,94.00
2026-03-14,E,EUR,-2.00,93.00""")

    assert (len(rows), left_out) == (4, [4])


@pytest.mark.parametrize("written", ["--$15.50", "--15.50", "-$-15.50", "- -15.50", "−−15.50 €"])
def test_two_minus_signs_are_money_in(written):
    rows, _ = read(f"Date,Text,Amount\n2026-03-14,A,{written}\n2026-03-14,B,-1\n2026-03-15,C,-2")

    assert rows[0].amount == "15.50"


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize(
    "note",
    ['for "pizza, drinks"; no 1', 'for "pizza", drinks', 'TV 55"', '12" sub, cola', '"a; b"'],
)
def test_a_note_may_hold_bare_quotes(note, separator):
    lines = [("Date", "Text", "Amount"), ("2026-03-14", note, "-20.00"), ("2026-03-15", "B", "-1")]

    rows, _ = read("\n".join(separator.join(f'"{cell}"' for cell in line) for line in lines))

    assert [(row.description, row.amount) for row in rows] == [(note, "-20.00"), ("B", "-1.00")]


def test_an_unquoted_note_may_hold_a_quotation():
    rows, _ = read('Date,Text,Amount\n2026-03-14,for "pizza, drinks",-20.00')

    assert (rows[0].description, rows[0].amount) == ('for "pizza, drinks"', "-20.00")


@pytest.mark.parametrize(
    ("header", "ways"),
    [
        (
            "Status,Direction,Created on,Finished on,Source fee amount,Source fee currency,"
            "Source name,Source amount (after fees),Source currency,"
            "Target name,Target amount (after fees),Target currency",
            ("OUT", "IN", "NEUTRAL"),
        ),
        (
            "Status,Richtung,Erstellt am,Abgeschlossen am,Ausgangsgebühr,Währung der Gebühr,"
            "Absender,Ausgangsbetrag (nach Gebühren),Ausgangswährung,"
            "Name des Empfängers,Zielbetrag (nach Gebühren),Zielwährung",
            ("OUT", "IN", "NEUTRAL"),
        ),
        (
            "Tila,Suunta,Luotu,Valmis,Kulu,Kulun raha,Lähde,Lähtevä,Raha,Kohde,Saapuva,Rahana",
            ("ULOS", "SISÄÄN", "OMA"),
        ),
    ],
)
def test_a_list_of_sources_and_targets_gives_what_left_and_arrived(header, ways):
    out, into, own = ways
    rows, left_out = read(f"""{header}
COMPLETED,{out},2026-03-15 12:00,2026-03-16 12:00,0.20,EUR,Alex Doe,46.00,EUR,Book Nook,50.00,USD
CANCELLED,{out},2026-03-15 09:00,2026-03-15 09:05,0.50,EUR,Alex Doe,80.00,EUR,Sam Roe,80.00,EUR
COMPLETED,{own},2026-03-14 12:00,2026-03-14 12:00,0.40,EUR,Alex Doe,100.00,EUR,Alex Doe,85.00,GBP
COMPLETED,{into},2026-03-13 08:00,2026-03-13 08:00,2.00,USD,Acme,540.00,USD,Alex Doe,500.00,EUR
""")

    assert [
        (r.date[-2:], r.amount, r.currency, r.description, r.original_amount) for r in rows
    ] == [
        ("16", "-46.20", "EUR", "Book Nook", "-50.00"),
        ("14", "-100.40", "EUR", "Alex Doe", "-85.00"),
        ("14", "85.00", "GBP", "Alex Doe", "100.00"),
        ("13", "500.00", "EUR", "Acme", "540.00"),
    ]
    assert left_out == [3]


def test_sources_and_targets_are_found_by_their_headings_and_a_damaged_fee_is_reported():
    text = """Date,Direction,Target currency,Target amount,Source currency,Source amount,Fee
2026-03-16,OUT,USD,50.00,EUR,46.00,0.20
2026-03-17,OUT,USD,10.00,EUR,9.20,#REF!"""

    statement = read_statement(text.encode(), "a.csv")

    assert [row.amount for row in statement.accounts[0].rows] == ["-46.20"]
    assert [problem[:19] for problem in statement.problems] == ["Line 3 was not read"]


def test_a_fee_and_a_status_are_found_under_headings_that_are_not_known():
    rows, left_out = read("""Datum,Omschrijving,Bedrag,Kosten,Toestand,Saldo
2026-03-10,A,-5.00,0.00,VOLTOOID,95.00
2026-03-11,B,-20.00,0.50,VOLTOOID,74.50
2026-03-12,C,-4.00,0.00,VOLTOOID,70.50
2026-03-13,D,-9.00,0.00,MISLUKT,""")

    assert ([row.amount for row in rows], left_out) == (["-5.00", "-20.50", "-4.00"], [5])
