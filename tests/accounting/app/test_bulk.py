"""Large statements: what they cost the disk, and that their shortcuts change no result."""

import random
from datetime import date, timedelta

import pytest

from tests.accounting.app.books import ofx, receipt, table
from tests.accounting.app.test_situations import feed

ROWS = 1500


def rows(count, per_day=10):
    chance = random.Random(1)
    return [
        f"{date(2027, 1, 1) + timedelta(n // per_day):%m-%d},"
        f"SHOP {chance.choice('ABCDEFG') * 5} {n % 97},-{chance.randrange(100, 9000) / 100:.2f}"
        for n in range(count)
    ]


@pytest.fixture
def written(before_each_syscall):
    """The collection of each document that a batch has stored or changed."""
    names = []

    def note(request, name, arguments):
        for write in arguments["writes"] if name == "documents.batch" else ():
            names.extend([write["collection"]] * len(write.get("documents", [write])))

    before_each_syscall(note)
    return names


async def stored_bytes(books, *tables):
    sql = "SELECT sum(pgsize) FROM dbstat WHERE name GLOB ?"
    return await books.system.kernel.run(lambda it: sum(it.db.value(sql, (t,)) for t in tables))


async def test_a_row_is_written_once_and_takes_little_room(books, written):
    report = await books.sync({"statements/giro/a.csv": table(*rows(ROWS))})

    assert report["new_transactions"] == written.count("transactions") == ROWS
    assert await stored_bytes(books, "*document*") < 400 * ROWS
    assert set(await books.ledger("status")) == {"unmatched"}
    sql = "SELECT count(*) FROM jobs WHERE function = 'annotate' AND state = 'succeeded'"
    assert await books.system.kernel.run(lambda it: it.db.value(sql)) == ROWS

    written.clear()
    await books.sync({"statements/giro/a.csv": table(*rows(ROWS + 30))})
    assert written.count("transactions") == 30
    assert len(written) < 45
    assert await books.system.kernel.run(lambda it: it.db.value(sql)) == ROWS + 30


async def test_refunds_are_written_once_and_keep_their_corrections(books, written):
    await books.sync({"statements/giro/a.csv": table("01-01,FERNHILL,-80")})
    written.clear()
    arrivals = ["03-01,FERNHILL,20", "03-02,SHOP AAAAA 1,5", "03-03,FERNHILL,81"]
    listed = table(*rows(1000), *arrivals)

    await books.sync({"statements/card/a.csv": listed})

    assert written.count("transactions") == 1003
    came = [it for it in await books.ledger() if float(it["amount"]) > 0]
    marks = [(it["refund"], it.get("income")) for it in came]
    assert marks == [(True, None), (True, None), (False, True)]

    await books.run("mark_refund", transaction_id=came[0]["id"], refund=False)
    await books.run("remove_file", path="statements/card/a.csv")
    written.clear()
    await books.sync({"statements/card/b.csv": listed})
    assert written.count("transactions") == 1003
    refunds = [it["id"] for it in await books.ledger() if it["refund"]]
    assert refunds == [came[1]["id"]]


async def test_a_row_gets_its_receipts_shop_with_its_annotation(books, written):
    """The receipt is of a later year than most of the rows that it renames."""
    lines = [
        f"{date(2025, 1, 1) + timedelta(3 * n)},FERNHILL {n},-{n + 30},EUR" for n in range(220)
    ]
    statement = "\n".join([table("03-11,FERNHILL,-24"), *lines])
    kettle = receipt("Fernhill", "03-10", ("Kettle", "24.00"))

    await books.sync({"statements/giro/a.csv": statement, "mail/1.eml": kettle})

    assert written.count("transactions") == 2 * 221
    assert set(await books.ledger("shop", "category")) == {("Fernhill", "household")}
    assert await books.ledger("status") == ["unmatched"] * 220 + ["matched"]


async def test_a_payee_that_is_also_the_description_is_stored_once(books):
    listed = table("03-10,Fernhill,-4", "03-10,Toy Barn,-9", header="Date,Payee,Amount,Currency")
    await books.sync({"statements/giro/a.csv": listed})
    before = await books.only("Fernhill")
    assert before["counterparty"] == before["description"] == "Fernhill"
    sql = "SELECT data FROM documents WHERE data LIKE '%Fernhill%' ORDER BY number"
    block, row = await books.system.kernel.run(lambda it: it.db.column(sql))
    assert (block.count("Fernhill"), "description" in row) == (1, False)

    await books.run("edit_transaction", transaction_id=before["id"], description="Tea")
    assert (await books.only("Tea"))["counterparty"] == "Fernhill"
    await books.run("edit_transaction", transaction_id=before["id"], reset=True)
    assert await books.only("Fernhill") == before


