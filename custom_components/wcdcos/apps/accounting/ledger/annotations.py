"""Working out and writing annotations.

Transactions compete for receipts, so up to a year of them is matched at once, and the result is
shared by all jobs until the ledger's revision changes. No job's order can matter to it.
"""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from itertools import batched, chain, groupby

from wcdcos import Conflict, Context, Error

from ..matching.matcher import match
from ..matching.model import UNMATCHED, Annotation, Link, Transaction
from ..matching.window import DAYS_AFTER, DAYS_BEFORE, Span, window
from ..receipts.model import Receipt
from . import entry_store, labelling, transactions
from .plans import Piece, Problem, deflate, inflate, unexpected
from .store import (
    ARRIVALS,
    RECEIPTS,
    REVISION,
    STALE,
    STATE,
    TRANSACTIONS,
    UNSAID,
    Data,
    by_id,
    each,
)

# Two transactions that want one receipt lie at most this far apart.
_REACH = timedelta(DAYS_BEFORE + DAYS_AFTER)
# So many get their shop and category along with their annotation, which spares them a write.
_MANY = 200
# Other apps, and administrators, can write to the ledger too.
_BAD_DOCUMENT = KeyError, TypeError, ValueError


class _Worked:
    """The annotations that this worker has worked out for one revision."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._revision = 0
        self._found: dict[str, Annotation] = {}
        self._bare: list[Span] = []
        self._shops: labelling.Shops | None = None

    def _turn_to(self, revision: int) -> None:
        if revision != self._revision:
            self._revision, self._found, self._bare, self._shops = revision, {}, [], None

    async def annotation(
        self, ctx: Context, revision: int, document: Data, spans: list[Span] | None = None
    ) -> Annotation | None:
        async with self._lock:
            self._turn_to(revision)
            if document["id"] not in self._found:
                day = date.fromisoformat(document["date"])
                if any(first <= day <= last for first, last in self._bare):
                    return UNMATCHED
                spans = spans or _spans_around([*await _stale_days(ctx), day])
                span = next(it for it in spans if it[0] <= day <= it[1])
                if await _is_bare(ctx, span):
                    self._bare.append(span)
                    return UNMATCHED
                self._found |= await _match(ctx, span)
            return self._found.get(document["id"])

    async def shops(self, ctx: Context, revision: int) -> labelling.Shops:
        """As they will be once all is annotated: one receipt can rename a shop in every year."""
        async with self._lock:
            self._turn_to(revision)
            if self._shops is None:
                kinds = Counter[labelling.Kind]()
                # Such a document must fail only the jobs that it concerns.
                with suppress(*_BAD_DOCUMENT):
                    async for document in self._matched(ctx):
                        kinds[labelling.kind_of(document)] += 1
                self._shops = await labelling.shops_with(ctx, kinds)
            return self._shops

    async def _matched(self, ctx: Context) -> AsyncIterator[Data]:
        """The transactions near all changes that have a receipt, as they will be stored."""
        for span in _spans_around(await _stale_days(ctx)):
            if not await _is_bare(ctx, span):
                self._found |= (found := await _match(ctx, span))
                ids = (id for id, it in found.items() if it.status == "matched")
                for id, document in (await by_id(ctx, TRANSACTIONS, ids)).items():
                    yield transactions.changed(document, found[id].to_json())


_worked = _Worked()


async def waiting(ctx: Context) -> tuple[list[str], list[str]]:
    """The ids of the transactions that have had no `annotate`, and the arrivals that list some."""
    ids, arrivals = json.loads(inflate(await ctx.step(_waiting, ctx)))
    return ids, arrivals


async def _waiting(ctx: Context) -> str:
    ids = [it["id"] async for it in each(ctx, TRANSACTIONS, {"status": "pending"})]
    arrivals = {it["id"]: it["entries"] async for it in each(ctx, ARRIVALS)}
    ids += await entry_store.ids_in(ctx, chain(*arrivals.values()))
    return deflate(json.dumps([list(dict.fromkeys(ids)), list(arrivals)]))


async def is_any_waiting(ctx: Context) -> bool:
    pending = await ctx.app.collection(TRANSACTIONS).count({"status": "pending"})
    return bool(pending or await ctx.app.collection(ARRIVALS).count())


async def forget_arrivals(ctx: Context, arrivals: list[str]) -> None:
    async with ctx.app.batch() as batch:
        for id in arrivals:
            batch.delete(ARRIVALS, id)


async def stay_unmatched(ctx: Context, ids: list[str]) -> bool:
    """Whether there is nothing to say of these. Unlike a step, asking that takes no commit."""
    ledger = ctx.app.collection(TRANSACTIONS)
    groups = await ledger.sum("size", {"id": {"in": ids}}, by=["status", "date[:7]"])
    if any(it.key["status"] != "unmatched" for it in groups):
        return False
    with suppress(ValueError, OverflowError):
        days = _days_of(it.key["date[:7]"] for it in groups)
        return await _is_bare(ctx, (min(days), max(days)))
    return False


async def write(ctx: Context, ids: list[str]) -> None:
    for some in batched(ids, 1000, strict=False):
        for fault in (await write_each(ctx, list(some))).values():
            raise Error(fault)


async def write_each(ctx: Context, ids: list[str]) -> dict[str, str]:
    """Annotate transactions, unless they or the ledger change meanwhile: then begin again.

    Gives what went wrong with those that could not be annotated.
    """
    while True:
        piece = Piece.unpack(await ctx.step(_annotated, ctx, ids))
        with suppress(Conflict):
            await piece.write(ctx)
            return {it.source: it.message for it in piece.problems}


async def outdated(
    ctx: Context, days: list[date] | None = None, corrected: str | None = None
) -> list[str]:
    """The transactions that should say something else, near the days or near all changes.

    After a correction, the other pending ones are left to the sync that is reading their mail.
    """
    revision, found = await _revision(ctx), []
    spans = _spans_around(days or await _stale_days(ctx))
    for span in spans:
        annotated = {"status": {"ne": "unmatched"}} if await _is_bare(ctx, span) else {}
        async for document in each(ctx, TRANSACTIONS, _dated(span) | annotated, order_by="date"):
            if document["status"] == "pending" and corrected not in (None, document["id"]):
                continue
            annotation = await _worked.annotation(ctx, revision, document, spans)
            if annotation and _changes(document, annotation):
                found.append(document["id"])
    return found


async def mark_current(ctx: Context) -> None:
    await ctx.app.collection(STATE).delete(STALE)


async def count_matched(ctx: Context, ids: list[str]) -> int:
    counts = [
        await ctx.app.collection(TRANSACTIONS).count({"id": {"in": some}, "status": "matched"})
        for some in batched(set(ids), 10_000, strict=False)
    ]
    return sum(counts)


async def _annotated(ctx: Context, ids: list[str]) -> str:
    revision, piece = await _revision(ctx), Piece()
    if revision:
        piece.update(STATE, REVISION, {}, revision)
    shops = await _worked.shops(ctx, revision) if len(ids) >= _MANY else None
    for id, document in (await by_id(ctx, TRANSACTIONS, ids)).items():
        try:
            annotation = await _worked.annotation(ctx, revision, document)
            changes = _changes(document, annotation) if annotation else {}
            if changes and shops:
                changes |= shops.labels(document | changes)
            if changes.keys() & UNSAID:
                piece.put(TRANSACTIONS, document | changes, document.version)
            elif changes:
                piece.update(TRANSACTIONS, id, changes, document.version)
        except _BAD_DOCUMENT as error:
            piece.problems.append(Problem(id, unexpected(error)))
    return piece.pack()


def _changes(document: Data, annotation: Annotation) -> Data:
    document, values = UNSAID | document, annotation.to_json()
    if values.items() <= document.items():
        return {}
    new = transactions.changed(document, values)
    return {name: it for name, it in new.items() if document.get(name, ...) != it}


async def _revision(ctx: Context) -> int:
    document = await ctx.app.collection(STATE).get(REVISION)
    return document.version if document else 0


async def _stale_days(ctx: Context) -> list[date]:
    return _days_of((await ctx.app.collection(STATE).get(STALE) or {}).keys() - {"id"})


def _days_of(months: Iterable[str]) -> list[date]:
    """The start and the end of each."""
    starts = [date.fromisoformat(f"{month}-01") for month in months]
    return starts + [start + timedelta(30) for start in starts]


def _spans_around(days: list[date]) -> list[Span]:
    """The dates that changes on these days can reach, as one span for each calendar year."""
    edges = {edge for day in days for edge in (day - _REACH, day + _REACH)}
    for day in days:
        if (year := (day - _REACH).year) != (day + _REACH).year:
            edges |= {date(year, 12, 31), date(year + 1, 1, 1)}
    years = [list(group) for _, group in groupby(sorted(edges), lambda day: day.year)]
    return [(year[0], year[-1]) for year in years]


def _dated(span: Span) -> Data:
    return {"date": {"gte": span[0].isoformat(), "lte": span[1].isoformat()}}


async def _is_bare(ctx: Context, span: Span) -> bool:
    """Whether no receipt can belong to these days, as in the years before one kept any."""
    needed = window(*span)
    receipts = await ctx.app.collection(RECEIPTS).count(_dated(needed.receipts))
    linked = _dated(needed.transactions) | {"confirmed": True}
    return not (receipts or await ctx.app.collection(TRANSACTIONS).count(linked))


async def _match(ctx: Context, span: Span) -> dict[str, Annotation]:
    needed = window(*span)
    payments: dict[str, Transaction] = {}
    links: dict[str, set[Link]] = {"linked": set(), "rejected": set()}
    # The user's links hold however far apart their ends are.
    for where, order in ((_dated(needed.transactions), "date"), ({"confirmed": True}, None)):
        async for document in each(ctx, TRANSACTIONS, where, order_by=order):
            payments[document["id"]] = Transaction.from_json(document)
            for kind, made in links.items():
                made.update(Link(document["id"], receipt) for receipt in document.get(kind, ()))

    receipts: dict[str, Receipt] = {}
    wordings: dict[str, str] = {}
    categories: dict[str, str] = {}

    def keep(document: Data) -> None:
        receipts[document["id"]] = Receipt.from_json(document)
        if wording := document.get("wording"):
            wordings[document["id"]] = wording
        if category := document.get("category"):
            categories[document["id"]] = category

    async for document in each(ctx, RECEIPTS, _dated(needed.receipts), order_by="date"):
        keep(document)
    far = {link.receipt for link in links["linked"]} - receipts.keys()
    for document in (await by_id(ctx, RECEIPTS, far)).values():
        keep(document)

    found = await asyncio.to_thread(
        match, payments.values(), receipts.values(), links["linked"], links["rejected"]
    )
    return {
        id: _filed(_worded(annotation, receipts, wordings), categories)
        for id, annotation in found.items()
        if span[0] <= payments[id].date <= span[1]
    }


def _filed(found: Annotation, categories: dict[str, str]) -> Annotation:
    category = next(filter(None, map(categories.get, found.receipt_ids)), None)
    return replace(found, model_category=category) if category else found


def _worded(
    found: Annotation, receipts: dict[str, Receipt], wordings: dict[str, str]
) -> Annotation:
    """A model's wording is of one whole receipt, so it serves only a payment of just that."""
    for id in found.receipt_ids:
        whole = len(found.items) == len(receipts[id].items) and not found.difference
        if id in wordings and whole and receipts[id].kind != "refund":
            return replace(found, summary=wordings[id])
    return found
