"""What a household meets, each from its files or servers through a sync to the ledger."""

import itertools

import pytest

from tests.accounting.app.books import ofx, receipt, table
from tests.data.households.builder import mail, pdf

KETTLE = receipt("Fernhill", "03-10", ("Kettle", "24.00"))
DAY = 86400


def feed(bank, *rows, id="a"):
    """Rows such as `("t1", 3, "-4.50", "CAFE")`: an id, how many days ago, amount and text."""
    transactions = [
        {"id": id, "amount": amount, "description": text.removesuffix("?")}
        | {"transacted_at" if text.endswith("?") else "posted": int(bank.clock()) - ago * DAY}
        | {"pending": text.endswith("?")}
        for id, ago, amount, text in rows
    ]
    account = {"id": id, "bank": "Hill", "name": "Checking", "currency": "EUR"}
    bank.accounts = [account | {"transactions": transactions}]


async def test_two_equal_coffees_stay_two_and_one_receipt_pays_for_one(books):
    coffees = table("03-11,CORNER CAFE,-4.20", "03-11,CORNER CAFE,-4.20")
    paid = receipt("Corner Cafe", "03-11", ("Flat white", "4.20"))
    await books.sync({"statements/giro/a.csv": coffees, "mail/1.eml": paid})

    report = await books.sync({"statements/giro/again.csv": coffees})

    assert report["new_transactions"] == 0
    assert sorted(await books.ledger("status")) == ["matched", "unmatched"]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3)))[::2])
async def test_overlapping_exports_give_each_purchase_once(books, order):
    rows = ["03-01,RENT,-900", "03-05,CAFE,-4.20", "03-05,CAFE,-4.20", "03-09,BOOKS,-12"]
    files = [table(*rows[:3]), table(*rows[1:]), ofx(*rows[1:])]
    for index in order:
        await books.sync({f"statements/giro/{index}": files[index]})
    assert await books.ledger("amount") == ["-900.00", "-4.20", "-4.20", "-12.00"]


@pytest.mark.parametrize("file_first", [True, False])
async def test_a_file_that_repeats_a_feed_adds_nothing(books, simplefin, file_first):
    feed(simplefin, *((str(n), n, f"-{n}.00", f"SHOP {n}") for n in (1, 2, 3, 4)))
    file = {"statements/giro/a.csv": table(*(f"03-{15 - n},Shop {n},-{n}" for n in (2, 3, 4, 5)))}
    if file_first:
        await books.sync(file)
    await books.connect_simplefin(simplefin)
    await books.sync()
    await books.sync({} if file_first else file)

    assert await books.ledger("account", "amount") == [
        ("giro", f"-{n}.00") for n in range(5, 0, -1)
    ]


async def test_the_same_amount_on_nearby_days_is_kept(books):
    for day in (10, 11, 12):
        await books.sync({f"statements/giro/{day}.csv": table(f"03-{day},BUS FARE,-2.80")})
    assert await books.ledger("date") == ["2027-03-10", "2027-03-11", "2027-03-12"]


async def test_a_hold_becomes_its_posting_with_its_note_and_another_stops_counting(
    books, simplefin
):
    feed(simplefin, ("h1", 2, "-40.00", "TRATTORIA ROMA?"), ("h2", 2, "-150.00", "HOTEL?"))
    await books.connect_simplefin(simplefin)
    await books.sync()
    hold = await books.only("TRATTORIA")
    await books.run("edit_transaction", transaction_id=hold["id"], note="Birthday")

    feed(simplefin, ("p1", 0, "-46.00", "TRATTORIA ROMA"))
    report = await books.sync()

    assert report["new_transactions"] == 0
    posted = (hold["id"], "2027-03-15", "-46.00", "Birthday", False)
    assert await books.ledger("id", "date", "amount", "note", "hold") == [posted]
    assert (await books.run("totals"))["spent"] == {"EUR": "46.00"}


