"""Changing rows that are in the ledger already. Each transaction keeps its id, and so its notes."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import batched, groupby

from wcdcos import Context

from ..entries import EARLIER, Batch, Entry, Sighting
from ..identity import reconcile, same_entries
from ..likeness import text_key
from ..rows import Row
from . import entry_store, importing
from .accounts import Account
from .importing import AT_ONCE
from .plans import Piece, Plan

type _Key = Callable[[Row], Hashable]


@dataclass(frozen=True)
class Rereading:
    """One account's rows in a file, as they were imported and as they are to be."""

    old_account: Account
    old: Batch
    account: Account
    new: Batch


async def restate(ctx: Context, rereadings: Sequence[Rereading]) -> Plan:
    """Files that overlap go together, or one's new rows would be taken for the other's old ones.

    Old and new readings differ in their origin, so a new plan finds what an earlier one left.
    """
    accounts = {it.id: it for each in rereadings for it in (each.old_account, each.account)}
    books = {id: {it.id: it for it in await entry_store.of_account(ctx, id)} for id in accounts}
    before = {id: (account, it) for account, book in books.items() for id, it in book.items()}
    predecessors = [_take_out(books[it.old_account.id], it) for it in rereadings]
    free = before.keys() - {id for book in books.values() for id in book}

    heirs: dict[str, str] = {}
    for rereading, earlier in zip(rereadings, predecessors, strict=True):
        book = books[rereading.account.id]
        changes = reconcile(rereading.account.id, book.values(), rereading.new)
        book |= {entry.id: entry for entry in changes.changed}
        unseen = []
        for entry in changes.new:
            if id := next((id for id in earlier[entry.row] if id in free), None):
                free.remove(id)
                book[id] = replace(entry, id=id)
            else:
                unseen.append(entry)
        taken = {id for book in books.values() for id in book}
        book |= {it.id: it for it in await importing.with_free_ids(ctx, unseen, taken)}
        for row, heir in changes.known:
            if id := next((id for id in earlier[row] if id in free and id not in heirs), None):
                heirs[id] = heir

    for account_id, book in books.items():
        account = accounts[account_id]
        changed = (it for id, it in book.items() if before.get(id) not in (None, (account_id, it)))
        async for piece in importing.update(ctx, account, changed):
            yield piece
        new = [it for id, it in book.items() if id not in before]
        async for piece in importing.insert(ctx, account, new):
            yield piece
        folded = [(id, heir) for id, heir in heirs.items() if id in free and heir in book]
        for some in batched(folded, AT_ONCE, strict=False):
            kept = {heir: book[heir] for _, heir in some}
            yield await importing.rewrite(ctx, account, list(kept.values()), dict(some))
    async for piece in importing.delete(ctx, (before[id][1] for id in sorted(free - heirs.keys()))):
        yield piece


def _take_out(book: dict[str, Entry], rereading: Rereading) -> dict[Row, list[str]]:
    """Forget the old reading, and give for each new row the entries that it was read as."""
    origin = rereading.old.origin or EARLIER
    own = [(id, seen) for id, it in book.items() for seen in it.sightings if origin in seen.origins]
    listed = _pairs([seen.row for _, seen in own], rereading.old.rows, _STORED_AS)
    successors = _successors(rereading.old.rows, rereading.new.rows)
    predecessors: dict[Row, list[str]] = defaultdict(list)
    for at, old_at in sorted(listed.items(), key=lambda pair: own[pair[0]][0]):
        id = own[at][0]
        if old_at in successors:
            predecessors[rereading.new.rows[successors[old_at]]].append(id)
        if id in book:
            book[id] = book[id].without(origin, EARLIER)
    for id in {id for id, _ in own}:
        if book[id].sightings:
            book[id] = book[id].released(origin)
        else:
            del book[id]
    return predecessors


def _successors(old: Sequence[Row], new: Sequence[Row]) -> dict[int, int]:
    """Which row of one reading is which of the other. Both are in the order of the file."""

    def unread(row: Row) -> Hashable:
        digits = re.sub(r"\D", "", row.amount).strip("0")
        day_parts = tuple(sorted((row.date or "")[2:].split("-")))
        return day_parts, digits, text_key(row.description)

    # With other columns or another encoding little is the same, but for a row's place.
    if len(old) == len(new):
        return {at: at for at in range(len(old))}
    return _pairs(old, new, [unread, lambda row: (row.date, row.amount.removeprefix("-"))])


