"""Second thoughts about a statement file: another answer, another account, or not at all."""

import asyncio
import importlib
import itertools

import pytest

from tests.accounting.app.books import ofx, receipt, table
from tests.accounting.app.test_sync import ADMIN, _ended
from wcdcos import JobFailed

HEAD = "Date,Description,Amount\n"
RENTS = HEAD + "".join(f"01/{month:02}/2027,RENT,-900\n" for month in (2, 3, 4))
ROWS = ("03-01,BAKERY,-3", "03-02,BOOKS,-12", "03-03,CAFE,-4", "03-04,KIOSK,-1")
POSITIVE = table("04-04,BOOKS,13", "04-05,CAFE,5", "04-06,CINEMA,9")


async def test_each_transaction_keeps_its_id_note_and_receipt_through_any_answer(books):
    books.put("statements/giro/a.csv", RENTS + "02/01/2027,RENT,-900")
    books.put("statements/giro/copy.csv", RENTS)
    books.put("mail/1.eml", receipt("Landlord", "04-01", ("April", "900.00")))
    await books.run("settle_account", account="giro", date_order="mdy")
    ids = dict(await books.ledger("date", "id"))
    for it in await books.ledger():
        await books.note(it, it["date"])
    await books.run("link_receipt", transaction_id=ids["2027-01-04"], receipt="A-1001@shop.example")

    report = await books.run("settle_account", account="giro", date_order="dmy", currency="EUR")

    was = ["2027-02-01", "2027-01-02", "2027-01-03", "2027-01-04"]
    now = ["2027-01-02", "2027-02-01", "2027-03-01", "2027-04-01"]
    assert await books.ledger("date", "note", "id") == [
        (day, old, ids[old]) for day, old in zip(now, was, strict=True)
    ]
    assert await books.ledger("confirmed") == [False, False, False, True]
    assert report["new_transactions"] == 0

    # The row for which one of those ids was first made.
    await books.sync({"statements/giro/b.csv": HEAD + "2027-01-03,RENT,-900"})
    assert len(await books.ledger()) == 5


async def test_a_row_that_turns_out_to_repeat_another_hands_over_its_note(books):
    books.put("statements/giro/a.csv", RENTS)
    books.put("statements/giro/b.ofx", ofx("04-01,RENT,-900"))
    await books.run("settle_account", account="giro", date_order="mdy")
    await books.note((await books.ledger())[2], "April")

    await books.run("settle_account", account="giro", date_order="dmy")
    assert await books.ledger("note") == ["", "", "April"]


@pytest.mark.parametrize("earlier", [ROWS, ROWS[:2]])
async def test_a_sign_is_for_the_file_that_asked_and_can_be_answered_again(books, earlier):
    await books.sync({"statements/card/a.csv": table(*earlier)})
    before = await books.ledger()
    await books.sync({"statements/card/b.csv": POSITIVE})
    [_, asking] = await books.system.documents("accounting", "statement_files", order_by="id")
    assert {way: rows[0]["amount"] for way, rows in asking["samples"].items()} == {
        "purchases_negative": "13.00",
        "purchases_positive": "-13.00",
    }

    for sign, amount in (("purchases_negative", "13.00"), ("purchases_positive", "-13.00")):
        await books.run("settle_account", account="card", sign=sign)
        assert await books.ledger("amount") == [it["amount"] for it in before] + [
            amount, amount.replace("13", "5"), amount.replace("13", "9"),
        ]  # fmt: skip


async def test_a_sign_holds_for_later_files_of_its_layout_only(books):
    await books.upload("a.csv", POSITIVE, "card", sign="purchases_positive")
    other = POSITIVE.replace("Description", "Payee").replace("04-", "07-")
    report = await books.sync(
        {
            "statements/card/b.csv": table("05-01,TOYS,7", "05-02,FUEL,30"),
            "statements/card/c.csv": table("06-01,TOYS,-7"),
            "statements/card/d.csv": other,
        }
    )
    assert (await books.ledger("amount"))[3:] == ["-7.00", "-30.00", "7.00"]
    assert [it["source"] for it in report["problems"]] == ["statements/card/d.csv"]

    await books.run("settle_account", account="card", sign="purchases_negative")
    assert (await books.ledger("amount"))[::3] == ["-13.00", "-7.00", "13.00"]
    with pytest.raises(JobFailed, match="Name the one that you mean"):
        await books.run("settle_account", account="card", sign="purchases_positive")


async def test_a_named_file_takes_a_sign_whatever_it_seemed_to_show(books):
    await books.sync(
        {"statements/c/a.csv": table(*ROWS), "statements/c/b.csv": table("05-01,X,-2")}
    )
    await books.run("settle_account", account="c", sign="purchases_positive")
    assert (await books.ledger("amount"))[3:] == ["-1.00", "-2.00"]
    await books.run(
        "settle_account", account="c", sign="purchases_positive", file="statements/c/a.csv"
    )
    assert (await books.ledger("amount"))[3:] == ["1.00", "-2.00"]


