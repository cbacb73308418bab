"""Bringing an account's rows into the ledger, changing them there, and taking them out again."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import batched

from wcdcos import Context

from ..entries import Batch, Changes, Entry
from ..identity import MAX_HOLD_DAYS, MAX_SHIFT_DAYS, reconcile
from ..likeness import text_key
from ..matching.window import DAYS_AFTER, DAYS_BEFORE
from ..rows import Row
from . import entry_store, labelling, transactions
from .accounts import Account
from .plans import Piece, Plan
from .store import ARRIVALS, RECEIPTS, SET_ASIDE, TRANSACTIONS, Data, each
from .transactions import NO_CHOICES

# So many rows with the longest texts still fit in one request.
AT_ONCE = 250
# Each commit writes the ends of all indexes again, so new rows go in large pieces.
_NEW_AT_ONCE = 1000
_CHARACTERS_AT_ONCE = 250_000
# For fewer rows, labelling them afterwards is cheaper than looking at all the ledger's shops.
_MANY = 1000
_REACH = 2 * MAX_HOLD_DAYS + MAX_SHIFT_DAYS


async def compare(ctx: Context, account: Account, batch: Batch) -> Changes:
    stored = await _entries_near(ctx, account.id, batch)
    return await asyncio.to_thread(reconcile, account.id, stored, batch)


async def add(
    ctx: Context, account: Account, batch: Batch, replaces: bool = False, mail_is_read: bool = False
) -> Plan:
    """`replaces` says that the batch's file has been imported before, with other content."""
    if account.removed:
        return
    changes = await compare(ctx, account, batch)
    changed = {entry.id: entry for entry in changes.changed}
    if replaces and batch.origin:
        listed = {id for _, id in changes.known}
        for entry in await entry_store.of_account(ctx, account.id):
            if entry.is_from(batch.origin) and entry.id not in listed:
                changed[entry.id] = changed.get(entry.id, entry).released(batch.origin)
    async for piece in update(ctx, account, changed.values()):
        yield piece
    async for piece in insert(ctx, account, await with_free_ids(ctx, changes.new), mail_is_read):
        yield piece


async def with_free_ids(
    ctx: Context, entries: list[Entry], taken: Collection[str] = ()
) -> list[Entry]:
    """A transaction keeps its id on another day or in another account, so ids can be in use."""
    ids = [entry.id for entry in entries]
    used, unsure = {*taken, *ids}, list(range(len(ids)))
    while unsure:
        stored = await entry_store.used(ctx, (ids[at] for at in unsure))
        unsure = [at for at in unsure if ids[at] in stored or ids[at] in taken]
        for at in unsure:
            while ids[at] in used:
                stem, _, number = ids[at].rpartition("-")
                ids[at] = f"{stem}-{int(number) + 1}"
            used.add(ids[at])
    return [it if it.id == id else replace(it, id=id) for it, id in zip(entries, ids, strict=True)]


async def insert(
    ctx: Context, account: Account, entries: Sequence[Entry], mail_is_read: bool = False
) -> Plan:
    """A transaction is `pending` only if it may have a receipt, so most are written once."""
    if not entries:
        return
    withdrawn = await _withdrawn(ctx)
    created, restored = dict[str, Data](), dict[str, str]()
    for entry in entries:
        created[entry.id] = transactions.create(account, entry)
        if withdrawn and (same := withdrawn.get(_purchase(entry.row))):
            old = same.pop(0)
            restored[entry.id] = old["id"]
            created[entry.id] = transactions.changed(created[entry.id], transactions.choices(old))
    if len(entries) >= _MANY:
        await labelling.foresee(ctx, created.values())
    for some in _portions(entries):
        piece, counted, aside = Piece(), list[Data](), list[Data]()
        may_match = not mail_is_read or await _has_receipts_near(ctx, some)
        for entry in some:
            document = created.pop(entry.id)
            if entry.id in restored:
                piece.delete(SET_ASIDE, restored[entry.id])
            is_counted = transactions.place(document) == TRANSACTIONS
            if may_match or document["linked"] or not is_counted:
                document["status"] = "pending"
            (counted if is_counted else aside).append(document)
        documents = entry_store.add(piece, account.id, some)
        piece.insert(TRANSACTIONS, counted)
        piece.insert(SET_ASIDE, aside)
        if not may_match:
            piece.put(ARRIVALS, {"id": f"from {some[0].id}", "entries": documents})
        piece.unsettle(document["date"] for document in counted)
        piece.new = len(counted)
        yield piece


def _portions(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    for some in batched(entries, _NEW_AT_ONCE, strict=False):
        yield from entry_store.in_portions(some, _CHARACTERS_AT_ONCE)


async def _has_receipts_near(ctx: Context, entries: Sequence[Entry]) -> bool:
    days = [entry.row.date or "" for entry in entries]
    near = {"gte": _shifted(min(days), -DAYS_BEFORE), "lte": _shifted(max(days), DAYS_AFTER)}
    return bool(await ctx.app.collection(RECEIPTS).count({"date": near}))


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
        if gone := stored.get(id):
            piece.delete(gone.collection, id, gone.version)
            dates.append(gone.data["date"])
            if heir in stored:
                chosen[heir] = transactions.joined(chosen.get(heir, stored[heir].data), gone.data)
    await entry_store.change(ctx, piece, account.id, entries, folded)
    for entry in entries:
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
        await entry_store.change(ctx, piece, "", (), [entry.id for entry in some])
        for entry in some:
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


async def _entries_near(ctx: Context, account_id: str, batch: Batch) -> list[Entry]:
    """Those that the rows can be, the open holds, and the newest, by which holds grow old."""
    if not (newest := await entry_store.newest(ctx, account_id)):
        return []
    found = [newest, *await entry_store.holds(ctx, account_id)]
    if days := [*(batch.window or ()), *(row.date for row in batch.rows if row.date)]:
        near = _shifted(min(days), -_REACH), _shifted(max(days), _REACH)
        found += [it.entry for it in await entry_store.between(ctx, [account_id], *near)]
    return list({entry.id: entry for entry in found}.values())


def _shifted(day: str, days: int) -> str:
    return date.fromordinal(date.fromisoformat(day).toordinal() + days).isoformat()
