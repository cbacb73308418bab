"""Storing receipts."""

from collections.abc import Iterable
from dataclasses import replace

from wcdcos import Context

from ..dates import YEARS
from ..receipts.model import Reading, Receipt
from .plans import Piece
from .store import RECEIPT_TEXTS, RECEIPTS, Data

AT_ONCE = 200


def document_of(receipt: Receipt) -> Data:
    return {name: value for name, value in receipt.to_json().items() if name != "text"}


async def add(ctx: Context, receipts: Iterable[Receipt]) -> Piece:
    """The writes that store those of the receipts that are not known yet."""
    by_id = {
        it.id: it if it.date and it.date.year in YEARS else replace(it, date=None)
        for it in receipts
    }
    new = [by_id[id] for id in await ctx.app.collection(RECEIPTS).missing(by_id)]
    piece = Piece()
    piece.insert(RECEIPTS, [document_of(receipt) | {"asked": False} for receipt in new])
    piece.insert(RECEIPT_TEXTS, [{"id": receipt.id, "text": receipt.text} for receipt in new])
    piece.unsettle(receipt.date.isoformat() for receipt in new if receipt.date)
    return piece


async def store(ctx: Context, readings: Iterable[Reading]) -> Piece:
    return await add(ctx, (receipt for reading in readings for receipt in reading.receipts))
