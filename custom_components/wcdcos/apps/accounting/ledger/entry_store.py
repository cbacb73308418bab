"""Stores entries. Those that files brought share a document, a block, with their neighbours.

A row of its own, with its indexes, would take four times the room. The entries of a block have one
account, lie in one span of days, and have ids that begin alike. So a block is found by any of them.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import fields
from datetime import date
from itertools import batched
from operator import attrgetter
from typing import Any, NamedTuple

from wcdcos import Context, Document

from ..entries import Entry, Sighting
from ..rows import Row
from .plans import Piece
from .store import ENTRIES, Data, by_id, each

# An id begins with its first day in five hex digits, so four of them stand for 16 days.
_PREFIX = 4
_SPAN_DAYS = 16
_CHARACTERS = 32_000
_MOST_CHARACTERS = 200_000

_USUAL = [field.default for field in fields(Row)]
_NAMES = [field.name for field in fields(Row)]
_DESCRIPTION, _COUNTERPARTY = map(_NAMES.index, ("description", "counterparty"))
_values = attrgetter(*_NAMES)


class Stored(NamedTuple):
    account: str
    entry: Entry


async def of_account(ctx: Context, account: str) -> list[Entry]:
    return [it.entry for it in await _find(ctx, {"account": account})]


async def between(ctx: Context, accounts: list[str], first: str, last: str) -> list[Stored]:
    """Those dated from `first` to `last`. A block has the date of its newest."""
    end = date.fromordinal(min((_span(last) + 1) * _SPAN_DAYS, date.max.toordinal()))
    where = {"account": {"in": accounts}, "date": {"gte": first, "lte": end.isoformat()}}
    return [it for it in await _find(ctx, where, "date") if first <= _date(it.entry) <= last]


async def holds(ctx: Context, account: str) -> list[Entry]:
    return [it.entry for it in await _find(ctx, {"account": account, "hold": True})]


async def newest(ctx: Context, account: str) -> Entry | None:
    found = await ctx.app.collection(ENTRIES).find({"account": account}, order_by="-date", limit=1)
    return max(_entries(found[0]), key=_date) if found else None


async def get(ctx: Context, id: str) -> Stored | None:
    for document in await _holding(ctx, {id}):
        return Stored(document["account"], next(it for it in _entries(document) if it.id == id))
    return None


async def used(ctx: Context, ids: Iterable[str]) -> set[str]:
    """Those of `ids` that an entry has."""
    wanted = set(ids)
    alone = wanted.difference(await ctx.app.collection(ENTRIES).missing(sorted(wanted)))
    return alone.union(*(wanted & it["entries"].keys() for it in await _blocks(ctx, wanted)))


async def count(ctx: Context, account: str | None = None) -> int:
    sums = await ctx.app.collection(ENTRIES).sum("count", {"account": account} if account else {})
    return int(sum(it.total for it in sums))


def add(piece: Piece, account: str, entries: Iterable[Entry]) -> list[str]:
    """Store entries whose ids are free, and give the ids of the documents that they are in."""
    documents = list(_documents(account, entries))
    piece.insert(ENTRIES, documents)
    return [it["id"] for it in documents]


async def ids_in(ctx: Context, documents: Iterable[str]) -> list[str]:
    found = await by_id(ctx, ENTRIES, documents)
    return [id for name, it in found.items() for id in it.get("entries", [name])]


async def change(
    ctx: Context, piece: Piece, account: str, entries: Iterable[Entry], gone: Iterable[str] = ()
) -> None:
    """Store entries in place of those with their ids, in whichever account, and delete others."""
    new = {entry.id: entry for entry in entries}
    changing, staying = {*new, *gone}, set[str]()
    for old in await _holding(ctx, changing):
        if "entries" not in old:
            if old["id"] in new:
                piece.put(ENTRIES, _alone(account, new.pop(old["id"])))
            else:
                piece.delete(ENTRIES, old["id"])
            continue
        kept = [it for it in _entries(old) if it.id not in changing]
        # In one write, since a write that holds a secret is left out.
        fitting = [
            entry
            for id in old["entries"]
            if (entry := new.get(id)) and account == old["account"] and _fits(entry, old["date"])
        ]
        if sum(map(_size, kept + fitting)) <= _MOST_CHARACTERS:
            kept += fitting
            staying.update(it.id for it in fitting)
        # A job that is retried late must not undo what has happened to the others since.
        if kept:
            piece.put(ENTRIES, _block(old["account"], kept) | {"id": old["id"]}, old.version)
        else:
            piece.delete(ENTRIES, old["id"], old.version)
    for document in _documents(account, (it for id, it in new.items() if id not in staying)):
        piece.put(ENTRIES, document)


async def _find(ctx: Context, where: Data, order_by: str | None = None) -> list[Stored]:
    return [
        Stored(document["account"], entry)
        async for document in each(ctx, ENTRIES, where, order_by=order_by)
        for entry in _entries(document)
    ]


async def _holding(ctx: Context, ids: Collection[str]) -> list[Document]:
    blocks = (it for it in await _blocks(ctx, ids) if any(id in ids for id in it["entries"]))
    return [*(await by_id(ctx, ENTRIES, ids)).values(), *blocks]


async def _blocks(ctx: Context, ids: Iterable[str]) -> list[Document]:
    return [
        block
        for some in batched(sorted({id[:_PREFIX] for id in ids}), 1000, strict=False)
        async for block in each(ctx, ENTRIES, {"prefix": {"in": some}})
    ]


def _date(entry: Entry) -> str:
    return entry.row.date or ""


def _span(day: str) -> int:
    return date.fromisoformat(day).toordinal() // _SPAN_DAYS


def _fits(entry: Entry, day: str) -> bool:
    """Holds are looked up by themselves."""
    return not (entry.row.pending or entry.lapsed) and _span(_date(entry)) == _span(day)


def _size(entry: Entry) -> int:
    return sum(seen.row.size + 12 * len(seen.origins) for seen in entry.sightings)


def _documents(account: str, entries: Iterable[Entry]) -> Iterator[Data]:
    neighbours: dict[tuple[str, int], list[Entry]] = defaultdict(list)
    for entry in entries:
        # A connection's rows come a few at a time, and each fetch may change them.
        if all(seen.origins for seen in entry.sightings) and _fits(entry, _date(entry)):
            neighbours[entry.id[:_PREFIX], _span(_date(entry))].append(entry)
        else:
            yield _alone(account, entry)
    for near in neighbours.values():
        for some in in_portions(near, _CHARACTERS):
            yield _block(account, some) if len(some) > 1 else _alone(account, some[0])


def in_portions(entries: Iterable[Entry], characters: int) -> Iterator[list[Entry]]:
    some: list[Entry] = []
    room = characters
    for entry in entries:
        if (room := room - _size(entry)) < 0 and some:
            yield some
            some, room = [], characters - _size(entry)
        some.append(entry)
    if some:
        yield some


def _alone(account: str, entry: Entry) -> Data:
    hold = entry.row.pending and not entry.lapsed
    return entry.to_json() | {"account": account, "date": entry.row.date, "hold": hold}


def _block(account: str, entries: Sequence[Entry]) -> Data:
    """A sighting is the number of its listing, its day, and its row's values from the amount on.

    The day counts from the start of the block's span. Usual values at the end are left out,
    and a counterparty that repeats the description is None.
    """
    newest = max(map(_date, entries))
    listings: dict[tuple[object, ...], int] = {}

    def packed(seen: Sighting) -> list[Any]:
        values = list(_values(seen.row))
        while values[-1] == _USUAL[len(values) - 1]:
            values.pop()
        if seen.row.counterparty and seen.row.counterparty == seen.row.description:
            values[_COUNTERPARTY] = None
        values[0] = seen.day - _span(newest) * _SPAN_DAYS
        listing = seen.source, seen.first, seen.last, seen.origins
        return [listings.setdefault(listing, len(listings)), *values]

    rows = {entry.id: [packed(seen) for seen in entry.sightings] for entry in entries}
    return {
        # No entry joins a block later, so no other block can be made of these.
        "id": hashlib.sha256(" ".join(rows).encode()).hexdigest()[:20],
        "account": account,
        "date": newest,
        "prefix": entries[0].id[:_PREFIX],
        "count": len(rows),
        "listings": list(listings),
        "entries": rows,
    }


def _entries(document: Data) -> list[Entry]:
    if "entries" not in document:
        return [Entry.from_json(document)]

    start = _span(document["date"]) * _SPAN_DAYS

    def unpacked(number: int, day: int, *values: Any) -> Sighting:
        source, first, last, origins = document["listings"][number]
        given: list[Any] = [date.fromordinal(start + day).isoformat(), *values]
        if given[_COUNTERPARTY : _COUNTERPARTY + 1] == [None]:
            given[_COUNTERPARTY] = given[_DESCRIPTION]
        return Sighting(source, Row(*given), first, last, tuple(origins))

    return [
        Entry(id, tuple([unpacked(*it) for it in sightings]))
        for id, sightings in document["entries"].items()
    ]