# An entry may be worded by another file, and an earlier release may have read another sign.
_STORED_AS: list[_Key] = [
    lambda row: (row.date, row.amount, row.bank_id, text_key(row.description + row.counterparty)),
    lambda row: (row.date, row.amount, text_key(row.description)),
    lambda row: (row.date, row.amount.removeprefix("-"), text_key(row.description)),
    lambda row: (row.date, row.amount),
]


def _pairs(these: Sequence[Row], those: Sequence[Row], keys: Iterable[_Key]) -> dict[int, int]:
    """Pair places in two lists, by one key after the other."""
    found: dict[int, int] = {}
    for key in keys:
        used, waiting = set(found.values()), defaultdict[Hashable, deque[int]](deque)
        for at, row in enumerate(those):
            if at not in used:
                waiting[key(row)].append(at)
        for at, row in enumerate(these):
            if at not in found and (queue := waiting.get(key(row))):
                found[at] = queue.popleft()
    return found


async def withdraw(ctx: Context, account: Account, origin: str) -> Plan:
    """Take out the rows that only this reading of a file lists."""
    own = [it for it in await entry_store.of_account(ctx, account.id) if it.is_from(origin)]
    rest = [entry.without(origin) for entry in own]
    async for piece in importing.update(ctx, account, (it for it in rest if it.sightings)):
        yield piece
    gone = (entry for entry, left in zip(own, rest, strict=True) if not left.sightings)
    async for piece in importing.delete(ctx, gone):
        yield piece


async def merge(ctx: Context, account: Account, into: Account) -> Plan:
    """Move all of an account's rows to another. Those that both have become one."""
    book = {entry.id: entry for entry in await entry_store.of_account(ctx, into.id)}
    moving = sorted(await entry_store.of_account(ctx, account.id), key=lambda it: it.row.date or "")
    heirs = same_entries(book.values(), moving)
    entries: dict[str, Entry] = {}
    folded: dict[str, str] = {}
    # Whole days, or a new plan would take a row for a repeat of its twin that has moved already.
    for _, of_day in groupby(moving, lambda entry: entry.row.date):
        for entry in of_day:
            if heir := heirs.get(entry.id):
                entries[heir] = book[heir] = reduce(Entry.seen_as, entry.sightings, book[heir])
                folded[entry.id] = heir
            else:
                entries[entry.id] = entry
        if len(entries) >= AT_ONCE:
            yield await importing.rewrite(ctx, into, list(entries.values()), folded)
            entries, folded = {}, {}
    yield await importing.rewrite(ctx, into, list(entries.values()), folded)


async def trace(ctx: Context, account: Account, batches: Sequence[Batch]) -> Plan:
    """Note which files list the entries that were stored before entries said so themselves.

    The currency that those files were given is taken off again, as the account now holds it.
    """
    entries = await entry_store.of_account(ctx, account.id)
    stored = [seen for entry in entries for seen in entry.sightings]
    listings: dict[int, list[tuple[str, Row, bool]]] = defaultdict(list)
    for batch in batches:
        own = [seen for seen in stored if seen.source == batch.source]
        spans = {(seen.first, seen.last) for seen in batch.sightings()[:1]}
        for at, row_at in _pairs([seen.row for seen in own], batch.rows, _STORED_AS).items():
            first_told = (own[at].first, own[at].last) in spans
            listings[id(own[at])].append((batch.origin or EARLIER, batch.rows[row_at], first_told))

    def traced(seen: Sighting) -> Sighting:
        if seen.origins or not (found := listings.get(id(seen))):
            return seen
        origins = {origin for origin, _, _ in found}
        origins |= set() if any(first_told for _, _, first_told in found) else {EARLIER}
        given = seen.row.currency == account.currency and not any(it[1].currency for it in found)
        row = replace(seen.row, currency=None) if given else seen.row
        return replace(seen, row=row, origins=tuple(sorted(origins)))

    for some in batched(entries, AT_ONCE, strict=False):
        piece = Piece()
        now = (replace(it, sightings=tuple(map(traced, it.sightings))) for it in some)
        changed = [new for new, old in zip(now, some, strict=True) if new != old]
        await entry_store.change(ctx, piece, account.id, changed)
        yield piece
