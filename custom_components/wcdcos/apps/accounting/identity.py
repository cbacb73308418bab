"""Decide which rows of an import are transactions that the account already has.

Rows are compared by day and amount, and by how often they occur. Texts and bank ids only choose
among equals, because banks reword the first and reuse, drop or renew the second.
"""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import islice

from .entries import Batch, Changes, Entry, Sighting
from .likeness import alike, similar, text_key
from .rows import Row

MAX_SHIFT_DAYS = 4
"""How far two sources may disagree about the day of one transaction."""
MAX_HOLD_DAYS = 30
_MAX_TIP = Decimal("0.35")
# Bounds the work for a row when a day has very many of one amount.
_MAX_COMPARED = 200

type _Keys = Callable[[Sighting], Iterable[Hashable]]
type _Test = Callable[[Sighting, Sighting, Entry], bool]


def reconcile(account: str, stored: Iterable[Entry], batch: Batch) -> Changes:
    """What `batch` adds to the account and changes in it. The arguments are left as they are.

    `stored` must include what the user has deleted or merged, or it would come back.
    Pending rows without a date are left until they post.
    """
    before = {entry.id: entry for entry in stored}
    incoming = batch.sightings()
    matcher = _matched(before.values(), incoming, batch.source, live=batch.window is not None)
    after = before | {entry.id: entry.seen_as(seen) for entry, seen in matcher.pairs}
    numbers = Counter[str]()
    for seen in matcher.rows:
        stem = _id_stem(account, seen.row)
        numbers[stem] += 1
        while f"{stem}-{numbers[stem]}" in after:
            numbers[stem] += 1
        entry = Entry(f"{stem}-{numbers[stem]}", (seen,))
        after[entry.id] = entry
    listed = {entry.id for entry, _ in matcher.pairs} | (after.keys() - before.keys())
    after |= {hold.id: hold for hold in _review_holds(list(after.values()), listed, batch)}
    return Changes(
        new=[entry for entry in after.values() if entry.id not in before],
        changed=[after[key] for key, entry in before.items() if after[key] != entry],
        known=[(seen.row, entry.id) for entry, seen in matcher.pairs],
    )


def same_entries(stored: Iterable[Entry], others: Iterable[Entry]) -> dict[str, str]:
    """For those of another account's entries that repeat a stored one: its id, by their own."""
    by_source: dict[str, list[Entry]] = defaultdict(list)
    for entry in others:
        by_source[entry.sightings[0].source].append(entry)
    found: dict[str, str] = {}
    stored = list(stored)
    for source, entries in by_source.items():
        owners = {id(entry.sightings[0]): entry.id for entry in entries}
        matcher = _matched(stored, [entry.sightings[0] for entry in entries], source, live=False)
        found |= {owners[id(seen)]: entry.id for entry, seen in matcher.pairs}
    return found


def _matched(stored: Iterable[Entry], rows: list[Sighting], source: str, live: bool) -> _Matcher:
    matcher = _Matcher(sorted(stored, key=lambda entry: entry.id), rows, source)
    matcher.match_repeats(live)
    matcher.match_moved()
    matcher.match_holds()
    return matcher


