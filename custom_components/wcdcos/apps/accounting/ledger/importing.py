"""Bringing an account's rows into the ledger, changing them there, and taking them out again."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import batched

from wcdcos import Context

from ..entries import Batch, Changes, Entry
from ..identity import MAX_HOLD_DAYS, MAX_SHIFT_DAYS, reconcile
from ..likeness import text_key
from ..rows import Row
from . import labelling, transactions
from .accounts import Account
from .plans import Piece, Plan
from .store import ENTRIES, SET_ASIDE, TRANSACTIONS, Data, each
from .transactions import NO_CHOICES

# So many rows with the longest texts still fit in one request.
AT_ONCE = 250
# For fewer rows, labelling them afterwards is cheaper than looking at all the ledger's shops.
_MANY = 1000
_REACH = 2 * MAX_HOLD_DAYS + MAX_SHIFT_DAYS


async def compare(ctx: Context, account: Account, batch: Batch) -> Changes:
    stored = await _entries_near(ctx, account.id, batch)
    return await asyncio.to_thread(reconcile, account.id, stored, batch)


async def add(ctx: Context, account: Account, batch: Batch, replaces: bool = False) -> Plan:
    """`replaces` says that the batch's file has been imported before, with other content."""
    if account.removed:
        return
    changes = await compare(ctx, account, batch)
    changed = {entry.id: entry for entry in changes.changed}
    if replaces and batch.origin:
        listed = {id for _, id in changes.known}
        for entry in await entries_of(ctx, account.id):
            if entry.is_from(batch.origin) and entry.id not in listed:
                changed[entry.id] = changed.get(entry.id, entry).released(batch.origin)
    async for piece in update(ctx, account, changed.values()):
        yield piece
    async for piece in insert(ctx, account, await with_free_ids(ctx, changes.new)):
        yield piece


async def with_free_ids(
    ctx: Context, entries: list[Entry], taken: Collection[str] = ()
) -> list[Entry]:
    """A transaction keeps its id on another day or in another account, so ids can be in use."""
    ids = [entry.id for entry in entries]
    used, unsure = {*taken, *ids}, list(range(len(ids)))
    while unsure:
        free = set(await ctx.app.collection(ENTRIES).missing(ids[at] for at in unsure))
        unsure = [at for at in unsure if ids[at] not in free or ids[at] in taken]
        for at in unsure:
            while ids[at] in used:
                stem, _, number = ids[at].rpartition("-")
                ids[at] = f"{stem}-{int(number) + 1}"
            used.add(ids[at])
    return [it if it.id == id else replace(it, id=id) for it, id in zip(entries, ids, strict=True)]


async def insert(ctx: Context, account: Account, entries: Sequence[Entry]) -> Plan:
    if not entries:
        return
    withdrawn = await _withdrawn(ctx)
    shops = None
    if len(entries) >= _MANY:
        shops = await labelling.shops_with(
            ctx, (transactions.create(account, it) for it in entries)
        )
    for some in batched(entries, AT_ONCE, strict=False):
        piece, documents = Piece(), []
        for entry in some:
            document = transactions.create(account, entry)
            if withdrawn and (same := withdrawn.get(_purchase(entry.row))):
                old = same.pop(0)
                piece.delete(SET_ASIDE, old["id"])
                document = transactions.changed(document, transactions.choices(old))
            documents.append(document | shops.labels(document) if shops else document)
        counted = [it for it in documents if transactions.place(it) == TRANSACTIONS]
        piece.insert(ENTRIES, [entry_document(account.id, entry) for entry in some])
        piece.insert(TRANSACTIONS, counted)
        piece.insert(SET_ASIDE, [it for it in documents if transactions.place(it) == SET_ASIDE])
        piece.unsettle(document["date"] for document in counted)
        piece.new = len(counted)
        yield piece


