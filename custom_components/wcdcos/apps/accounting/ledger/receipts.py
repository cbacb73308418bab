"""Storing receipts, in the place of those that an earlier version read from the same mail."""

import base64
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import batched

from wcdcos import Context, Document

from ..dates import YEARS
from ..receipts.model import MADE_UP, READER, Reading, Receipt
from .plans import Piece, Plan
from .store import RECEIPT_TEXTS, RECEIPTS, SET_ASIDE, TRANSACTIONS, Data, each

AT_ONCE = 200
SCANS = "scans"
"""Pictures of receipts that no model has read yet: a collection, and a folder for attached ones."""


def document_of(receipt: Receipt) -> Data:
    fields = {name: value for name, value in receipt.to_json().items() if name != "text"}
    return fields | {"reader": READER}


def put(piece: Piece, receipt: Receipt, **more: object) -> None:
    receipt = _dated(receipt)
    piece.put(RECEIPTS, document_of(receipt) | more)
    piece.put(RECEIPT_TEXTS, {"id": receipt.id, "text": receipt.text})
    piece.unsettle([receipt.date.isoformat()] if receipt.date else [])


async def store(ctx: Context, readings: Iterable[Reading]) -> Piece:
    """The writes that store what is new."""
    readings = list(readings)
    stored = await _stored(ctx, readings)
    known = {it.get("read_as", it["id"]) for it in stored if it.get("reader") == READER}
    older: dict[str, list[Document]] = defaultdict(list)
    for document in stored:
        if document.get("reader") != READER:
            older[_mail_of(document)].append(document)

    sources: dict[str, set[str]] = defaultdict(set)
    for reading in readings:
        for receipt in reading.receipts:
            sources[receipt.id].add(reading.source)

    piece, new = Piece(), []
    for document in (it for it in stored if it.get("reader") == READER):
        _add_sources(piece, RECEIPTS, document, sources[document.get("read_as", document["id"])])
    gone: list[Document] = []
    divided: list[tuple[Receipt, list[Receipt]]] = []
    for reading in readings:
        found = [_dated(it) for it in reading.receipts if it.id not in known]
        known.update(it.id for it in found)
        candidates = older[_mail_of(found[0].to_json()) if found else reading.refused]
        earlier = [it for it in candidates if _is_from(it, reading)]
        candidates[:] = [it for it in candidates if it not in earlier]
        heirs = _succeed(piece, earlier, found, sources)
        new += found
        divided += [(heir, found) for heir in heirs if found]
        gone += [] if reading.problems else earlier
    more = ({"asked": "exported" in it.hints, "sources": sorted(sources[it.id])} for it in new)
    piece.insert(RECEIPTS, [document_of(it) | own for it, own in zip(new, more, strict=True)])
    piece.insert(RECEIPT_TEXTS, [{"id": receipt.id, "text": receipt.text} for receipt in new])
    piece.unsettle(receipt.date.isoformat() for receipt in new if receipt.date)
    if gone or divided:
        await _keep_corrections(ctx, piece, gone, divided)
    return piece


def _add_sources(piece: Piece, collection: str, document: Document, sources: set[str]) -> None:
    if not sources <= (known := set(document.get("sources", ()))):
        changes = {"sources": sorted(known | sources)}
        piece.update(collection, document["id"], changes, document.version)


async def count_new(ctx: Context, readings: list[Reading]) -> int:
    known = {it.get("read_as", it["id"]) for it in await _stored(ctx, readings)}
    return len({it.id for reading in readings for it in reading.receipts} - known)


async def withdraw(ctx: Context, source: str) -> Plan:
    """Delete what only this file gave. A receipt that the user has chosen or confirmed stays."""
    linked = {
        id
        for collection in (TRANSACTIONS, SET_ASIDE)
        async for document in each(ctx, collection, {"confirmed": True})
        for id in document["linked"]
    }
    for name in (SCANS, RECEIPTS):
        where = {"sources": {"contains": source}}
        while some := await ctx.app.collection(name).find(where, limit=AT_ONCE):
            piece = Piece()
            for it in some:
                others = [other for other in it["sources"] if other != source]
                if others or it["id"] in linked:
                    piece.update(name, it["id"], {"sources": others}, it.version)
                    continue
                piece.delete(name, it["id"], it.version)
                piece.delete(RECEIPT_TEXTS, it["id"])
                piece.unsettle([it["date"]])
            yield piece


def _dated(receipt: Receipt) -> Receipt:
    return receipt if receipt.date and receipt.date.year in YEARS else replace(receipt, date=None)


