"""What did I spend, and on what?"""

import pytest

from accounting.ledger import categories, flows, shops
from tests.accounting.app.books import receipt, table


async def test_the_example_households_october(books):
    books.put_example()
    await books.sync()
    await books.run("set_currency", account="checking-4417", currency="USD")

    october = await books.run("totals", month="2026-10", by="shop")
    assert (october["spent"]["USD"], october["received"]["USD"]) == ("2889.87", "3184.62")
    [outfitter] = [it for it in october["groups"] if "tarn" in it["shop"].lower()]
    assert outfitter["spent"] == "-86.19"
    [first, *_] = (await books.run("totals", month="2026-10", by="category"))["groups"]
    assert (first["category"], first["spent"]) == ("housing", "1650.00")
    charges = (await books.run("recurring_charges"))["charges"]
    assert [(it["amount"], it["next_date"]) for it in charges] == [
        ("1650.00", "2026-12-02"),
        ("13.99", "2026-12-16"),
    ]


def side(id, account, amount, text):
    known = {"id": id, "account": account, "amount": amount, "size": amount.lstrip("-")}
    known |= {"date": "2027-03-01", "currency": "EUR", "status": "unmatched", "edits": {}}
    guess = categories.guess_category(shops.payee_of("", text), text, ())
    return known | {"description": text, "guess": guess}


@pytest.mark.parametrize(
    ("out", "into", "paired"),
    [
        ("CHASE CREDIT CRD AUTOPAY", "AUTOMATIC PAYMENT - THANK", True),
        ("BARCLAYCARD", "PAYMENT RECEIVED - THANK YOU", True),
        ("Kreditkartenabrechnung 03/27", "Ausgleich", True),
        ("Überweisung Nora Whitlow", "Gutschrift Nora Whitlow", True),
        ("Naar Oranje spaarrekening", "Van Betaalrekening", True),
        ("TRANSFER", "DEPOSIT", True),
        ("PAGO TARJETA DE CREDITO", "SU PAGO GRACIAS", True),
        ("PRELEVEMENT CARTE AMEX", "PAIEMENT RECU MERCI", True),
        ("ADDEBITO CARTA DI CREDITO", "PAGAMENTO RICEVUTO GRAZIE", True),
        ("Pagamento de fatura", "Pagamento recebido", True),
        ("Incasso creditcard ICS", "Geincasseerd vorig saldo", True),
        ("Overførsel til opsparing", "Overførsel", True),
        ("Oma tilisiirto", "Oma tilisiirto", True),
        ("Převod mezi účty", "Převod mezi účty", True),
        ("COMPRA MERCADONA", "SU PAGO GRACIAS", False),
        ("Online Transfer to SAV 9902", "Online Transfer from CHK 4417", True),
        ("ACH DEBIT STONEMERE RENT", "PAYMENT - THANK YOU", False),
        ("SQ *FERNHILL", "PAYMENT - THANK YOU", False),
        ("TRANSFER TO SAVINGS", "ACME PAYROLL", False),
        ("ZELLE PAYMENT TO JOHN MARSH", "ZELLE PAYMENT FROM MARY HILL", False),
        ("Überweisung Hasenwinkel", "Überweisung Oma", False),
        ("FERNHILL", "FERNHILL", False),
        ("FERNHILL", "LAMPION REFUND", False),
        ("PAYMENT TO FERNHILL", "FERNHILL REFUND", False),
    ],
)
def test_equal_amounts_are_a_transfer_only_if_the_words_say_so(out, into, paired):
    sides = [side("a", "giro", "-50.00", out), side("b", "card", "50.00", into)]
    assert bool(flows.transfer_pairs(sides, [])) == paired


async def test_a_transfer_is_found_whenever_its_other_side_comes_and_can_be_unmarked(books):
    async def sums():
        found = await books.run("totals")
        return found["spent_text"], found["received_text"]

    await books.sync(
        {"statements/giro/a.csv": table("03-01,TRANSFER TO SAVINGS,-300", "03-02,X,-5")}
    )
    assert await sums() == ("305.00 EUR", "0.00")
    saved = table("03-03,TRANSFER FROM CHECKING,300")
    await books.upload("a.csv", saved, "savings", sign="purchases_negative")
    assert await sums() == ("5.00 EUR", "0.00")

    out, other, _ = await books.ledger("id")
    await books.run("mark_transfer", transaction_id=out, transfer=False)
    await books.run("mark_transfer", transaction_id=other)
    await books.sync({"statements/giro/b.csv": table("03-09,CAFE,-1")})
    assert await sums() == ("301.00 EUR", "300.00 EUR")
    await books.run("edit_transaction", transaction_id=out, reset=True)
    assert await sums() == ("1.00 EUR", "0.00")


