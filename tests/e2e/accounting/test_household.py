"""The main job in a real Home Assistant."""

import os
import subprocess
import sys
from decimal import Decimal

import psutil
import pytest

from benchmarks.matching import score
from tests.accounting.app.books import EXAMPLE, ROOT, TRUTH, table
from tests.accounting.statements.test_samples import LABELS, QUESTIONS, SAMPLES
from tests.e2e.accounting.calls import jobs, ledger, run
from wcdcos_tools.demo.session import household_files
from wcdcos_tools.harness import CommandFailed, wait_until

FILES = "wcdcos/files/accounting"
HA_OPTIONS = {"files": household_files(EXAMPLE)}


@pytest.fixture(scope="module")
def first(ha):
    """The first sync's report, and the ledger after it."""
    return run(ha, "sync"), ledger(ha)


def test_every_transaction_is_stored_once_and_annotated_after_the_mail(ha, first):
    report, transactions = first
    assert report == {"new_transactions": len(TRUTH), "annotated": 65, "problems": []}
    assert score(TRUTH, transactions).faults == []
    [emails], annotations = jobs(ha, "sync_emails"), jobs(ha, "annotate")
    assert len(annotations) == len(TRUTH)
    assert min(job["started_at"] for job in annotations) >= emails["finished_at"]

    assert run(ha, "sync") == {"new_transactions": 0, "annotated": 0, "problems": []}
    assert (ledger(ha), len(jobs(ha, "annotate"))) == (transactions, len(TRUTH))


def test_corrections_and_answers_are_actions(ha, first):
    [matched, *_] = ledger(ha, status="matched")
    run(ha, "reject_match", transaction_id=matched["id"])
    assert run(ha, "sync")["annotated"] == 0
    assert matched["receipts"] != ledger(ha, id=matched["id"])[0]["receipts"]

    linked = run(ha, "link_receipt", transaction_id=matched["id"], receipt=matched["receipts"][0])
    assert linked["items"] == matched["items"]
    found = run(ha, "find_transactions", item=matched["items"][0], amount=float(matched["amount"]))
    assert matched["id"] in [it["id"] for it in found["transactions"]]
    euros = sum(Decimal(it["amount"]) for it in first[1] if it["currency"] == "EUR")
    assert Decimal(run(ha, "totals")["net"]["EUR"]) == euros
    with pytest.raises(CommandFailed, match='no transaction "typo"'):
        run(ha, "confirm_match", transaction_id="typo")

    suggested = str(len(ledger(ha, status="suggested")))
    wait_until(lambda: ha.state("sensor.wcdcos_accounting_needs_review") == suggested)


def test_a_dropped_file_is_imported_by_itself(ha, first):
    ha.write_files({f"{FILES}/statements/cash/new.csv": table("03-11,Bakery,-4.20")})
    wait_until(lambda: ledger(ha, account="cash", status="unmatched"))


@pytest.mark.skipif(not LABELS, reason="The sample exports are not part of the project.")
def test_real_exports_give_their_counts_and_sums(ha, first):
    names = [label["file"] for label in LABELS]
    ha.write_files(
        {
            f"{FILES}/statements/{it}/{it}": (SAMPLES / "statements" / it).read_bytes()
            for it in names
        }
    )
    problems = run(ha, "sync")["problems"]
    assert {problem["source"].split("/")[1] for problem in problems} == set(QUESTIONS)
    for name, answers in QUESTIONS.items():
        problems = run(ha, "settle_account", account=name, **answers)["problems"]
    assert problems == []

    transactions = ledger(ha)
    for label in LABELS:
        own = [it for it in transactions if it["account"].split()[0] == label["file"]]
        found = len(own), sum(Decimal(it["amount"]) for it in own), own[0]["date"], own[-1]["date"]
        expected = label["count"], Decimal(label["sum"]), label["first_date"], label["last_date"]
        assert found == expected, label["file"]


def test_after_kills_the_sync_ends_by_itself_with_the_same_ledger(launch_ha, first):
    ha = launch_ha(**HA_OPTIONS)
    run(ha, "totals")  # This installs the requirements.
    job_id = ha.call("wcdcos.submit_job", {"function": "accounting.sync"}, response=True)["job_id"]

    def count(function, **filters):
        return len(jobs(ha, function, **filters))

    for has_begun in (
        lambda: ledger(ha),
        lambda: count("sync_emails", state="running") or count("sync_emails", state="succeeded"),
        lambda: count("annotate", state="running") or count("annotate", state="succeeded"),
    ):
        while not has_begun():
            assert ha.call("wcdcos.get_job", {"job_id": job_id}, response=True)["error"] is None
        workers = ha.worker_pids()
        ha.kill()
        wait_until(lambda: not any(map(_runs, workers)))  # noqa: B023
        ha.start()

    job = ha.call("wcdcos.wait_for_job", {"job_id": job_id}, response=True)
    assert (job["result"], ledger(ha)) == first
    assert count("annotate") == len(TRUTH)


def _runs(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_demo_prints_the_ledger():
    shown = subprocess.run(
        [sys.executable, "-m", "wcdcos_tools", "demo", "--once"],
        cwd=ROOT / "tools",
        env=os.environ | {"PYTHONPATH": str(ROOT / "custom_components/wcdcos/user")},
        capture_output=True,
        text=True,
        check=False,
    )
    assert shown.returncode == 0, shown.stderr
    assert f"{len(TRUTH)} transactions, 65 matched" in shown.stdout
    assert "2889.87 USD" in shown.stdout
    assert f"{len(TRUTH)}/{len(TRUTH)}" in shown.stdout
    assert next(row for row in TRUTH if row["items"])["items"][0] in shown.stdout
