import csv
import io

import pytest

from tests.accounting.app.books import receipt, table
from tests.data.households.builder import pdf
from wcdcos import JobFailed

KETTLE = receipt("Fernhill", "03-10", ("Kettle", "24.00"))
FILES = {
    "statements/giro/a.csv": table(
        "02-27,SALARY,2000", "03-11,FERNHILL,-24", "03-12,KETTLE STREET CAFÉ 0042,-4.10"
    ),
    "statements/card/a.csv": table("03-13,=SUM(A1),-0.20").replace("EUR", "USD"),
    "statements/cash/a.csv": "Date,Description,Amount\n2027-03-14,Kiosk,-1",
    "mail/1.eml": KETTLE,
}


async def test_a_confirmed_suggestion_is_a_match_that_no_rival_takes(books):
    await books.sync(
        {"statements/giro/a.csv": table("03-11,FERNHILL,-23.50"), "mail/1.eml": KETTLE}
    )
    [suggested] = await books.ledger()
    assert suggested["status"] == "suggested"

    confirmed = await books.run("confirm_match", transaction_id=suggested["id"])
    await books.sync({"statements/giro/b.csv": table("03-12,FERNHILL,-24")})

    assert (confirmed["status"], confirmed["items"]) == ("matched", ["Kettle"])
    assert (await books.ledger())[0] == confirmed
    assert await books.ledger("status") == ["matched", "unmatched"]


async def test_a_link_takes_the_receipt_from_its_match_however_far_apart(books):
    charges = table("03-11,FERNHILL,-24") + "2029-01-05,MYSTERY,-24,EUR"
    await books.sync({"statements/giro/a.csv": charges, "mail/1.eml": KETTLE})
    mystery = (await books.only("MYSTERY"))["id"]

    await books.run("link_receipt", transaction_id=mystery, receipt="A-1001@shop.example")
    assert await books.ledger("items") == [[], ["Kettle"]]
    await books.sync({"statements/giro/b.csv": table("03-12,CAFE,-4")})
    assert await books.ledger("items") == [[], [], ["Kettle"]]

    await books.run("reject_match", transaction_id=mystery)
    assert await books.ledger("items") == [["Kettle"], [], []]


async def test_a_receipt_without_a_date_can_be_linked(books):
    scan = pdf("Lampion Ltd\nInvoice number: B-2002\nLamp      €31.00\nTotal      €31.00")
    await books.sync({"statements/giro/a.csv": table("03-11,X,-31"), "mail/lamp.pdf": scan})
    [found] = (await books.run("find_receipts", text="lamp"))["receipts"]
    [id] = await books.ledger("id")
    assert found["date"] is None

    await books.run("link_receipt", transaction_id=id, receipt=found["id"])
    shown = await books.run("get_transaction", transaction_id=id)
    assert shown["transaction"]["reasons"][0] == "You linked this receipt."
    assert "Invoice number: B-2002" in shown["receipts"][0]["text"]


async def test_a_reset_undoes_edits_and_deleting(books):
    await books.sync(FILES)
    before = await books.only("FERNHILL")
    edit = {"transaction_id": before["id"]}
    edited = await books.run("edit_transaction", **edit, summary="A gift", date="2027-03-12")
    assert (edited["summary"], edited["items"]) == ("A gift", ["Kettle"])
    await books.run("edit_transaction", **edit, delete=True)
    with pytest.raises(JobFailed, match="it was deleted"):
        await books.run("edit_transaction", **edit, note="Too late")

    assert await books.run("edit_transaction", **edit, reset=True) == before


async def test_bad_corrections_name_the_cause_and_change_nothing(books):
    await books.sync(FILES)
    before, id = await books.ledger(), (await books.only("Kiosk"))["id"]
    for export, arguments, cause in [
        ("confirm_match", {}, "no receipt to confirm"),
        ("link_receipt", {"receipt": "<typo>"}, 'no receipt "<typo>"'),
        ("edit_transaction", {}, "Say what to change"),
        ("edit_transaction", {"merge_into": id}, "another one"),
        ("edit_transaction", {"merge_into": "typo", "note": "x"}, 'no transaction "typo"'),
        ("edit_transaction", {"date": "0027-03-01"}, "between 1950"),
        ("edit_transaction", {"amount": "100000000000000000000"}, "sum of money"),
    ]:
        with pytest.raises(JobFailed, match=cause):
            await books.run(export, transaction_id=id, **arguments)
    assert await books.ledger() == before


async def test_transactions_are_found_by_text_item_merchant_date_and_amount(books):
    await books.sync(FILES)
    for question, amounts in [
        ({"text": "kettle"}, ["-4.10", "-24.00"]),
        ({"item": "kettle"}, ["-24.00"]),
        ({"merchant": "kettle cafe"}, ["-4.10"]),
        ({"month": "2027-2"}, ["2000.00"]),
        ({"start_date": "2027-03-12", "end_date": "2027-03-13"}, ["-0.20", "-4.10"]),
        ({"amount": "4.1"}, ["-4.10"]),
        ({"min_amount": "20"}, ["-24.00", "2000.00"]),
        ({"min_amount": "-5", "max_amount": "-1"}, ["-1.00", "-4.10"]),
        ({"account": "giro", "status": "matched"}, ["-24.00"]),
        ({"text": '" OR *', "month": "2026"}, []),
    ]:
        found = await books.run("find_transactions", **question)
        assert [it["amount"] for it in found["transactions"]] == amounts, question
        assert found["total"] == len(amounts)

    first = await books.run("find_transactions", limit=3)
    rest = await books.run("find_transactions", cursor=first["cursor"])
    assert (first["total"], len(rest["transactions"]), rest["cursor"]) == (5, 2, None)
    with pytest.raises(JobFailed, match="no month"):
        await books.run("find_transactions", month="March")


async def test_totals_never_add_currencies(books):
    await books.sync(FILES)
    march = await books.run("totals", month="2027-03")
    assert march["spent"] == {"EUR": "28.10", "USD": "0.20", "unknown (cash)": "1.00"}
    assert march["spent_text"] == "28.10 EUR, 0.20 USD, 1.00 (cash)"
    assert (await books.run("totals", month="2020-01"))["spent_text"] == "0.00"

    async def groups(by):
        found = await books.run("totals", account="giro", by=by)
        return [(group[by], group["net"]) for group in found["groups"]]

    assert await groups("month") == [("2027-02", "2000.00"), ("2027-03", "-28.10")]
    assert (await groups("shop"))[:2] == [("Fernhill", "-24.00"), ("KETTLE STREET CAFÉ", "-4.10")]
    assert (await books.run("totals", item="kettle"))["spent"] == {"EUR": "24.00"}


async def test_in_the_csv_text_stays_text_and_amounts_stay_numbers(books):
    await books.sync(FILES)
    result = await books.run("export_csv", month="2027-03")
    text = (books.folder / result["path"]).read_bytes().decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert (result["csv"], result["count"]) == (text, 4)
    assert (rows[0]["items"], rows[2]["amount"]) == ("Kettle", "-0.20")
    assert (rows[2]["description"], rows[2]["shop"][0]) == ("'=SUM(A1)", "'")
