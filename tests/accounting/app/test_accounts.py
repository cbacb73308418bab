import pytest

from tests.accounting.app.books import ofx, table
from wcdcos import JobFailed

ROWS = ("03-01,BAKERY,-3", "03-02,BOOKS,-12")


async def test_a_file_of_several_accounts_names_each_by_folder_and_number(books):
    both = "Account,Date,Description,Amount\n111,2027-03-01,BAKERY,-3\n222,2027-03-01,BOOKS,-12"
    await books.sync({"statements/bank/both.csv": both})
    await books.sync({"statements/bank/one.ofx": ofx("03-01,BOOKS,-12", account="222")})
    assert sorted(await books.ledger("account")) == ["bank 111", "bank 222"]


async def test_a_loose_file_belongs_to_the_account_that_it_names(books):
    await books.sync({"statements/a.ofx": ofx(*ROWS, account="4711")})
    assert await books.ledger("account") == ["4711"] * 2

    await books.sync({"statements/giro/2027/b.ofx": ofx(ROWS[1], account="4711")})
    await books.sync({"statements/c.ofx": ofx("03-03,CAFE,-4", account="4711")})
    assert await books.ledger("account") == ["giro"] * 3


async def test_a_renamed_folder_renames_its_account_and_keeps_its_answers(books):
    books.put("statements/old/a.csv", "Date,Description,Amount\n01/02/2027,BAKERY,-3")
    await books.run("settle_account", account="old", date_order="dmy")
    [id] = await books.ledger("id")
    (books.folder / "statements/old").rename(books.folder / "statements/new")

    assert await books.sync() == {"new_transactions": 0, "annotated": 0, "problems": []}
    assert await books.ledger("id", "account") == [(id, "new")]


async def test_a_misfiled_statement_takes_its_rows_and_notes_along(books):
    files = {
        "statements/giro/a.csv": table("03-05,RENT,-900"),
        "statements/giro/x.csv": table(*ROWS),
    }
    await books.sync(files | {"statements/card/b.csv": table("03-09,CAFE,-4")})
    await books.run(
        "edit_transaction", transaction_id=(await books.only("BOOKS"))["id"], note="Gift"
    )
    (books.folder / "statements/giro/x.csv").rename(books.folder / "statements/card/x.csv")

    await books.sync()
    assert await books.ledger("account", "note") == [
        ("card", ""),
        ("card", "Gift"),
        ("giro", ""),
        ("card", ""),
    ]


async def test_a_corrected_answer_replaces_what_the_wrong_one_imported(books):
    rows = "Date,Description,Amount\n01/02/2027,BAKERY,3\n02/01/2027,BAKERY,3\n03/04/2027,BOOKS,12"
    books.put("statements/card/a.csv", rows)
    books.put("statements/card/copy.csv", rows)
    await books.run("settle_account", account="card", date_order="mdy", sign="purchases_negative")
    await books.run(
        "edit_transaction", transaction_id=(await books.only("BOOKS"))["id"], note="Gift"
    )

    await books.run("settle_account", account="Card", date_order="dmy")
    await books.run("settle_account", account="card", sign="purchases_positive", currency="usd")

    assert await books.ledger("date", "amount", "currency", "note", "status") == [
        ("2027-01-02", "-3.00", "USD", "", "unmatched"),
        ("2027-02-01", "-3.00", "USD", "", "unmatched"),
        ("2027-04-03", "-12.00", "USD", "Gift", "unmatched"),
    ]


@pytest.mark.parametrize("read_again", [False, True])
async def test_an_answer_replaces_what_an_earlier_release_imported_without_asking(
    books, read_again
):
    rows = table("03-01,BOOKS,30", "03-02,BOOKS,-3")
    books.put("statements/card/a.csv", rows)
    await books.run("settle_account", account="card", sign="purchases_negative")
    for collection, id in (("answers", "card"), ("statement_files", "statements/card/a.csv")):
        place = {"scope": "app:accounting", "collection": collection, "id": id}
        await books.system.call("documents.update", **place, data={"answers": {}})
    ids = await books.ledger("id")

    report = await books.sync({"statements/card/a.csv": rows + "\n"} if read_again else {})
    assert (len(report["problems"]), await books.ledger("id")) == (read_again, ids)

    await books.run("settle_account", account="card", sign="purchases_positive")
    assert await books.ledger("amount") == ["-30.00", "3.00"]


async def test_deleting_a_statement_keeps_its_transactions(books):
    await books.sync({"statements/giro/a.csv": table(*ROWS)})
    (books.folder / "statements/giro/a.csv").unlink()
    await books.sync()
    assert len(await books.ledger()) == 2


@pytest.mark.parametrize(
    ("answers", "cause"),
    [({"account": "gyro"}, "There are: giro"), ({"account": "giro", "currency": "X"}, "code such")],
)
async def test_a_bad_answer_is_refused_with_the_cause(books, answers, cause):
    books.put("statements/giro/a.csv", table(*ROWS))
    with pytest.raises(JobFailed, match=cause):
        await books.run("settle_account", **answers)
    assert await books.system.documents("accounting", "answers") == []