async def test_reused_and_blank_ids_keep_purchases_and_accounts_apart(books):
    rows = ("03-01,BAKERY,-3", "03-02,BOOKS,-12")
    await books.sync(
        {
            "statements/giro/a.ofx": ofx(*rows, ids=("1", "1")),
            "statements/giro/b.ofx": ofx("03-03,CINEMA,-9", "03-03,KIOSK,-9", ids=("", "")),
            "statements/card/a.ofx": ofx(*rows, ids=("1", "1"), account="other"),
        }
    )
    assert sorted(await books.ledger("account")) == ["card"] * 2 + ["giro"] * 4


async def test_new_ids_bring_no_second_history(books, simplefin):
    feed(simplefin, ("1", 2, "-3.00", "BAKERY"))
    await books.connect_simplefin(simplefin)
    await books.sync({"statements/card/a.ofx": ofx("03-01,BOOKS,-12", ids=("1",))})

    feed(simplefin, ("x1", 2, "-3.00", "BAKERY"), ("x2", 1, "-5.00", "KIOSK"), id="relinked")
    await books.sync({"statements/card/b.ofx": ofx("03-01,BOOKS,-12", ids=("900",))})

    assert await books.ledger("account") == ["card", "Hill Checking", "Hill Checking"]


async def test_an_unclear_date_order_is_asked_once(books):
    header = "Date,Description,Amount\n"
    report = await books.sync({"statements/giro/a.csv": header + "01/02/2027,BAKERY,-3"})
    assert "date_order" in report["problems"][0]["message"]
    assert await books.ledger() == []

    report = await books.run("settle_account", account="giro", date_order="dmy")
    assert (report["new_transactions"], report["problems"]) == (1, [])
    await books.sync({"statements/giro/b.csv": header + "03/04/2027,BOOKS,-12"})
    assert await books.ledger("date") == ["2027-02-01", "2027-04-03"]


async def test_a_day_stays_as_the_bank_wrote_it(books):
    await books.system.kernel.set_time_zone("Pacific/Auckland")
    late = ofx("03-10,LATE,-1").replace("20270310", "20270310235900[-8:PST]")
    early = table("03-11T00:10:00+13:00,EARLY,-2")
    await books.sync({"statements/a/a.ofx": late, "statements/b/b.csv": early})
    assert await books.ledger("date") == ["2027-03-10", "2027-03-11"]


async def test_positive_card_purchases_are_money_out(books):
    told = table("03-01,BOOKS,12", "03-02,CAFE,4", "03-03,PAYMENT - THANK YOU,-16")
    silent = table("03-04,BOOKS,13", "03-05,CAFE,5", "03-06,BOOKS,-2")
    report = await books.sync({"statements/a/a.csv": told, "statements/b/a.csv": silent})
    [problem] = report["problems"]
    assert (problem["source"], "sign" in problem["message"]) == ("statements/b/a.csv", True)

    await books.run("settle_account", account="b", sign="purchases_positive")
    await books.sync({"statements/b/b.csv": table("03-07,CINEMA,9")})
    amounts = ["-12.00", "-4.00", "16.00", "-13.00", "-5.00", "2.00", "-9.00"]
    assert await books.ledger("amount") == amounts


async def test_only_real_rows_count_and_an_unreadable_one_is_reported(books):
    lines = [
        "Umsätze Girokonto",
        "Buchungstag;Verwendungszweck;Betrag",
        "01.03.2027;Anfangssaldo;1.000,00",
        "02.03.2027;Miete;-1.234,56",
        "03.03.2027;Zinsen;0,125",
        "04.03.2027;Bäcker;viel",
        "05.03.2027;Kiosk;-2,00",
    ]
    report = await books.sync({"statements/giro/a.csv": "\r\n".join(lines).encode("cp1252")})
    assert await books.ledger("amount") == ["-1234.56", "0.125", "-2.00"]
    assert ["Line 6" in problem["message"] for problem in report["problems"]] == [True]


