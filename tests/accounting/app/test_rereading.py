"""Receipts that version 0.2.0 stored, when their mail is still there."""

import pytest

from accounting.receipts.model import Receipt
from tests.accounting.app.books import receipt, table
from tests.data.households.builder import mail

TWO_ORDERS = mail(
    "Your orders",
    "Order #202-1111\nStool  €40.00\nTotal  €40.00\nOrder #202-2222\nLamp  €12.50\nTotal  €12.50",
    headers={"Message-ID": "<two@shop.example>"},
)
ALERT = mail(
    "New transaction",
    "Merchant: FERNHILL\nAmount: €40.00\nCard ending 1234\nAvailable balance: €9.00",
    sender="Northway Bank <alerts@northway.example>",
    headers={"Message-ID": "<alert@bank.example>"},
)


async def store_old(books, message_id, total, subject="Your orders"):
    document = Receipt().to_json() | {
        "message_id": message_id,
        "merchant": "Fernhill",
        "sender": "orders@fernhill.example",
        "subject": subject,
        "date": "2027-03-10",
        "total": total,
        "items": [{"name": "Friday, March 12", "quantity": 1, "amount": None}],
        "gist": "Sam Sample",
        "asked": False,
    }
    del document["id"], document["text"]
    await books.system.call(
        "documents.put", scope="app:accounting", collection="receipts", id="old", data=document
    )


async def receipt_ids(books):
    return [it["id"] for it in await books.system.documents("accounting", "receipts")]


@pytest.mark.parametrize("headers", [{"Message-ID": "<a@shop.example>"}, {}], ids=["id", "no id"])
async def test_a_receipt_keeps_its_id_and_its_link(books, headers):
    await store_old(
        books,
        headers.get("Message-ID", "<0a@receipt.invalid>"),
        "24.00",
        "Your receipt from Fernhill",
    )
    await books.sync({"statements/giro/a.csv": table("03-30,CASH,-25")})
    [id] = await books.ledger("id")
    await books.run("link_receipt", transaction_id=id, receipt="old")
    await books.run("edit_transaction", transaction_id=id, note="For Sam")

    raw = receipt("Fernhill", "03-10", ("Kettle", "24.00"), headers=headers)
    await books.sync({"mail/1.eml": raw})
    await books.sync({"mail/copy.eml": raw})
    assert await books.ledger("items", "confirmed", "note") == [(["Kettle"], True, "For Sam")]
    assert await receipt_ids(books) == ["old"]


async def test_a_link_goes_to_its_own_order_and_a_rejection_to_all(books):
    await store_old(books, "<two@shop.example>", "40.00")
    rows = "03-11,FERNHILL,-40", "03-12,FERNHILL,-12.50", "03-13,FERNHILL,-12.50"
    await books.sync({"statements/giro/a.csv": table(*rows)})
    _, rejecting, linking = await books.ledger("id")
    await books.run("link_receipt", transaction_id=rejecting, receipt="old")
    await books.run("reject_match", transaction_id=rejecting)
    await books.run("link_receipt", transaction_id=linking, receipt="old")

    await books.sync({"mail/1.eml": TWO_ORDERS})
    assert await books.ledger("items", "confirmed") == [
        (["Stool"], False),
        ([], False),
        (["Lamp"], True),
    ]


@pytest.mark.parametrize("confirmed", [False, True])
async def test_an_alert_goes_unless_the_user_confirmed_it(books, confirmed):
    await store_old(books, "<alert@bank.example>", "40.00")
    await books.sync({"statements/giro/a.csv": table("03-11,FERNHILL,-40")})
    if confirmed:
        await books.run("confirm_match", transaction_id=(await books.ledger("id"))[0])
    await books.sync({"mail/1.eml": ALERT})
    assert await books.ledger("status") == ["matched" if confirmed else "unmatched"]
    assert await receipt_ids(books) == ["old"] * confirmed


async def test_a_new_reader_reads_the_mailbox_again(books, mailbox):
    server, user = mailbox
    server.deliver(user, [receipt("Fernhill", "03-10", ("Kettle", "24.00"))])
    await books.sync({"statements/giro/a.csv": table("03-30,CASH,-25")})
    [read], [id] = await receipt_ids(books), await books.ledger("id")
    place = {"scope": "app:accounting"}
    await books.system.call("documents.delete", collection="receipts", id=read, **place)
    await store_old(books, "<A-1001@shop.example>", "24.00", "Your receipt from Fernhill")
    for it in await books.system.documents("accounting", "positions"):
        old = {"position": it.get("position")}
        await books.system.call(
            "documents.put", collection="positions", id=it["id"], data=old, **place
        )
    await books.run("link_receipt", transaction_id=id, receipt="old")

    assert (await books.sync())["problems"] == []
    assert await books.ledger("items", "confirmed") == [(["Kettle"], True)]
    assert await receipt_ids(books) == ["old"]