async def _stored(ctx: Context, readings: list[Reading]) -> list[Document]:
    """All that may be from these mails. One without a Message-ID can be found only by its day."""
    receipts = [it for reading in readings for it in reading.receipts]
    names = {it.message_id for it in receipts} | {it.refused for it in readings if it.refused}
    unnamed = (it for it in receipts if it.sender and it.message_id.endswith(MADE_UP))
    days = {it.date.isoformat() for it in unnamed if it.date}
    found = {
        document["id"]: document
        for field, values in (("message_id", names), ("date", days))
        for some in batched(sorted(values), 1000, strict=False)
        async for document in each(ctx, RECEIPTS, {field: {"in": some}})
    }
    return list(found.values())


def _mail_of(receipt: Data | Document) -> str:
    unnamed = receipt["sender"] and receipt["message_id"].endswith(MADE_UP)
    return f"{receipt['sender']} {receipt['subject']}" if unnamed else str(receipt["message_id"])


def _is_from(document: Document, reading: Reading) -> bool:
    """Some senders give every mail the same Message-ID."""
    days = {reading.sent, *(it.date for it in reading.receipts)}
    same_day = any(str(day) in (document["date"], *document["other_dates"]) for day in days)
    if document["message_id"].endswith(MADE_UP) and document["sender"]:
        numbers = {number for it in reading.receipts for number in it.numbers}
        totals = {it.total for it in reading.receipts}
        alike = Receipt.from_json(document).total in totals
        return same_day and (
            not numbers.isdisjoint(document["numbers"])
            if numbers and document["numbers"]
            else alike
        )
    return same_day or not document["sender"] or not document["date"]


def _succeed(
    piece: Piece, earlier: list[Document], found: list[Receipt], sources: dict[str, set[str]]
) -> list[Receipt]:
    """Give the earlier ids to their new readings, and take both off their lists."""
    heirs = []
    for same_total in (True, False):
        for old in list(earlier):
            total = Receipt.from_json(old).total
            if receipt := next((it for it in found if it.total == total or not same_total), None):
                heirs.append(replace(receipt, id=old["id"], message_id=old["message_id"]))
                own = sorted(sources[receipt.id])
                put(piece, heirs[-1], asked=False, read_as=receipt.id, sources=own)
                piece.unsettle([old["date"]])
                earlier.remove(old)
                found.remove(receipt)
    return heirs


async def _keep_corrections(
    ctx: Context, piece: Piece, gone: list[Document], divided: list[tuple[Receipt, list[Receipt]]]
) -> None:
    """What the user said of a mail holds for the orders that are now found in it."""
    linked: set[str] = set()
    for collection in (TRANSACTIONS, SET_ASIDE):
        async for document in each(ctx, collection):
            links, rejected = document.get("linked", []), document.get("rejected", [])
            size = abs(Decimal(document["amount"]))
            for heir, others in divided:
                fitting = next((it for it in (heir, *others) if abs(it.total or 0) == size), heir)
                links = [fitting.id if id == heir.id else id for id in links]
                rejected = rejected + [it.id for it in others if heir.id in rejected]
            linked.update(links)
            if (links, rejected) != (document.get("linked", []), document.get("rejected", [])):
                changes = {"linked": links, "rejected": rejected}
                piece.update(collection, document["id"], changes, document.version)
    for document in gone:
        if document["id"] not in linked:
            piece.delete(RECEIPTS, document["id"])
            piece.delete(RECEIPT_TEXTS, document["id"])
            piece.unsettle([document["date"]])


async def store_scans(ctx: Context, readings: list[Reading]) -> Plan:
    """Where a model will read them, scans are kept for it and are no problem. Each is a piece."""
    for reading in (it for it in readings if it.scans and ctx.settings.get("model")):
        reading.problems = [it for it in reading.problems if it.code != "scanned"]
        for id, scan in {it.receipt.id: it for it in reading.scans}.items():
            piece = Piece()
            if read := await ctx.app.collection(RECEIPTS).get(id):
                _add_sources(piece, RECEIPTS, read, {reading.source})
                yield piece
                continue
            waiting: Data = dict(await ctx.app.collection(SCANS).get(id) or {})
            path = scan.path or f"{SCANS}/{id}{scan.suffix}"
            if not scan.path:
                piece.files[path] = base64.b64encode(scan.content).decode()
            fields: Data = {"name": scan.name, "path": path, "asked": False}
            fields["sources"] = sorted({*waiting.get("sources", ()), reading.source})
            piece.put(SCANS, scan.receipt.to_json() | fields)
            yield piece
