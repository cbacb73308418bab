"""Score receipt matching against a household's model-labelled answers.

python benchmarks/matching.py                       every household of this repository
python benchmarks/matching.py FOLDER                a folder with truth.json and mail/
python benchmarks/matching.py --ledger FILE FOLDER  a ledger from a real run, as JSON
python benchmarks/matching.py --scale               time for growing input
"""

import argparse
import datetime as dt
import json
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
sys.path[:0] = [str(ROOT / "custom_components/wcdcos/apps"), str(ROOT)]

from accounting.mail.files import read_file  # noqa: E402
from accounting.mail.message import read_message  # noqa: E402
from accounting.matching.matcher import match  # noqa: E402
from accounting.matching.model import Transaction  # noqa: E402
from accounting.receipts.model import Receipt  # noqa: E402
from tests.data.households.builder import build  # noqa: E402

type Row = dict[str, Any]

HOUSEHOLDS = ROOT / "tests/data/households"
EXAMPLE_MAIL = ROOT / "examples/household/mail"
# The example's answers do not repeat the currency of each statement.
CURRENCIES = {"card-8023.ofx": "USD", "girokonto-3105.csv": "EUR"}


@dataclass
class Score:
    matched: int = 0
    right: int = 0
    with_receipt: int = 0
    items: int = 0
    items_found: int = 0
    with_junk: int = 0
    faults: list[str] = field(default_factory=list)

    @property
    def rates(self) -> tuple[float, float, float]:
        """Right among the matched, matched among those with a receipt, and items in summaries."""
        pairs = (
            (self.right, self.matched),
            (self.right, self.with_receipt),
            (self.items_found, self.items),
        )
        precision, recall, items = (part / max(whole, 1) for part, whole in pairs)
        return precision, recall, items

    @property
    def meets_targets(self) -> bool:
        return self.with_junk <= 0.05 * self.right and all(
            rate >= target for rate, target in zip(self.rates, (0.99, 0.9, 0.9), strict=True)
        )

    def __str__(self) -> str:
        precision, recall, items = self.rates
        return (
            f"right {self.right}/{self.matched} ({precision:.1%}), "
            f"matched {self.right}/{self.with_receipt} ({recall:.1%}), "
            f"items {self.items_found}/{self.items} ({items:.1%}), "
            f"junk in {self.with_junk}/{self.right} ({self.with_junk / max(self.right, 1):.1%})"
        )


def score(truth: list[Row], ledger: list[Row]) -> Score:
    """Rows pair up by date and amount. A match is right if the answer has all its receipts."""
    rows: dict[tuple[str, Decimal], list[Row]] = defaultdict(list)
    for row in ledger:
        rows[row["date"], Decimal(row["amount"])].append(row)
    result = Score()
    for answer in sorted(truth, key=lambda answer: not answer["receipts"]):
        row = _take(rows[answer["date"], Decimal(answer["amount"])], answer)
        matched = row.get("status") == "matched"
        receipts = set(row.get("receipts", ()))
        right = matched and bool(receipts) and receipts <= set(answer["receipts"])
        summary = row.get("summary", "").casefold() if right else ""
        missing = [item for item in answer["items"] if item.casefold() not in summary]
        junk = _junk(row, answer) if right else []
        result.with_junk += bool(junk)
        result.matched += matched
        result.right += right
        result.with_receipt += bool(answer["receipts"])
        result.items += len(answer["items"])
        result.items_found += len(answer["items"]) - len(missing)
        if matched != right or (answer["receipts"] and not right) or missing or junk:
            fault = "WRONG" if matched else row.get("status", "absent")
            fault = f"lacks {missing}, junk {junk}" if right else fault
            result.faults.append(
                f"{answer['case']} {answer['date']} {answer['amount']} {answer['description']}: "
                f"{fault}: {row.get('summary', '')}"
            )
    return result


def _junk(row: Row, answer: Row) -> list[str]:
    """The items with none of the answer's phrases. Only answers with `also` list them all."""
    if "also" not in answer:
        return []
    allowed = [phrase.casefold() for phrase in answer["items"] + answer["also"]]
    return [it for it in row["items"] if not any(phrase in it.casefold() for phrase in allowed)]


