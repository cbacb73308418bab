"""Invented rows in the layouts that banks use. Each holds the same purchase and the same income."""

import pytest

from accounting.statements.reader import read_statement

LAYOUTS = {
    "details column holds the direction": """
Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #
CREDIT,03/25/2026,ACME,1200.00,ACH_CREDIT,1287.50,,
DEBIT,03/04/2026,BAKERY,-12.50,DEBIT_CARD,87.50,,""",
    "posted date beats transaction date": """
Transaction Date,Posted Date,Card No.,Description,Category,Debit,Credit
2026-03-02,2026-03-04,1234,BAKERY,Dining,12.50,
2026-03-24,2026-03-25,1234,ACME,Payment/Credit,,1200.00""",
    "credits written negative": """
Status,Date,Description,Debit,Credit
Cleared,03/04/2026,BAKERY,12.50,
Cleared,03/25/2026,ACME,,-1200.00""",
    "summary above and a dated opening balance": """
Description,,Summary Amt.
Beginning balance as of 03/01/2026,,"100.00"
Total credits,,"1,200.00"

Date,Description,Amount,Running Bal.
03/01/2026,Beginning balance as of 03/01/2026,,"100.00"
03/04/2026,"BAKERY","-12.50","87.50"
03/25/2026,"ACME","1,200.00","1,287.50"
""",
    "no header and filler columns": '''
"03/04/2026","-12.50","*","","BAKERY"
"03/25/2026","1200.00","*","","ACME"''',
    "no header, debit and credit proved by the balance": """
03/04/2026,BAKERY,12.50,,87.50
03/25/2026,ACME,,1200.00,1287.50""",
    "no header, balance before the amount": """
BAKERY;2026-03-04;2026-03-05;87,50;-12,50
ACME;2026-03-25;2026-03-26;1 287,50;1 200,00""",
    "no header, letters for the direction": '''
"NL00TEST0123456789","EUR","20260304","D","12.50","","BAKERY"
"NL00TEST0123456789","EUR","20260325","C","1200.00","","ACME"''',
    "card with a payment as its only negative row": """
Date,Description,Card Member,Account #,Amount
03/04/2026,BAKERY,A B,-1001,12.50
03/25/2026,ACME PAYMENT - THANK YOU,A B,-1001,-1200.00""",
    "card whose type column tells the sign": """
Transaction Date,Clearing Date,Description,Merchant,Category,Type,Amount (USD)
03/03/2026,03/04/2026,BAKERY,Bakery,Food,Purchase,12.50
03/24/2026,03/25/2026,ACME,Acme,Payment,Payment,-1200.00""",
    "only credits marked, in the cell": """
Date,Description,Amount
04 Mar 26,BAKERY,£12.50
25 Mar 26,ACME,"£1,200.00 CR"
""",
    "currencies as headings": """
Account Type,Transaction Date,Cheque Number,Description 1,Description 2,CAD$,USD$
Chequing,3/4/2026,,BAKERY,TORONTO,-12.50,
Chequing,3/25/2026,,ACME,,1200.00,""",
    "zero in the unused column": """
Date,Narration,Chq./Ref.No.,Value Dt,Withdrawal Amt.,Deposit Amt.,Closing Balance
04/03/26,BAKERY,0001,04/03/26,12.50,0.00,87.50
25/03/26,ACME,0002,25/03/26,0.00,1200.00,1287.50""",
    "paid in before paid out": """
"Account Name:","Flex ****12345"
"Account Balance:","£1287.50"

"Date","Transaction type","Description","Paid in","Paid out","Balance"
"04 Mar 2026","Visa","BAKERY","","£12.50","£87.50"
"25 Mar 2026","Credit","ACME","£1200.00","","£1287.50"
""",
    "fee taken beside the amount, and a declined payment": """
Type,Started Date,Completed Date,Description,Amount,Fee,Currency,State,Balance
TOPUP,2026-03-25 08:00:00,2026-03-25 08:00:01,ACME,1200.00,0.00,EUR,COMPLETED,1200.00
CARD_PAYMENT,2026-03-03 23:59:00,2026-03-04 00:10:00,BAKERY,-12.00,0.50,EUR,COMPLETED,1187.50
CARD_PAYMENT,2026-03-05 10:00:00,,KIOSK,-3.00,0.00,EUR,DECLINED,""",
    "Dutch with Af and Bij": '''
"Datum";"Naam / Omschrijving";"Rekening";"Tegenrekening";"Code";"Af Bij";"Bedrag (EUR)"
"20260304";"BAKERY";"NL00TEST0123456789";"";"BA";"Af";"12,50"
"20260325";"ACME";"NL00TEST0123456789";"NL11TEST0000000001";"OV";"Bij";"1200,00"''',
    "German with S and H in a nameless column, and dated balances": """
Umsatzanzeige
Konto:;1234567;;Datum:;31.03.2026
Buchungstag;Valuta;Empfänger/Zahlungspflichtiger;Vorgang/Verwendungszweck;Währung;Umsatz;
04.03.2026;04.03.2026;BAKERY;Brot;EUR;12,50;S
25.03.2026;25.03.2026;ACME;März;EUR;1.200,00;H
01.03.2026;;;Anfangssaldo;EUR;100,00;H
31.03.2026;;;Endsaldo;EUR;1.287,50;H""",
    "German with payer and payee, and whole amounts": """
"Kontostand vom 31.03.2026:";"1.287,50 €"
"Buchungsdatum";"Wertstellung";"Status";"Zahlungspflichtige*r";"Zahlungsempfänger*in";"Betrag (€)"
"04.03.26";"04.03.26";"Gebucht";"ME";"BAKERY";"-12,5"
"25.03.26";"25.03.26";"Gebucht";"ACME";"ME";"1.200"
""",
    "German with Soll and Haben and a closing line": """
Buchungstag;Wert;Umsatzart;Begünstigter / Auftraggeber;Betrag;Soll;Haben;Währung
4.3.2026;4.3.2026;Karte;BAKERY;;-12,50;;EUR
25.3.2026;25.3.2026;Gutschrift;ACME;;;1.200,00;EUR
Kontostand;31.3.2026;;;1.287,50;EUR""",
    "French": """
Date;Date de valeur;Libellé;Débit euros;Crédit euros;
04/03/2026;04/03/2026;"BAKERY
CARTE X1234";12,50;;
25/03/2026;25/03/2026;ACME;;1 200,00;""",
    "Spanish with a value date only": """
F. VALOR,CATEGORÍA,SUBCATEGORÍA,DESCRIPCIÓN,COMENTARIO,IMAGEN,IMPORTE (€),SALDO (€)
04/03/2026,Alimentación,Pan,BAKERY,,No,-12.50,87.50
25/03/2026,Ingresos,Otros,ACME,,No,"1,200.00","1,287.50"
""",
    "Italian": """
Data contabile;Data valuta;Addebiti;Accrediti;Descrizione
04/03/2026;03/03/2026;-12,50;;BAKERY
25/03/2026;24/03/2026;;1.200,00;ACME""",
    "Swedish, where Valuta is the currency": """
Bokföringsdag\tBelopp\tRubrik\tSaldo\tValuta
2026/03/04\t−12,50\tBAKERY\t87,50\tSEK
2026/03/25\t1200,00\tACME\t1287,50\tSEK""",
    "Polish with hashes": """
#Data operacji;#Opis operacji;#Rachunek;#Kategoria;#Kwota;
2026-03-04;BAKERY;eKonto;Jedzenie;-12,50 PLN;
2026-03-25;ACME;eKonto;Inne;1 200,00 PLN;""",
    "a language that is not known": """
Dagsetning|Skýring|Upphæð|Staða
04.03.2026|BAKERY|-12,50|87,50
25.03.2026|ACME|1.200,00|1.287,50""",
    "brackets for money out, a separator line and a total": """
sep=;
Date;Payee;Amount
March 4, 2026;BAKERY;($12.50)
March 25, 2026;ACME;$1,200.00
Total;;$1,187.50""",
    "header repeated on each page": """
Date,Description,Amount
03/04/2026,BAKERY,-12.50
Page 2
Date,Description,Amount
03/25/2026,ACME,1200.00""",
    "day numbers of a spreadsheet": """
Date,Description,Amount
46085,BAKERY,-12.5
46106,ACME,1.2E+03""",
    "foreign amounts beside the account's": '''
"Date","Payee","Account number","Amount (EUR)","Amount (Foreign Currency)","Type Foreign Currency"
"2026-03-04","BAKERY","","-12.5","-14.0","USD"
"2026-03-25","ACME","DE00123","1200.0","",""''',
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_layout_is_read_without_a_profile(text):
    statement = read_statement(text.encode(), "export.csv")

    (account,) = statement.accounts
    assert sorted((row.date, row.amount, row.description.split()[0]) for row in account.rows) == [
        ("2026-03-04", "-12.50", "BAKERY"),
        ("2026-03-25", "1200.00", "ACME"),
    ]
    assert not any(row.pending for row in account.rows)
    assert [it for it in statement.problems if "is not booked" not in it] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encoding_and_line_ends_change_nothing(encoding, line_end):
    text = "Buchungstag;Buchungstext;Betrag;Währung\n04.03.2026;Bäckerei Süß;-12,50;EUR\n"

    statement = read_statement(text.replace("\n", line_end).encode(encoding), "a.CSV")

    (row,) = statement.accounts[0].rows
    assert (row.description, row.amount, row.currency) == ("Bäckerei Süß", "-12.50", "EUR")