@pytest.mark.parametrize("mail", ["none", "unread", "read", "read, of long ago"])
async def test_a_row_is_pending_while_it_may_have_a_receipt(books, before_each_syscall, mail):
    if mail != "none":
        books.put("mail/1.eml", receipt("Fernhill", "03-10", ("Kettle", "24.00")))
    if mail.startswith("read"):
        await books.sync()
    statuses = []

    def note(request, name, arguments):
        if name == "jobs.submit" and "annotate" in arguments["calls"][0][0]:
            sql = "SELECT count(*) FROM documents WHERE data ->> 'status' = 'pending'"
            statuses.append("pending" if request.system.db.value(sql) else "unmatched")

    before_each_syscall(note)
    day = "11-11" if "long ago" in mail else "03-11"
    await books.sync({"statements/giro/a.csv": table(f"{day},FERNHILL,-24")})

    may_match = mail in ("unread", "read")
    assert statuses == ["pending" if may_match else "unmatched"]
    assert await books.ledger("status") == ["matched" if may_match else "unmatched"]


async def test_rows_that_share_a_document_change_and_leave_one_by_one(books):
    all_rows = rows(60, per_day=2)
    files = {"giro/a.csv": table(*all_rows[:40]), "giro/b.csv": table(*all_rows[25:])}
    await books.sync({f"statements/{path}": text for path, text in files.items()})
    before = await books.ledger("id", "date", "amount")
    assert len(await books.system.documents("accounting", "entries")) < 6

    other = await books.sync({"statements/giro/c.ofx": ofx(*all_rows[10:13])})
    assert other["new_transactions"] == 0
    await books.run("edit_transaction", transaction_id=before[30][0], amount="-1")
    await books.run("edit_transaction", transaction_id=before[30][0], reset=True)
    assert await books.ledger("id", "date", "amount") == before

    removed = await books.run("remove_file", path="statements/giro/a.csv")
    assert removed["removed_transactions"] == 25 - 3
    again = await books.sync({"statements/giro/d.csv": table(*all_rows)})
    assert again["new_transactions"] == 25 - 3
    assert await books.ledger("id", "date", "amount") == before

    await books.sync({"statements/card/e.csv": table("05-01,CAFE,-4")})
    assert await books.run("merge_accounts", account="giro", into="card") == {"repeats": 0}
    assert (await books.sync({"statements/card/f.csv": table(*all_rows)}))["new_transactions"] == 0
    assert (await books.run("remove_account", account="card"))["removed_transactions"] == 61
    assert await books.system.documents("accounting", "entries") == []


async def test_a_day_of_long_rows_fits(books):
    long = [f"03-11,{'Ü' * 1990}{n},-{n + 1}" for n in range(300)]
    report = await books.sync({"statements/giro/a.csv": table(*long)})
    assert (report["new_transactions"], report["problems"]) == (300, [])
    again = await books.sync({"statements/giro/b.csv": table(*long)})
    assert (again["new_transactions"], again["problems"]) == (0, [])


async def test_a_bank_row_that_quotes_a_secret_costs_the_files_rows_nothing(books, simplefin):
    listed = table("03-10,CAFE,-4", "03-10,RENT,-900", "03-10,BOOKS,-12")
    await books.sync({"statements/Hill Checking/a.csv": listed})
    quoting = f"CAFE {simplefin.access_url}"
    feed(simplefin, ("1", 5, "-4", quoting), ("2", 1, "-7", "BAKERY"), ("3", 1, "-8", quoting))
    await books.connect_simplefin(simplefin)

    report = await books.sync()

    assert {"left out" in it["message"] for it in report["problems"]} == {True}
    assert report["new_transactions"] == 1
    assert (await books.sync({"statements/Hill Checking/b.csv": listed}))["new_transactions"] == 0
    assert sorted(await books.ledger("description")) == ["BAKERY", "BOOKS", "CAFE", "RENT"]
