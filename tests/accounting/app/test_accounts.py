import pytest

from tests.accounting.app.books import ofx, table
from wcdcos import JobFailed

ROWS = ("03-01,BAKERY,-3", "03-02,BOOKS,-12")
RENT = "03-05,RENT,-900"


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


async def test_a_renamed_account_keeps_its_folder_and_its_name(books):
    await books.sync({"statements/giro/a.csv": table(*ROWS), "statements/x/a.csv": table(RENT)})
    await books.run("rename_account", account="giro", name="Joint")
    await books.sync({"statements/giro/b.csv": table(ROWS[1], "03-03,CAFE,-4")})
    await books.upload("c.csv", table("03-03,CAFE,-4", "03-04,KIOSK,-1"), "joint")
    (books.folder / "statements/giro").rename(books.folder / "statements/bank")
    await books.sync()

    assert await books.ledger("account") == ["Joint"] * 4 + ["x"]
    for name, cause in (("Joint", "merge the two"), ("a/b", "no slash"), (" ", "1 to 100")):
        with pytest.raises(JobFailed, match=cause):
            await books.run("rename_account", account="x", name=name)


async def test_merged_accounts_count_each_purchase_once_with_the_corrections_of_both(books):
    await books.sync({"statements/giro/a.csv": table(*ROWS, ROWS[0])})
    await books.sync({"statements/Giro 2/b.ofx": ofx(*ROWS, RENT)})
    for it in await books.ledger():
        if it["description"] == "BOOKS":
            await books.note(it, it["account"])
        elif it["account"] == "Giro 2" and it["description"] == "BAKERY":
            await books.run("edit_transaction", transaction_id=it["id"], delete=True)

    assert await books.run("merge_accounts", account="Giro 2", into="giro") == {"repeats": 2}
    await books.sync({"statements/Giro 2/c.csv": table(RENT, "03-09,CAFE,-4")})

    assert set(await books.ledger("account")) == {"giro"}
    assert await books.ledger("description", "note") == [
        *[("BAKERY", "")] * 2, ("BOOKS", "giro\nGiro 2"), ("RENT", ""), ("CAFE", ""),
    ]  # fmt: skip
    await books.run("remove_file", path="statements/giro/a.csv")
    assert await books.ledger("description") == ["BAKERY", "BOOKS", "RENT", "CAFE"]


async def test_a_removed_account_takes_its_files_and_a_connection_does_not_bring_it_back(
    books, simplefin
):
    row = {"id": "1", "posted": int(simplefin.clock()), "amount": "-5", "description": "KIOSK"}
    simplefin.accounts = [{"id": "a", "bank": "Hill", "name": "Save", "transactions": [row]}]
    await books.connect_simplefin(simplefin)
    await books.sync({"statements/giro/a.csv": table(*ROWS), "statements/x/a.csv": table(RENT)})

    removed = await books.run("remove_account", account="giro")
    await books.run("remove_account", account="Hill Save")
    await books.sync()

    assert removed == {"removed_transactions": 2, "removed_files": ["statements/giro/a.csv"]}
    assert await books.ledger("account") == ["x"]
    await books.run("restore_account", account="Hill Save")
    assert await books.ledger("account") == ["x", "Hill Save"]


async def test_a_currency_fills_in_only_where_none_is_named_and_can_be_changed(books):
    bare = "Date,Description,Amount\n2027-03-0{},KIOSK,-1"
    await books.sync({"statements/a/a.csv": bare.format(1), "statements/a/b.csv": table(RENT)})
    ids = await books.ledger("id")
    await books.run("set_currency", account="a", currency="GBP")
    await books.run("set_currency", account="a", currency="usd")
    assert await books.ledger("id") == ids

    await books.sync({"statements/a/c.csv": bare.format(9)})
    assert await books.ledger("currency") == ["USD", "EUR", "USD"]
