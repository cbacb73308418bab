import json
import random
from collections import Counter
from itertools import permutations

import pytest

from accounting.entries import Batch, Entry
from accounting.identity import reconcile
from accounting.rows import Row


def row(day, amount="-4.00", text="BLUE CAFE", **more):
    return Row(f"2026-03-{day:02}", amount, description=text, **more)


def table(*rows):
    return Batch("table", rows)


def feed(first, last, *rows):
    return Batch("simplefin", rows, [f"2026-03-{first:02}", f"2026-03-{last:02}"])


def ledger(*batches, account="main"):
    """The entries after importing each batch, stored as JSON in between."""
    stored = {}
    for batch in batches:
        changes = reconcile(account, map(Entry.from_json, stored.values()), batch)
        assert not stored.keys() & {entry.id for entry in changes.new}
        for entry in changes.new + changes.changed:
            stored[entry.id] = json.loads(json.dumps(entry.to_json()))
    return [Entry.from_json(data) for data in stored.values()]


def counted(entries):
    rows = (entry.row for entry in entries if not entry.lapsed)
    return sorted((int(r.date[-2:]), r.amount, r.description, r.pending) for r in rows)


def in_any_order(*batches):
    """What counts in the ledger, which no order of import and no repeated import may change."""
    results = [counted(ledger(*order)) for order in permutations(batches)]
    results += [counted(ledger(*order, *order)) for order in permutations(batches)]
    assert all(result == results[0] for result in results)
    return results[0]


def test_two_equal_coffees_stay_two():
    assert len(in_any_order(table(row(2), row(2)), table(row(2)))) == 2


def test_importing_again_changes_nothing():
    batch = table(row(2), row(2), row(3, pending=True))

    changes = reconcile("main", ledger(batch), batch)

    assert (changes.new, changes.changed) == ([], [])


def test_purchase_in_a_csv_an_ofx_and_a_feed_appears_once():
    result = in_any_order(
        table(row(2, text="POS DEBIT BLUE CAFE 0412 LEEDS"), row(2, text="KIOSK")),
        Batch("ofx", [row(2, text="KIOSK", bank_id="1"), row(2, bank_id="2", currency="USD")]),
        feed(1, 5, row(2, text="Blue Cafe Ltd", bank_id="x"), row(2, text="News", bank_id="y")),
    )

    assert result == [(2, "-4.00", "BLUE CAFE", False), (2, "-4.00", "KIOSK", False)]


def test_source_that_dates_a_purchase_a_day_later_adds_nothing():
    file = table(row(1, "-9.00", "RENT"), row(3), row(8, "-7.00", "BUS"))

    assert len(in_any_order(file, feed(1, 9, row(4, bank_id="x")))) == 3


def test_other_letter_case_and_spacing_add_nothing():
    assert len(in_any_order(table(row(2)), table(row(2, text=" Blue   Café")))) == 1


@pytest.mark.parametrize("second", [table(row(3)), Batch("ofx", [row(3)]), feed(3, 9, row(3))])
def test_same_amount_on_a_nearby_day_is_another_purchase(second):
    assert len(in_any_order(table(row(1), row(2)), second)) == 3


def test_same_day_and_amount_at_another_shop_is_another_purchase():
    one, other = row(2, text="Kartenzahlung REWE"), row(2, text="Kartenzahlung ALDI")

    assert len(in_any_order(table(one), table(other))) == 2


def test_equal_figures_in_two_currencies_stay_apart():
    assert len(in_any_order(table(row(2, currency="EUR")), table(row(2, currency="USD")))) == 2


def test_reused_and_blank_ids_keep_purchases_apart():
    first = Batch("ofx", [row(2, bank_id="1"), row(2, "-5.00", bank_id="1"), row(2, "-6.00")])
    second = Batch("ofx", [row(3, bank_id="1"), row(4, "-6.00")])

    assert len(in_any_order(first, second)) == 5