async def test_each_shipment_links_to_the_order_with_its_own_items(books):
    order = receipt("Fernhill", "03-10", ("Kettle", "24.00"), ("Toaster", "39.00"))
    charges = table("03-11,FERNHILL,-24", "03-14,FERNHILL,-39")
    await books.sync({"statements/giro/a.csv": charges, "mail/1.eml": order})
    assert await books.ledger("status", "items", "receipts") == [
        ("matched", [item], ["<A-1001@shop.example>"]) for item in ("Kettle", "Toaster")
    ]


async def test_a_tip_is_shown_and_the_banks_amount_stands(books):
    bill = receipt("Trattoria Roma", "03-10", ("Lasagne", "40.00"))
    charge = table("03-11,TRATTORIA ROMA,-46")
    await books.sync({"statements/giro/a.csv": charge, "mail/1.eml": bill})
    assert await books.ledger("status", "amount", "difference") == [("matched", "-46.00", "6.00")]


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ("FERNHILL GBP 24.00,-28.10", "matched"),
        ("FERNHILL,-28.10", "suggested"),
        ("FERNHILL,-24.00", "suggested"),
    ],
)
async def test_a_foreign_receipt_matches_on_the_original_amount_only(books, row, status):
    pounds = receipt("Fernhill", "03-10", ("Kettle", "24.00"), currency="£")
    await books.sync({"statements/giro/a.csv": table(f"03-11,{row}"), "mail/1.eml": pounds})
    assert await books.ledger("status") == [status]


async def test_a_refund_has_its_own_notice_and_leaves_the_purchase(books):
    await books.sync({"statements/giro/a.csv": table("03-11,FERNHILL,-24"), "mail/1.eml": KETTLE})
    [purchase] = await books.ledger()
    notice = mail(
        "Your refund for order A-1001",
        "We have refunded €10.00 to your Visa ending in 4242.\nOrder number: A-1001",
        sent="2027-03-20",
        headers={"Message-ID": "<refund@shop.example>"},
    )
    refund = table("03-21,FERNHILL REFUND,10")
    await books.sync({"statements/giro/b.csv": refund, "mail/2.eml": notice})

    same, back = await books.ledger()
    assert same == purchase
    assert (back["amount"], back["receipts"]) == ("10.00", ["<refund@shop.example>"])


@pytest.mark.parametrize("step", [1, -1])
async def test_the_second_of_receipt_and_charge_brings_the_annotation(books, step):
    files = [("statements/giro/a.csv", table("03-13,FERNHILL,-24")), ("mail/1.eml", KETTLE)]
    reports = [await books.sync(dict([file])) for file in files[::step]]
    assert [report["annotated"] for report in reports] == [0, 1]
    assert await books.ledger("status", "summary") == [("matched", "Fernhill: Kettle")]


async def test_copies_of_an_order_are_one_purchase_and_adverts_are_none(books):
    ids = {"Message-ID": "<invoice@shop.example>"}
    invoice = receipt("Fernhill", "03-11", ("Kettle", "24.00"), subject="Your invoice", headers=ids)
    forward = mail("Fwd: receipt", "See below", attachments={"receipt.eml": KETTLE})
    advert = mail("Sale! Kettles now only €31.00", "Buy now for €31.00. Unsubscribe here.")
    reminder = mail("Payment reminder", "Invoice B-7 is overdue.\nTotal: €31.00")
    mails = {
        f"mail/{n}.eml": it for n, it in enumerate([KETTLE, invoice, forward, advert, reminder])
    }
    charges = table("03-11,FERNHILL,-24", "03-12,FERNHILL,-24", "03-13,FERNHILL,-31")
    await books.sync({"statements/giro/a.csv": charges} | mails)

    paid, *others = await books.ledger("status", "receipts")
    assert (paid[0], len(paid[1])) == ("matched", 3)
    assert others == [("unmatched", [])] * 2