async def test_an_upload_is_previewed_imported_and_undone(books):
    await books.sync({"statements/giro/a.csv": table(*ROWS[:2])})
    before = await books.ledger()
    books.put("uploads/a.csv", table(*ROWS[1:]))

    preview = await books.run("preview_file", path="uploads/a.csv", account="Giro")
    assert (preview["rows"], preview["new_transactions"], preview["money_out"]) == (3, 2, "17.00")
    assert (preview["accounts"], await books.ledger()) == (["giro"], before)

    done = await books.run("import_file", path="uploads/a.csv", account="Giro")
    assert (done["path"], done["new_transactions"]) == ("statements/giro/a (2).csv", 2)
    with pytest.raises(JobFailed, match="imported already"):
        await books.run("import_file", path="uploads/a.csv", account="Giro")
    await books.note(await books.only("CAFE"), "With Ann")

    assert await books.run("remove_file", path=done["path"]) == {"removed_transactions": 2}
    await books.sync()
    assert await books.ledger() == before

    await books.upload("a.csv", table(*ROWS[1:]), "giro")
    assert await books.ledger("note") == ["", "", "With Ann", ""]


async def test_removing_a_file_leaves_what_its_earlier_content_brought(books):
    await books.sync({"statements/giro/export.csv": table(*ROWS[:2])})
    await books.sync({"statements/giro/export.csv": table(*ROWS[1:])})
    await books.run("remove_file", path="statements/giro/export.csv")
    assert await books.ledger("description") == ["BAKERY"]


async def test_the_rows_of_a_deleted_file_can_still_be_removed(books):
    await books.sync({"statements/giro/a.csv": table(*ROWS)})
    (books.folder / "statements/giro/a.csv").unlink()
    await books.sync()
    await books.run("remove_file", path="statements/giro/a.csv")
    assert await books.ledger() == await books.system.documents("accounting", "accounts") == []


@pytest.mark.parametrize("path", ["exports/a.csv", "statements/../mail/1.eml", "statements", ""])
async def test_a_path_that_is_no_statement_is_refused(books, path):
    books.put("mail/1.eml", "mail")
    with pytest.raises(JobFailed, match="There is no statement"):
        await books.run("remove_file", path=path)


async def test_a_removed_mail_file_is_no_longer_a_problem(books):
    assert len((await books.sync({"mail/bad.eml": "\0"}))["problems"]) == 1
    await books.run("remove_file", path="mail/bad.eml")
    [report] = [
        it for it in await books.system.documents("accounting", "state") if "problems" in it
    ]
    assert report["problems"] == (await books.sync())["problems"] == []


async def test_a_moved_file_keeps_its_ids_notes_and_answers(books):
    await books.upload("a.csv", RENTS, "wrong", date_order="dmy")
    await books.note((await books.ledger())[1], "March")
    before = await books.ledger("id", "date", "note")

    moved = await books.run("move_file", path="statements/wrong/a.csv", account="giro")

    assert (moved["path"], moved["problems"]) == ("statements/giro/a.csv", [])
    assert await books.ledger("id", "date", "note") == before
    assert set(await books.ledger("account")) == {"giro"}
    assert [it["name"] for it in await books.system.documents("accounting", "accounts")] == ["giro"]


@pytest.mark.parametrize(
    ("export", "arguments", "count"),
    [("move_file", {"account": "giro"}, 4), ("import_file", {"allow_repeats": True}, 7)],
)
async def test_rows_that_repeat_another_accounts_are_held(books, export, arguments, count):
    await books.sync({"statements/giro/a.csv": table(*ROWS[:3])})
    report = await books.sync({"statements/card/b.csv": table(*ROWS)})
    assert '3 of its rows are in the account "giro"' in report["problems"][0]["message"]
    assert len(await books.ledger()) == 3

    await books.run(export, path="statements/card/b.csv", **arguments)
    assert ((await books.sync())["problems"], len(await books.ledger())) == ([], count)


async def test_crashes_while_a_file_is_read_again_lose_no_note(
    books, before_each_syscall, monkeypatch
):
    books.put("statements/giro/a.csv", RENTS + "01/02/2027,RENT,-900\n02/01/2027,RENT,-900")
    await books.run("settle_account", account="giro", date_order="mdy")
    for it in await books.ledger():
        await books.note(it, it["date"])
    before = sorted(await books.ledger("id", "note"))
    system, batches, crashed = books.system, itertools.count(), asyncio.Event()

    def pull_the_plug(request, name, arguments):
        importing = importlib.import_module("wcdcos_app_accounting.ledger.importing")
        monkeypatch.setattr(importing, "AT_ONCE", 1)
        if name == "documents.batch" and next(batches) % 2:
            system.kernel.writer.refuse_work()
            crashed.set()

    before_each_syscall(pull_the_plug)
    system.wait_for_steps = False
    call = ["accounting.settle_account", {"account": "giro", "date_order": "dmy"}]
    [job_id] = await system.kernel.call(ADMIN, "jobs.submit", calls=[call])
    while crashed.is_set() or not (job := await _ended(system, job_id)):
        if crashed.is_set():
            crashed.clear()
            await system.restart()

    assert job["state"] == "succeeded"
    assert next(batches) > 7
    assert sorted(await books.ledger("id", "note")) == before
    assert all(
        day == f"2027-{note[8:]}-{note[5:7]}" for day, note in await books.ledger("date", "note")
    )
