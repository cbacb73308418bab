"""Real exports from public repositories. They are not part of the project, so these can skip."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

from accounting.statements.model import Ambiguous, Answers
from accounting.statements.reader import read_statement

SAMPLES = Path(__file__).parents[4] / "shared" / "samples"
EXPECTED = SAMPLES / "expected.json"
LABELS = json.loads(EXPECTED.read_text())["statements"] if EXPECTED.exists() else []
QUESTIONS = {
    "uk-one-row.csv": {"date_order": "dmy"},
    "us-splits.qif": {"date_order": "mdy"},
    "ca-pc-card.csv": {"sign": "purchases_positive"},
}


@pytest.mark.parametrize("label", LABELS, ids=lambda label: label["file"])
def test_sample_gives_its_count_sum_and_dates(label):
    name = label["file"]
    data = (SAMPLES / "statements" / name).read_bytes()
    answers = QUESTIONS.get(name, {})
    if answers:
        with pytest.raises(Ambiguous) as asked:
            read_statement(data, name)
        assert asked.value.question in answers

    statement = read_statement(data, name, Answers(**answers))

    rows = [row for account in statement.accounts for row in account.rows if not row.pending]
    days = sorted(row.date for row in rows)
    assert statement.problems == []
    assert len(rows) == label["count"]
    assert sum(Decimal(row.amount) for row in rows) == Decimal(label["sum"])
    assert (days[0], days[-1]) == (label["first_date"], label["last_date"])
    assert {row.currency for row in rows} == {label["currency"]}