async def test_the_users_choices_survive_later_imports(books):
    rows = ["03-11,FERNHILL,-24", "03-12,CAFE,-4", "03-13,CAFE AGAIN,-4", "03-14,PRIVATE,-9"]
    await books.sync({"statements/giro/a.csv": table(*rows), "mail/1.eml": KETTLE})
    kettle, cafe, copy, private = await books.ledger("id")
    await books.run("reject_match", transaction_id=kettle)
    await books.run("edit_transaction", transaction_id=cafe, amount="-4.5", description="Coffee")
    await books.run("edit_transaction", transaction_id=copy, note="Twice", merge_into=cafe)
    await books.run("edit_transaction", transaction_id=private, delete=True)

    forward = mail("Fwd: receipt", "See below", attachments={"receipt.eml": KETTLE})
    await books.sync({"statements/giro/b.ofx": ofx(*rows), "mail/2.eml": forward})

    assert await books.ledger("description", "amount", "note", "receipts") == [
        ("FERNHILL", "-24.00", "", []),
        ("Coffee", "-4.50", "Twice", []),
    ]


async def test_a_rebuilt_mailbox_skips_nothing_and_repeats_nothing(books, mailbox):
    server, user = mailbox
    server.deliver(user, [mail("Hello"), mail("Hello again"), KETTLE])
    charges = table("03-11,FERNHILL,-24", "03-12,FERNHILL,-24", "03-13,LAMPION,-31")
    await books.sync({"statements/giro/a.csv": charges})

    server.rebuild(user, [receipt("Lampion", "03-12", ("Lamp", "31.00"), number="B-2002"), KETTLE])
    await books.sync()

    assert await books.ledger("items") == [["Kettle"], [], ["Lamp"]]
    assert len(await books.system.documents("accounting", "receipts")) == 2


async def test_html_and_attachments_are_read_and_a_locked_one_is_shown(books):
    html = "<p>Order number: A-7</p><table><tr><td>Kettle<td>€24.00<tr><td>Total<td>€24.00</table>"
    invoice = "Fernhill Supply\nInvoice number: B-2002\nLamp      €31.00\nTotal      €31.00"
    mails = [
        mail("Your invoice", attachments={"locked.pdf": pdf(invoice, password="secret")}),
        mail("Your receipt", html=html),
        mail("Your invoice", attachments={"invoice.pdf": pdf(invoice)}),
    ]
    mbox = b"".join(b"From shop Wed Mar 10 12:00:00 2027\n" + it + b"\n" for it in mails)
    charges = table("03-11,FERNHILL,-24", "03-12,FERNHILL,-31")
    report = await books.sync({"statements/giro/a.csv": charges, "mail/all.mbox": mbox})

    assert await books.ledger("items") == [["Kettle"], ["Lamp"]]
    [problem] = report["problems"]
    assert (problem["source"], "locked.pdf" in problem["message"]) == ("mail/all.mbox", True)


async def test_a_failing_source_is_named_the_rest_go_on_and_the_gap_is_fetched(
    books, simplefin, mailbox
):
    server, user = mailbox
    server.deliver(user, [KETTLE])
    feed(simplefin, ("1", 80, "-3.00", "BAKERY"), ("2", 4, "-24.00", "FERNHILL"))
    await books.connect_simplefin(simplefin)
    await books.connect_mailbox(server, user, password="an-old-password")
    simplefin.fail_next = [None, "drop"]

    report = await books.sync({"statements/cash/a.csv": table("03-01,KIOSK,-2")})

    assert [problem["source"] for problem in report["problems"]] == ["simplefin", "imap"]
    assert "password" in report["problems"][1]["message"]
    assert await books.ledger("description", "status") == [
        ("BAKERY", "unmatched"),
        ("KIOSK", "unmatched"),
    ]

    await books.connect_mailbox(server, user)
    await books.system.clock.advance(hours=8)
    assert (await books.ledger("description", "items"))[2:] == [("FERNHILL", ["Kettle"])]
