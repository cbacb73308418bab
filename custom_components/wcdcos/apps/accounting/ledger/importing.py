"""Bringing an account's rows into the ledger, and taking those of a wrong reading out again."""

import asyncio
from collections import defaultdict
from dataclasses import replace
from datetime import date
from itertools import batched

from wcdcos import Context

from ..entries import Batch, Entry
from ..identity import MAX_HOLD_DAYS, MAX_SHIFT_DAYS, reconcile
from ..likeness import alike, text_key
from ..rows import Row
from . import transactions
from .accounts import Account
from .plans import Piece, Plan
from .store import ENTRIES, SET_ASIDE, TRANSACTIONS, Data, each

# So many rows with the longest texts still fit in a step's result.
AT_ONCE = 200
_REACH = 2 * MAX_HOLD_DAYS + MAX_SHIFT_DAYS


async def add(ctx: Context, account: Account, batch: Batch) -> Plan:
    changes = await asyncio.to_thread(
        reconcile, account.id, await _entries_near(ctx, account.id, batch), batch
    )
    for entries in batched(changes.changed, AT_ONCE, strict=False):
        piece = Piece()
        await _update(ctx, piece, account, list(entries))
        yield piece
    withdrawn = [it async for it in each(ctx, SET_ASIDE, {"withdrawn": True})]
    earlier: dict[tuple[str, str], list[Data]] = defaultdict(list)
    for old in sorted(withdrawn, key=lambda it: it["date"], reverse=True):
        earlier[old["bought"][0], old["bought"][1]].append(old)
    for entries in batched(changes.new, AT_ONCE, strict=False):
        piece, documents = Piece(), []
        for entry in entries:
            document = transactions.create(account.name, entry)
            if same := earlier.get(_purchase(entry)):
                piece.delete(SET_ASIDE, same[-1]["id"])
                document = transactions.changed(document, transactions.choices(same.pop()))
            documents.append(document)
        counted = [it for it in documents if transactions.place(it) == TRANSACTIONS]
        piece.insert(ENTRIES, [_entry_document(account.id, entry) for entry in entries])
        piece.insert(TRANSACTIONS, counted)
        piece.insert(SET_ASIDE, [it for it in documents if transactions.place(it) == SET_ASIDE])
        piece.unsettle(document["date"] for document in counted)
        piece.new = len(counted)
        yield piece


async def withdraw(ctx: Context, account: Account, batch: Batch) -> Plan:
    """Forget that a file listed these rows, with either sign.

    The user's choices wait for the right reading.
    """
    rows = defaultdict(list)
    for row in batch.rows:
        rows[_unsigned(row)].append(row)
    found: list[tuple[Entry, Entry]] = []
    for entry in await _entries_near(ctx, account.id, batch):
        for seen in entry.sightings:
            listed = rows[_unsigned(seen.row)]
            same = next((row for row in listed if alike(row, seen.row)), None)
            if same and seen.source == batch.source:
                listed.remove(same)
                rest = tuple(other for other in entry.sightings if other is not seen)
                found.append((entry, replace(entry, sightings=rest)))
                break
    for pairs in batched(found, AT_ONCE, strict=False):
        piece = Piece()
        await _update(ctx, piece, account, [rest for _, rest in pairs if rest.sightings])
        gone = {entry.id: entry for entry, rest in pairs if not rest.sightings}
        for id in gone:
            piece.delete(ENTRIES, id)
        stored = await transactions.load(ctx, list(gone))
        for id, old in stored.items():
            piece.delete(old.collection, id, old.version)
            if transactions.choices(old.data) != transactions.NO_CHOICES:
                marks = {"id": f"{id}/{old.version}", "bought": _purchase(gone[id])}
                piece.put(SET_ASIDE, old.data | marks | {"withdrawn": True})
        piece.unsettle(old.data["date"] for old in stored.values())
        yield piece


def _unsigned(row: Row) -> tuple[str | None, str, bool]:
    return row.date, row.amount.removeprefix("-"), row.pending


def _purchase(entry: Entry) -> tuple[str, str]:
    """What stays the same when a row is read with another date order or sign."""
    return entry.row.amount.removeprefix("-"), text_key(entry.row.description)


async def _update(ctx: Context, piece: Piece, account: Account, entries: list[Entry]) -> None:
    stored = await transactions.load(ctx, [entry.id for entry in entries])
    dates = []
    for entry in entries:
        piece.put(ENTRIES, _entry_document(account.id, entry))
        if old := stored.get(entry.id):
            new = transactions.changed(old.data, transactions.from_bank(entry))
            if new != old.data:
                transactions.replace(piece, old, new)
                dates += [old.data["date"], new["date"]]
    piece.unsettle(dates)


def _entry_document(account_id: str, entry: Entry) -> Data:
    row = entry.row
    hold = row.pending and not entry.lapsed
    facts = {"account": account_id, "date": row.date, "amount": row.amount, "hold": hold}
    return entry.to_json() | facts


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