class _Matcher:
    """Pairs rows with entries, surest evidence first. Each is used at most once."""

    def __init__(self, entries: list[Entry], rows: list[Sighting], source: str) -> None:
        self.entries = entries
        self.rows = rows
        self.source = source
        self.pairs: list[tuple[Entry, Sighting]] = []

    def match_repeats(self, live: bool) -> None:
        """The same day and amount."""

        def by(*details: Callable[[Sighting], Hashable]) -> _Keys:
            return lambda s: [(s.day, s.row.amount, s.row.pending, *(d(s) for d in details))]

        def bank_id(seen: Sighting) -> Hashable:
            return seen.source, seen.row.bank_id

        def words(seen: Sighting) -> Hashable:
            return text_key(seen.row.description)

        def all_words(seen: Sighting) -> Hashable:
            return text_key(f"{seen.row.counterparty} {seen.row.memo} {seen.row.reference}")

        self._pair(by(bank_id, words, all_words), lambda *_: True)
        if live:
            self._pair(by(bank_id), lambda new, old, _: bool(new.row.bank_id))
        self._pair(by(words, all_words), lambda *_: True)
        self._pair(by(), lambda new, old, _: alike(new.row, old.row))
        # One source words a purchase in one way, so there another text is another purchase.
        self._pair(by(), lambda new, old, e: self._is_foreign(e) and similar(new.row, old.row))
        self._pair(by(), lambda new, old, entry: self._is_foreign(entry))

    def match_moved(self) -> None:
        """Another day or amount. That takes proof that one listing lacks the other's row."""

        def moved(new: Sighting, old: Sighting) -> bool:
            booked = not (new.row.pending or old.row.pending)
            return booked and (new.covers(old.day) or old.covers(new.day))

        def nearby(key: Callable[[Row], Hashable]) -> tuple[_Keys, _Keys]:
            shifts = sorted(range(-MAX_SHIFT_DAYS, MAX_SHIFT_DAYS + 1), key=abs)
            return (
                lambda old: [(old.day, key(old.row))],
                lambda new: [(new.day + shift, key(new.row)) for shift in shifts],
            )

        def corrected(new: Sighting, old: Sighting, _: Entry) -> bool:
            same_id = new.row.bank_id and new.source == old.source
            return bool(same_id) and moved(new, old) and _may_become(old.row, new.row, alike)

        def dated_otherwise(new: Sighting, old: Sighting, entry: Entry) -> bool:
            return self._is_foreign(entry) and moved(new, old) and similar(new.row, old.row)

        for key, test in ((lambda r: r.bank_id, corrected), (lambda r: r.amount, dated_otherwise)):
            stored_keys, row_keys = nearby(key)
            self._pair(stored_keys, test, row_keys)

    def match_holds(self) -> None:
        """A hold and the row that it became, whichever of the two is imported first."""
        if not any(s.row.pending for e in self.entries for s in e.sightings) and not any(
            seen.row.pending for seen in self.rows
        ):
            return

        def same_id(new: Sighting, old: Sighting, entry: Entry) -> bool:
            close = abs(new.day - old.day) <= MAX_HOLD_DAYS
            held = new.row.pending or entry.row.pending
            fits = new.row.amount == old.row.amount or similar(new.row, old.row)
            return bool(new.row.bank_id) and held and close and fits

        def days(new: Sighting) -> Iterator[Hashable]:
            step = 1 if new.row.pending else -1
            return ((new.day + step * n, not new.row.pending) for n in range(MAX_HOLD_DAYS + 1))

        def posts(fits: Callable[[Row, Row], bool]) -> _Test:
            def test(new: Sighting, old: Sighting, entry: Entry) -> bool:
                hold, posted = (new, old) if new.row.pending else (old, new)
                # An entry is one hold and one posting, never two of either.
                if any(seen.row.pending == new.row.pending for seen in entry.sightings):
                    return False
                # What had posted while the hold was still listed is another purchase.
                return posted.day >= hold.last - MAX_SHIFT_DAYS and fits(hold.row, posted.row)

            return test

        self._pair(lambda seen: [(seen.source, seen.row.bank_id)] * bool(seen.row.bank_id), same_id)
        for fits in (
            lambda hold, posted: hold.amount == posted.amount and similar(hold, posted),
            lambda hold, posted: _may_become(hold, posted, similar),
        ):
            self._pair(lambda old: [(old.day, old.row.pending)], posts(fits), days)

    def _is_foreign(self, entry: Entry) -> bool:
        return all(seen.source != self.source for seen in entry.sightings)

    def _pair(self, stored_keys: _Keys, test: _Test, row_keys: _Keys | None = None) -> None:
        if not self.rows or not self.entries:
            return
        index: dict[Hashable, deque[tuple[Sighting, Entry]]] = defaultdict(deque)
        for entry in self.entries:
            for old in entry.sightings:
                for key in stored_keys(old):
                    index[key].append((old, entry))
        used: set[str] = set()

        def candidates(new: Sighting) -> Iterator[tuple[Sighting, Entry]]:
            for key in (row_keys or stored_keys)(new):
                queue = index.get(key, deque())
                while queue and queue[0][1].id in used:
                    queue.popleft()
                yield from islice(queue, _MAX_COMPARED)

        left = []
        for new in self.rows:
            for old, entry in candidates(new):
                currencies = {new.row.currency, old.row.currency} - {None}
                if entry.id not in used and len(currencies) < 2 and test(new, old, entry):
                    used.add(entry.id)
                    self.pairs.append((entry, new))
                    break
            else:
                left.append(new)
        self.rows = left
        self.entries = [entry for entry in self.entries if entry.id not in used]


def _may_become(first: Row, second: Row, texts_agree: Callable[[Row, Row], bool]) -> bool:
    """Whether a tip, an exchange rate or a token hold explains the difference in amount."""
    one, other = Decimal(first.amount), Decimal(second.amount)
    close = abs(one - other) <= _MAX_TIP * max(abs(one), abs(other)) or abs(one) == 1
    return one * other > 0 and close and texts_agree(first, second)


def _review_holds(entries: Sequence[Entry], listed: set[str], batch: Batch) -> Iterator[Entry]:
    """A hold stops counting once a later listing of its day lacks it, or when it has grown old."""
    spans = {(s.source, s.first, s.last) for entry in entries for s in entry.sightings}
    newest = max((last for _, _, last in spans), default=0)
    start = date.fromisoformat(batch.window[0]).toordinal() if batch.window else None
    for entry in entries:
        if not entry.row.pending:
            continue
        hold = max(entry.sightings, key=lambda seen: seen.last)
        gone = newest > hold.last + MAX_HOLD_DAYS or any(
            source == hold.source and first <= hold.day and last > hold.last
            for source, first, last in spans
        )
        if start is not None and hold.source == batch.source and start <= hold.day:
            gone = entry.id not in listed
        elif entry.id not in listed:
            gone = gone or entry.lapsed
        yield replace(entry, lapsed=gone)


def _id_stem(account: str, row: Row) -> str:
    """Ids in the order of days go to the end of an index, so that an import writes few pages."""
    facts = f"{account}\n{row.date}\n{row.amount}"
    day = date.fromisoformat(row.date or "").toordinal()
    return f"{day:05x}{hashlib.sha256(facts.encode()).hexdigest()[:7]}"
