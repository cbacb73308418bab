"""Storing receipts."""

from collections.abc import Iterable

from wcdcos import Context

from ..receipts.model import Receipt
from .plans import Piece
from .store import RECEIPT_TEXTS, RECEIPTS, Data

AT_ONCE = 200


def document_of(receipt: Receipt) -> Data:
    return {name: value for name, value in receipt.to_json().items() if name != "text"}


async def add(ctx: Context, receipts: Iterable[Receipt]) -> Piece:
    """The writes that store those of the receipts that are not known yet."""
    by_id = {receipt.id: receipt for receipt in receipts}
    new = [by_id[id] for id in await ctx.app.collection(RECEIPTS).missing(by_id)]
    piece = Piece()
    piece.insert(RECEIPTS, [document_of(receipt) | {"asked": False} for receipt in new])
    piece.insert(RECEIPT_TEXTS, [{"id": receipt.id, "text": receipt.text} for receipt in new])
    piece.unsettle(receipt.date.isoformat() for receipt in new if receipt.date)
    return piece
