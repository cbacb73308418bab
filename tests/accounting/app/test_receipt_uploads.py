import pytest

from tests.accounting.app.books import receipt, table
from wcdcos import JobFailed

KETTLE = receipt("Fernhill", "03-10", ("Kettle", "24.00"))
STATEMENT = {"statements/giro/a.csv": table("03-11,FERNHILL,-24")}


async def test_an_upload_is_previewed_imported_once_and_undone(books):
    await books.sync(STATEMENT | {"uploads/1.eml": KETTLE, "uploads/bad.eml": "\0"})
    paths = ["uploads/1.eml", "uploads/bad.eml"]
    preview = await books.run("preview_receipts", paths=paths)
    assert (preview["new_receipts"], preview["sample"][0]["total"]) == (1, "24.00")
    assert (len(preview["problems"]), await books.ledger("status")) == (1, ["unmatched"])

    done = await books.run("import_receipts", paths=paths)
    assert (done["new_receipts"], done["annotated"], len(done["problems"])) == (1, 1, 1)
    with pytest.raises(JobFailed, match="imported already"):
        await books.run("import_receipts", paths=paths)

    assert (await books.run("remove_file", path=done["paths"][0]))["removed_receipts"] == 1
    assert await books.ledger("status", "items") == [("unmatched", [])]
    assert await books.system.documents("accounting", "receipt_texts") == []
    await books.sync({"mail/1.eml": KETTLE})
    assert await books.ledger("items") == [["Kettle"]]


async def test_a_receipt_stays_while_another_file_or_a_mailbox_has_it(books, mailbox):
    await books.sync(STATEMENT | {"mail/1.eml": KETTLE, "mail/2.eml": KETTLE})
    assert (await books.run("remove_file", path="mail/1.eml"))["removed_receipts"] == 0
    server, user = mailbox
    server.deliver(user, [KETTLE])
    await books.sync()
    assert (await books.run("remove_file", path="mail/2.eml"))["removed_receipts"] == 0
    assert await books.ledger("items") == [["Kettle"]]


async def test_a_confirmed_receipt_outlasts_its_file(books):
    await books.sync(STATEMENT | {"mail/1.eml": KETTLE})
    await books.run("confirm_match", transaction_id=(await books.ledger("id"))[0])
    assert (await books.run("remove_file", path="mail/1.eml"))["removed_receipts"] == 0
    assert await books.ledger("items", "confirmed") == [(["Kettle"], True)]
