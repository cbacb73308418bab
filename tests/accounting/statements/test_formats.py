import random

import pytest

from accounting.statements.model import Ambiguous, StatementError
from accounting.statements.reader import read_statement

OFX = """OFXHEADER:100
<OFX><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>111</BANKACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>POS<DTPOSTED>20260304233000[-8:PST]<TRNAMT>-12,50<FITID>a<NAME>B&COPY &amp; CO
<BANKACCTTO><ACCTID>999</BANKACCTTO><ORIGCURRENCY><CURRATE>1.25<CURSYM>EUR</ORIGCURRENCY>
<STMTTRN><TRNTYPE>POS<DTPOSTED>20260231<TRNAMT>-1.00<NAME>BROKEN</STMTTRN>
</BANKTRANLIST></STMTRS>
<CCSTMTRS><CURDEF>USD<CCACCTFROM><ACCTID>222</CCACCTFROM><BANKTRANLIST>
<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20260305<TRNAMT>7.00<NAME><![CDATA[A <B>]]></STMTTRN>
<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20260306<TRNAMT>-3.00<MEMO>REFUND</STMTTRN>
</BANKTRANLIST></CCSTMTRS></OFX>"""
CAMT = """<?xml version="1.0"?><Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">
<BkToCstmrStmt><Stmt><Id>S1</Id><Acct><Id><IBAN>DE01</IBAN></Id></Acct>
<Ntry><Amt Ccy="EUR">9.10</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
<BookgDt><DtTm>2026-03-04T23:30:00-08:00</DtTm></BookgDt><ValDt><Dt>2026-03-06</Dt></ValDt>
<NtryDtls><TxDtls><AmtDtls><InstdAmt><Amt Ccy="USD">10</Amt></InstdAmt></AmtDtls>
<RltdPties><Cdtr><Pty><Nm>Shop</Nm></Pty></Cdtr></RltdPties><RmtInf><Ustrd>Order 7</Ustrd></RmtInf>
</TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="EUR">2</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>PDNG</Cd></Sts>
<ValDt><Dt>2026-03-07</Dt></ValDt></Ntry>
<Ntry><Amt Ccy="EUR">3</Amt><BookgDt><Dt>2026-03-07</Dt></BookgDt></Ntry>
</Stmt></BkToCstmrStmt></Document>"""
MT940 = """:20:A
:25:111
:60F:C251230EUR100,00
:61:2512310102DR12,50NMSCNONREF//B1
:86:106?00KARTE?20SVWZ+Brot?32Baeckerei
:61:260103RC1.25NMSCNONREF
:86:Reversal /OCMT/USD1,40/
:61:26010XD1,00NMSC
:62F:C260103EUR86,25
-
:20:B
:25:222
:60F:C260101CHF0,
:61:260104C5,NTRFNONREF
:86:/CNTP/NL01/TESTNL2A/Acme///REMI/USTD//Invoice 9/
:62F:C260104CHF5,
:86:About the statement
-"""
QIF = """!Type:Cat
NFood
DGroceries
^
!Account
NChecking
^
!Type:Bank
D3/ 1'26
T100.00
POpening Balance
^
D3/14'26
T-1,012.50
PBakery
SFood
$-1,000.00
D3/15'26
Tmuch
^
!Account
NSavings
^
!Type:Bank
D3/ 4'26
U5.00
MInterest"""


def read(text):
    return read_statement(text.encode(), "download.txt")


def facts(statement):
    return {
        account.name: [(r.date, r.amount, r.currency, r.description) for r in account.rows]
        for account in statement.accounts
    }


