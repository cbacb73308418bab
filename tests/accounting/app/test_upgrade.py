"""A ledger as version 0.2.0 stored it: all its documents, and the files that it had read."""

import json
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.accounting.app.books import APP, Books
from wcdcos.testing import System

STORED = json.loads((Path(__file__).parent / "ledger_0.2.0.json").read_text())
KEPT = (
    "id", "account", "date", "amount", "currency", "description", "status", "receipts", "note",
    "edits", "linked", "rejected", "confirmed",
)  # fmt: skip
BEFORE = sorted(STORED["documents"]["transactions"], key=lambda it: (it["date"], it["id"]))


@pytest.fixture
async def old(books):
    for path, text in STORED["files"].items():
        books.put(path, text)
        os.utime(books.folder / path, (STORED["modified"],) * 2)
    for collection, documents in STORED["documents"].items():
        place = {"scope": "app:accounting", "collection": collection}
        await books.system.call("documents.insert_new", **place, documents=documents)
    return books


async def test_it_opens_whole_and_answers_rightly_before_any_sync(old):
    totals = await old.run("totals", month="2027-03")
    assert (totals["spent"], totals["transfers"]) == ({"EUR": "975.50"}, 2)

    report = await old.sync()
    assert report["new_transactions"] == 0
    assert [it["source"] for it in report["problems"]] == ["statements/asking/a.csv"]
    # The currency that the account was given now reaches the row of a deleted file too.
    before = [it | {"currency": "EUR"} for it in BEFORE]
    assert await old.ledger(*KEPT) == [tuple(it[name] for name in KEPT) for it in before]
    toys = await old.only("TOYS")
    assert (toys["shop"], toys["summary"]) == ("Toy Barn", "A kite")
    assert len(await old.system.documents("accounting", "set_aside")) == 2

    await old.run("settle_account", account="asking", sign="purchases_positive")
    assert (await old.only("FUEL"))["amount"] == "-2.00"


async def test_its_answers_can_be_changed_and_its_files_removed(old):
    await old.run("settle_account", account="card", sign="purchases_negative")
    await old.run("settle_account", account="giro", date_order="mdy")
    await old.run("set_currency", account="giro", currency="GBP")

    noted = {it["note"]: it for it in await old.ledger() if it["note"]}
    assert {note: (it["date"], it["amount"], it["currency"]) for note, it in noted.items()} == {
        "February": ("2027-01-02", "-900.00", "GBP"),
        "Gift": ("2027-03-05", "5.00", "EUR"),
    }
    assert {it["id"] for it in await old.ledger()} == {it["id"] for it in BEFORE}


async def test_removing_a_file_leaves_what_others_brought(old):
    await old.run("remove_file", path="statements/giro/b.csv")
    left = [it["description"] for it in await old.ledger() if it["account"] == "giro"]
    assert left == ["OLD SHOP", *["RENT"] * 3, "PAYMENT TO CARD 4711"]


async def test_a_sync_that_it_left_unfinished_ends_by_itself(tmp_path):
    """The database is of a sync that lost power after its import, and before its mail."""
    shutil.copy(Path(__file__).parent / "cut_sync_0.2.0.db", tmp_path / "wcdcos.db")
    shutil.copytree(APP, tmp_path / "apps/accounting")
    (tmp_path / "files/accounting/mail").mkdir(parents=True)
    (tmp_path / "files/accounting/mail/1.eml").write_text(STORED["files"]["mail/1.eml"])
    async with System(tmp_path, start=datetime(2027, 3, 16, tzinfo=UTC)) as system:
        await system.settle()
        assert [job["state"] for job in await Books(system).jobs("sync")] == ["succeeded"]
        assert await Books(system).ledger("items") == [["Kettle"], []]


async def test_what_it_indexed_is_found_after_the_migration(tmp_path):
    shutil.copy(Path(__file__).parent / "cut_sync_0.2.0.db", tmp_path / "wcdcos.db")
    system = System(tmp_path, start=datetime(2027, 3, 16, tzinfo=UTC))
    await system.open()
    try:
        first, _ = await system.documents("accounting", "transactions")
        found = await system.documents("accounting", "transactions", search=first["description"])
        assert found == [first]
    finally:
        await system.crash()


async def test_a_file_that_another_files_sign_turned_round_can_be_put_right_alone(old):
    file = "statements/card/earlier.csv"
    await old.run("settle_account", account="card", sign="purchases_negative", file=file)
    amounts = await old.ledger("description", "amount")
    assert {("DINER", "-1.00"), ("TOYS", "-5.00")} <= set(amounts)
    assert len(amounts) == len(BEFORE)