def _take(rows: list[Row], answer: Row) -> Row:
    def fit(row: Row) -> tuple[bool, bool]:
        shares_receipt = bool(set(row.get("receipts", ())) & set(answer["receipts"]))
        return answer["description"] in row["description"], shares_receipt

    row = max(rows, key=fit, default={})
    if row:
        rows.remove(row)
    return row


def transactions_of(truth: list[Row]) -> list[Transaction]:
    return [
        Transaction.from_json(
            {"id": f"{number:05}", "account": Path(row["statement"]).stem}
            | {"currency": CURRENCIES.get(row["statement"])}
            | row
        )
        for number, row in enumerate(truth)
    ]


def read_folder(folder: Path) -> list[Receipt]:
    receipts = []
    for path in sorted(folder.iterdir()):
        with path.open("rb") as stream:
            receipts += [r for reading in read_file(path.name, stream) for r in reading.receipts]
    return receipts


def annotated(truth: list[Row], receipts: list[Receipt]) -> list[Row]:
    """The ledger that the matcher makes of the transactions, which it sees without answers."""
    annotations = match(transactions_of(truth), receipts)
    return [row | annotations[f"{number:05}"].to_json() for number, row in enumerate(truth)]


def load_truth(folder: Path) -> list[Row]:
    truth: list[Row] = json.loads((folder / "truth.json").read_bytes())["transactions"]
    return truth


def households() -> dict[str, tuple[list[Row], list[Receipt]]]:
    found = {"example": (load_truth(HOUSEHOLDS / "example"), read_folder(EXAMPLE_MAIL))}
    for name in sorted({path.parent.name for path in HOUSEHOLDS.glob("*/*.txt")}):
        household = build(name)
        receipts = [receipt for raw in household.mails for receipt in read_message(raw).receipts]
        found[name] = household.truth, receipts
    return found


def measure_scale() -> None:
    """The example household, repeated a week apart so that equal amounts compete."""
    mails = [path.read_bytes() for path in sorted(EXAMPLE_MAIL.iterdir())]
    receipts = read_folder(EXAMPLE_MAIL)
    transactions = transactions_of(load_truth(HOUSEHOLDS / "example"))
    for size in (1250, 2500, 5000):
        started = time.process_time()
        for number in range(2 * size):
            read_message(mails[number % len(mails)])
        reading = time.process_time() - started
        many = [
            _later(transactions[n % len(transactions)], n, len(transactions)) for n in range(size)
        ]
        copies = [_later(receipts[n % len(receipts)], n, len(receipts)) for n in range(2 * size)]
        started = time.process_time()
        match(many, copies)
        matching = time.process_time() - started
        print(
            f"{2 * size} mails read in {reading:.1f} s; "
            f"{size} transactions matched with {2 * size} receipts in {matching:.1f} s"
        )


def _later[T: (Transaction, Receipt)](original: T, number: int, period: int) -> T:
    assert original.date
    copy = replace(
        original, id=str(number), date=original.date + dt.timedelta(weeks=number // period)
    )
    if isinstance(copy, Receipt):
        numbers = tuple(f"{each}-{number // period}" for each in copy.numbers)
        return replace(copy, numbers=numbers, other_dates=())
    return copy


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument(
        "--ledger", type=Path, help="a list of transactions, or get_documents' answer"
    )
    parser.add_argument("--scale", action="store_true")
    options = parser.parse_args()
    if options.scale:
        measure_scale()
        return 0
    if options.ledger:
        ledger = json.loads(options.ledger.read_bytes())
        truth = load_truth(options.folder or HOUSEHOLDS / "example")
        scores = {
            "ledger": score(truth, ledger["documents"] if isinstance(ledger, dict) else ledger)
        }
    elif options.folder:
        truth = load_truth(options.folder)
        scores = {
            options.folder.name: score(
                truth, annotated(truth, read_folder(options.folder / "mail"))
            )
        }
    else:
        scores = {
            name: score(t, annotated(t, receipts)) for name, (t, receipts) in households().items()
        }
    for name, result in scores.items():
        print(f"{name}: {result}", *result.faults, sep="\n  ")
    return 0 if all(result.meets_targets for result in scores.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