@pytest.mark.parametrize(
    ("text", "expected", "problem"),
    [
        (
            OFX,
            {
                "111": [("2026-03-04", "-12.50", "USD", "B&COPY & CO")],
                "222": [
                    ("2026-03-05", "-7.00", "USD", "A <B>"),
                    ("2026-03-06", "3.00", "USD", "REFUND"),
                ],
            },
            "BROKEN",
        ),
        (
            CAMT,
            {
                "DE01": [
                    ("2026-03-04", "-9.10", "EUR", "Shop Order 7"),
                    ("2026-03-07", "2.00", "EUR", ""),
                ]
            },
            "Entry 3",
        ),
        (
            MT940,
            {
                "111": [
                    ("2026-01-02", "-12.50", "EUR", "Baeckerei Brot"),
                    ("2026-01-03", "-1.25", "EUR", "Reversal /OCMT/USD1,40/"),
                ],
                "222": [("2026-01-04", "5.00", "CHF", "Acme Invoice 9")],
            },
            "Line 8",
        ),
        (
            QIF,
            {
                "Checking": [("2026-03-14", "-1012.50", None, "Bakery")],
                "Savings": [("2026-03-04", "5.00", None, "Interest")],
            },
            '"much" is not an amount',
        ),
    ],
    ids=["ofx", "camt", "mt940", "qif"],
)
def test_each_account_is_read_and_the_bad_row_reported(text, expected, problem):
    statement = read(text)

    assert facts(statement) == expected
    assert [problem in each for each in statement.problems] == [True]


@pytest.mark.parametrize(
    ("text", "index", "original"),
    [(OFX, 0, ("-10.00", "EUR")), (CAMT, 0, ("-10.00", "USD")), (MT940, 1, ("-1.40", "USD"))],
    ids=["ofx", "camt", "mt940"],
)
def test_original_amount_is_kept(text, index, original):
    row = read(text).accounts[0].rows[index]

    assert (row.original_amount, row.original_currency) == original


def test_mt940_cut_inside_an_amount_is_reported():
    statement = read(MT940[: MT940.index("2,50NMSC")])

    assert statement.accounts[0].rows == []
    assert "cut off" in statement.problems[-1]


def test_pending_camt_entry_is_marked():
    assert [row.pending for row in read(CAMT).accounts[0].rows] == [False, True]


def test_qif_card_with_positive_purchases_asks_for_the_sign():
    with pytest.raises(Ambiguous, match="sign"):
        read("!Type:CCard\nD3/14/26\nT12.50\nPBakery\n^")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OFX[:200], "cut off"),
        ("<OFX><STATUS><CODE>15500<MESSAGE>Bad password</STATUS></OFX>", "Bad password"),
        (CAMT[:300], "damaged"),
        (CAMT.replace("?>", '?><!DOCTYPE d [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>'), "entities"),
    ],
    ids=["cut ofx", "ofx error", "cut camt", "entities"],
)
def test_damaged_file_says_why(text, cause):
    with pytest.raises(StatementError, match=cause):
        read(text)


TABLE = 'Date;Text;Debit;Credit;Balance\n14.03.2026;"A";1,50;;8,50\n15.03.2026;B;;2,00;10,50\n'


@pytest.mark.parametrize("text", [OFX, CAMT, MT940, QIF, TABLE, TABLE.split("\n", 1)[1]], ids=len)
def test_random_damage_gives_rows_or_a_statement_error(text):
    chance, readable = random.Random(1), 0
    for _ in range(150):
        at = chance.randrange(len(text))
        noise = "".join(chance.choices('<>/:;,."\n-09²Z ', k=chance.randrange(4)))
        try:
            readable += bool(read(text[:at] + noise + text[at + chance.randrange(9) :]).accounts)
        except StatementError as error:
            assert str(error)
    assert readable


def test_coded_mt940_details_are_not_broken_where_their_line_wraps():
    details = "/EREF/1/BENM//NAME/".ljust(58, "X") + " BAKER"
    text = f":25:1\n:60F:C260101EUR9,\n:61:260104D5,NTRFNONREF\n:86:{details}\nY/REMI/Bread\n"

    (row,) = read_statement(text.encode(), "a.sta").accounts[0].rows

    assert row.counterparty.endswith("X BAKERY")