async def test_a_refund_lowers_its_shop_and_wages_from_a_shop_do_not(books):
    rows = [
        "03-01,FERNHILL 12,-80",
        "03-02,CAFE,-4",
        "03-03,CAFE,-4",
        "03-04,CAFE,-4",
        "03-04,X,-1",
    ]
    rows += ["03-05,FERNHILL 7,30", "03-06,FERNHILL PAYROLL,60", "03-07,IRS TAX REFUND,9"]
    await books.sync({"statements/giro/a.csv": table(*rows)})
    found = await books.run("totals", by="shop")
    assert (found["spent"], found["received"]) == ({"EUR": "63.00"}, {"EUR": "69.00"})
    assert (found["groups"][0]["shop"], found["groups"][0]["spent"]) == ("FERNHILL", "50.00")

    back = (await books.only("FERNHILL 7"))["id"]
    await books.run("mark_refund", transaction_id=back, refund=False)
    assert (await books.run("totals"))["spent"] == {"EUR": "93.00"}


@pytest.mark.parametrize(
    "texts",
    [
        ["SQ *BLUE HERON 0412", "Blue Heron Cafe", "POS DEBIT BLUE HERON #12 PORTLAND OR"],
        ["WAGGLESBY PET SUP 2555 PA", "WAGGLESBY PET STORE 0019 PA"],
        [
            "Amazon.com*2K15Z6",
            "AMAZON MKTPL*9K58Z2",
            "Amazon.de",
            "AMZN Mktp UK*IL3ZP AMAZON.CO.UK",
        ],
        ["Kartenzahlung RADWERK FINKENAU FILIALE//ERLENSTADT/DE", "Radwerk Finkenau GmbH"],
        ["REWE SAGT DANKE 4411", "REWE Markt GmbH", "Rewe"],
        ["CARTE 12/03 MÜLLER OPTIQUE", "MUELLER OPTIQUE"],
        ["TRADER JOE'S #552 SALEM OR", "TRADER JOES PORTLAND OR", "TRADER JOE S #12"],
        ["PAYPAL *MARROWGATE", "MARROWGATE BOOKS", "PP.4711.PP Ihr Einkauf bei Marrowgate, Nr 7"],
        ["NOOKI     LONDON  GBR", "NOOKI SAN DIEGO CA", "NOOKI.COM/O/2115 Tallinn EE"],
    ],
)
def test_one_shop_has_one_name_and_others_keep_theirs(texts):
    others = ["PAYPAL *LAMPION", "DELTA", "DELTA DENTAL", "BLUE LAGOON", "CAFE", "CAFE ROMA"]
    others += ["APPLE.COM/BILL", "APPLE VALLEY DINER", "7-ELEVEN 1234", "4711"]
    payees = {text: shops.payee_of("", text) for text in texts + others}
    spellings = shops.Spellings(payees.values(), [], [])
    assert len({spellings.shown(payees[it]) for it in texts}) == 1
    assert len({spellings.shown(it) for it in payees.values()}) == 1 + len(others)


async def test_one_correction_teaches_a_shop_also_once_a_receipt_renames_it(books):
    rows = ("03-01,FERNHILL 12,-5", "03-02,FERNHILL STORE 7,-6", "03-03,CORNER PHARMACY,-7")
    await books.sync({"statements/giro/a.csv": table(*rows)})
    assert await books.ledger("category") == ["other", "other", "health"]
    first, second, _ = await books.ledger("id")

    await books.run("set_category", transaction_id=first, category=" Hobby ")
    paid = receipt("Fernhill Supply", "03-10", ("Kettle", "24.00"))
    await books.sync({"statements/card/a.csv": table("03-11,FERNHILL,-24"), "mail/1.eml": paid})
    await books.run("set_category", transaction_id=second, category="gifts", only_this=True)
    assert await books.ledger("category") == ["hobby", "gifts", "health", "hobby"]
    assert (await books.run("totals", category="Hobby"))["spent"] == {"EUR": "29.00"}

    await books.run("set_category", transaction_id=first)
    assert await books.ledger("category") == ["household", "gifts", "health", "household"]


async def test_recurring_charges_show_the_next_one_and_a_rise(books):
    prices = enumerate(["9.99", "9.99", "9.99", "11.99"], 1)
    rows = [f"0{month}-15,MEGAMART,-{price}" for month, price in prices]
    rows += ["01-20,MEGAMART,-54", "02-03,MEGAMART,-17.20", "03-29,MEGAMART,-31"]
    rows += [f"0{month}-02,CITY ENERGY,-{70 + month * 7}" for month in (2, 3, 4)]
    rows += [f"01-{day:02},OLD GYM,-8" for day in (1, 8, 15, 22)]
    rows += [f"0{month}-09,CAFE,-{month}.10" for month in (2, 3, 4)]
    await books.sync({"statements/giro/a.csv": table(*rows)})

    charges = (await books.run("recurring_charges"))["charges"]
    assert [(it["shop"], it["next_date"], it["varies"], it["price_rise"]) for it in charges] == [
        ("CITY ENERGY", "2027-05-02", True, None),
        ("MEGAMART", "2027-05-15", False, {"from": "9.99", "date": "2027-04-15"}),
    ]
    for text in ("17.20", "17,2", "-17.20 €"):
        assert (await books.run("find_transactions", text=text))["total"] == 1


def test_a_shop_with_sites_in_several_countries_is_not_named_after_one():
    sites = ["Fernhill.it", "Fernhill.co.uk", "Fernhill.com"]
    spellings = shops.Spellings(["FERNHILL"], [("FERNHILL", it) for it in sites], [])
    assert {spellings.shown(it) for it in sites} == {"Fernhill"}