def test_renewed_ids_add_no_second_history():
    old, new = ([row(2, bank_id=f"{p}1"), row(2, bank_id=f"{p}2")] for p in "ab")

    assert len(in_any_order(Batch("ofx", old), Batch("ofx", new))) == 2


def test_ids_are_stable_and_differ_between_accounts():
    one, other = table(row(2)), table(row(2), row(3))

    def ids(*batches, account="main"):
        return {entry.id for entry in ledger(*batches, account=account)}

    assert ids(one, other) == ids(other, one)
    assert not ids(other) & ids(other, account="card")


@pytest.mark.parametrize("amount", ["-40.00", "-48.00"])
def test_hold_becomes_its_posted_row(amount):
    hold = table(row(2, "-40.00", "TST* OLIVE TREE", pending=True, bank_id="p"))
    posted = table(row(5, amount, "OLIVE TREE BISTRO", bank_id="q"))

    assert in_any_order(hold, posted) == [(5, amount, "OLIVE TREE BISTRO", False)]
    assert ledger(hold, posted)[0].id == ledger(hold)[0].id


def test_new_hold_is_not_taken_for_an_earlier_purchase():
    result = in_any_order(table(row(2)), table(row(2), row(2, pending=True), row(3, pending=True)))

    assert len(result) == 3


def test_hold_that_a_later_export_lacks_stops_counting():
    rent, bus = row(1, "-9.00", "RENT"), row(9, "-7.00", "BUS")

    result = in_any_order(table(rent, row(2, pending=True)), table(rent, bus))

    assert [text for _, _, text, _ in result] == ["RENT", "BUS"]


def test_hold_that_a_feed_drops_stops_counting_and_can_still_post():
    held, dropped = feed(1, 3, row(2, pending=True)), feed(1, 3)

    assert counted(ledger(held, dropped)) == []
    assert counted(ledger(held, dropped, held)) == [(2, "-4.00", "BLUE CAFE", True)]
    (entry,) = ledger(held, dropped, feed(1, 6, row(6)))
    assert (entry.lapsed, entry.row.pending) == (False, False)


def test_old_hold_stops_counting():
    later = Batch("ofx", [Row("2026-05-01", "-1.00", description="BUS")])

    assert len(in_any_order(table(row(2, pending=True)), later)) == 1


def test_feed_that_corrects_a_row_changes_it():
    before, after = feed(1, 4, row(2, bank_id="x")), feed(1, 5, row(3, "-4.80", bank_id="x"))

    assert in_any_order(before, after) == [(3, "-4.80", "BLUE CAFE", False)]


def test_undated_hold_waits_until_it_posts():
    assert ledger(table(Row(None, "-4.00", pending=True))) == []


def test_entry_that_the_user_deleted_is_recognised_from_any_source():
    deleted = ledger(table(row(2)))

    for batch in (table(row(2)), Batch("ofx", [row(2, text="CAFE")]), feed(1, 3, row(2))):
        assert reconcile("main", deleted, batch).new == []


@pytest.mark.parametrize("seed", range(15))
def test_overlapping_exports_give_the_banks_history(seed):
    chance = random.Random(seed)
    history = [
        (chance.randint(1, 20), chance.choice(["-4.00", "-9.50"]), chance.choice(["CAFE", "TRAM"]))
        for _ in range(40)
    ]
    batches = []
    for first, last in [(1, 9), (7, 15), (16, 20), (chance.randint(1, 9), chance.randint(10, 20))]:
        source = chance.choice(["table", "ofx", "camt"])
        rows = [
            row(day, amount, text if source == "table" else f"{text} {source}", bank_id=str(number))
            for number, (day, amount, text) in enumerate(
                h for h in history if first <= h[0] <= last
            )
        ]
        batches.append(Batch(source, rows))
    chance.shuffle(batches)

    found = Counter((day, amount, text[:4]) for day, amount, text, _ in counted(ledger(*batches)))

    assert found == Counter(history)