async def update(ctx: Context, account: Account, entries: Iterable[Entry]) -> Plan:
    """Store entries in place of those with their ids, in this account whichever they were in."""
    for some in batched(entries, AT_ONCE, strict=False):
        yield await rewrite(ctx, account, some)


async def rewrite(
    ctx: Context, account: Account, entries: Sequence[Entry], folded: Mapping[str, str] = {}
) -> Piece:
    """`folded` are the ids of entries to delete, each with the one of `entries` that it repeats."""
    stored = await transactions.load(ctx, [*(entry.id for entry in entries), *folded])
    piece, dates, chosen = Piece(), [], dict[str, Data]()
    for id, heir in folded.items():
        piece.delete(ENTRIES, id)
        if gone := stored.get(id):
            piece.delete(gone.collection, id, gone.version)
            dates.append(gone.data["date"])
            if heir in stored:
                chosen[heir] = transactions.joined(chosen.get(heir, stored[heir].data), gone.data)
    for entry in entries:
        piece.put(ENTRIES, entry_document(account.id, entry))
        if old := stored.get(entry.id):
            values = transactions.from_bank(account, entry) | chosen.get(entry.id, {})
            if (new := transactions.changed(old.data, values)) != old.data:
                transactions.replace(piece, old, new)
                dates += [old.data["date"], new["date"]]
    piece.unsettle(dates)
    return piece


async def delete(ctx: Context, entries: Iterable[Entry]) -> Plan:
    """The user's corrections are set aside, for the day that the same rows are imported again."""
    for some in batched(entries, AT_ONCE, strict=False):
        piece = Piece()
        stored = await transactions.load(ctx, [entry.id for entry in some])
        for entry in some:
            piece.delete(ENTRIES, entry.id)
            if not (old := stored.get(entry.id)):
                continue
            piece.delete(old.collection, entry.id, old.version)
            if transactions.choices(old.data) != NO_CHOICES:
                marks = {"id": f"{entry.id}/{old.version}", "date": entry.row.date}
                bought = _purchase(entry.row)[1:]
                piece.put(SET_ASIDE, old.data | marks | {"bought": bought, "withdrawn": True})
        piece.unsettle(old.data["date"] for old in stored.values())
        yield piece


def _purchase(row: Row) -> tuple[object, ...]:
    return row.date, row.amount.removeprefix("-"), text_key(row.description)


async def _withdrawn(ctx: Context) -> dict[tuple[object, ...], list[Data]]:
    found: dict[tuple[object, ...], list[Data]] = defaultdict(list)
    async for it in each(ctx, SET_ASIDE, {"withdrawn": True}):
        found[it["date"], *it["bought"]].append(it)
    return found


def entry_document(account_id: str, entry: Entry) -> Data:
    row = entry.row
    hold = row.pending and not entry.lapsed
    facts = {"account": account_id, "date": row.date, "amount": row.amount, "hold": hold}
    return entry.to_json() | facts


async def entries_of(ctx: Context, account_id: str) -> list[Entry]:
    return [Entry.from_json(it) async for it in each(ctx, ENTRIES, {"account": account_id})]


async def _entries_near(ctx: Context, account_id: str, batch: Batch) -> list[Entry]:
    """Those that the rows can be, the open holds, and the newest, by which holds grow old."""
    own = {"account": account_id}
    found = await ctx.app.collection(ENTRIES).find(own, order_by="-date", limit=1)
    found += await ctx.app.collection(ENTRIES).find(own | {"hold": True})
    entries = {document["id"]: Entry.from_json(document) for document in found}
    if days := [*(batch.window or ()), *(row.date for row in batch.rows if row.date)]:
        near = {"date": {"gte": _shifted(min(days), -_REACH), "lte": _shifted(max(days), _REACH)}}
        async for document in each(ctx, ENTRIES, own | near, order_by="date"):
            entries[document["id"]] = Entry.from_json(document)
    return list(entries.values())


def _shifted(day: str, days: int) -> str:
    return date.fromordinal(date.fromisoformat(day).toordinal() + days).isoformat()
