import json

from benchmarks.matching import score
from tests.accounting.app.books import ROOT

TRUTH = json.loads((ROOT / "tests/data/households/example/truth.json").read_text())["transactions"]


async def test_the_example_household_is_stored_once_and_annotated(books):
    books.put_example()

    report = await books.sync()

    ledger = await books.ledger()
    assert report == {"new_transactions": len(TRUTH), "annotated": 65, "problems": []}
    assert score(TRUTH, ledger).faults == []
    [emails], annotations = await books.jobs("sync_emails"), await books.jobs("annotate")
    assert [job["after"] for job in annotations] == [[emails["job_id"]]] * len(TRUTH)

    assert await books.sync() == {"new_transactions": 0, "annotated": 0, "problems": []}
    assert await books.ledger() == ledger
    assert len(await books.jobs("annotate")) == len(TRUTH)
