import datetime as dt
import itertools
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import accounting
from accounting.matching.assignment import assign
from accounting.matching.matcher import match
from accounting.matching.model import Link
from accounting.matching.window import window
from benchmarks.matching import annotated, households, score, transactions_of


@pytest.fixture(scope="module")
def every():
    return households()


def test_every_household_meets_the_targets(every):
    scores = {name: score(truth, annotated(truth, found)) for name, (truth, found) in every.items()}
    assert len(scores) > 2
    assert {name: each.faults for name, each in scores.items() if not each.meets_targets} == {}


def test_scorer_counts_a_wrong_receipt_and_a_missing_item(every):
    truth, receipts = every["example"]
    ledger = annotated(truth, receipts)
    first, second = [row for row in ledger if row["status"] == "matched"][:2]
    first["receipts"], second["summary"] = ["<other>"], ""
    result = score(truth, ledger)
    assert (result.matched - result.right, len(result.faults), result.meets_targets) == (
        1,
        2,
        False,
    )


def test_order_of_input_and_stored_text_change_nothing(every):
    for truth, receipts in every.values():
        transactions = transactions_of(truth)
        bare = [replace(receipt, text="") for receipt in receipts] * 2
        shuffled = [random.Random(7).sample(each, len(each)) for each in (transactions, bare)]
        assert match(*shuffled) == match(transactions, receipts)


def test_confirming_every_match_keeps_its_receipts_and_items(every):
    for truth, receipts in every.values():
        transactions = transactions_of(truth)
        before = {k: v for k, v in match(transactions, receipts).items() if v.status == "matched"}
        links = [Link(name, each) for name, found in before.items() for each in found.receipt_ids]
        after = match(transactions, receipts, confirmed=links)
        for name, found in before.items():
            assert (after[name].receipts, after[name].summary) == (found.receipts, found.summary)


def test_window_gives_what_the_whole_history_gives(every):
    truth, receipts = every["example"]

    def repeated(originals, **changes):
        return [
            replace(each, id=f"{each.id}-{n}", date=each.date + dt.timedelta(91 * n), **changes)
            for n in range(8)
            for each in originals
        ]

    transactions, receipts = repeated(transactions_of(truth)), repeated(receipts, other_dates=())
    first, last = dt.date(2027, 10, 1), dt.date(2027, 10, 31)
    spans = window(first, last)
    near = [
        each for each in transactions if spans.transactions[0] <= each.date <= spans.transactions[1]
    ]
    part = match(near, [r for r in receipts if spans.receipts[0] <= r.date <= spans.receipts[1]])
    whole = match(transactions, receipts)
    wanted = [each.id for each in transactions if first <= each.date <= last]
    assert len(near) < len(transactions) / 2
    assert sum(whole[name].status == "matched" for name in wanted) > 15
    assert [part[name] for name in wanted] == [whole[name] for name in wanted]


def test_assignment_is_the_best_possible():
    chance = random.Random(3)
    for _ in range(200):
        gains = {
            row: {
                column: chance.randint(1, 9)
                for column in chance.sample(range(4), chance.randint(0, 3))
            }
            for row in range(4)
        }
        best = max(
            sum(gains[row].get(column, 0) for row, column in enumerate(columns))
            for columns in itertools.permutations(range(4))
        )
        pairs = assign(gains)
        assert len(set(pairs.values())) == len(pairs)
        assert sum(gains[row][column] for row, column in pairs.items()) == best


def test_matching_imports_without_any_library():
    folder = Path(accounting.__file__).parent.parent
    code = "import accounting.matching.matcher, accounting.model_answers, accounting.mail"
    subprocess.run([sys.executable, "-S", "-E", "-c", code], cwd=folder, check=True)
