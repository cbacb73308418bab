"""The app's collections."""

from collections.abc import AsyncIterator, Iterable, Mapping
from itertools import batched
from typing import Any

from wcdcos import Context, Document

type Data = dict[str, Any]

TRANSACTIONS = "transactions"
"""What counts, and nothing else."""
SET_ASIDE = "set_aside"
"""Transactions that do not count: deleted, merged, and holds that lapsed.

Also the corrections to those that were `withdrawn` with their file, in case it comes back.
"""
UNSAID: Data = {
    **dict.fromkeys(("counterparty", "memo", "reference", "merchant"), ""),
    **dict.fromkeys(("original_amount", "original_currency", "removed", "model_category")),
    **{name: [] for name in ("receipt_ids", "linked", "rejected")},
    "lapsed": False,
}
"""What a transaction lacks while it is empty. Unlike the `defaults`, no reader is given these."""
ENTRIES = "entries"
"""What the banks said of each transaction, counted or not. See `entry_store`."""
ARRIVALS = "arrivals"
"""The documents in `entries` whose transactions were new as unmatched, and await `annotate`."""
ACCOUNTS = "accounts"
ANSWERS = "answers"
"""How the user has said that a folder's statements are to be read."""
LESSONS = "shop_categories"
"""The categories that the user has given to shops."""
RECURRING = "recurring"
RECEIPTS = "receipts"
RECEIPT_TEXTS = "receipt_texts"
"""Apart from the receipts, because matching loads those by the thousand."""
STATEMENT_FILES = "statement_files"
MAIL_FILES = "mail_files"
UNREAD_MAIL = "unread_mail"
"""The problems with mail in a mailbox, which only one sync meets."""
POSITIONS = "positions"
"""How far each connection has been read."""
STATE = "state"

REVISION = "revision"
"""The document in STATE that changes with anything that matching depends on."""
STALE = "stale"
"""The document in STATE whose keys are the months with changes not yet matched."""
LABELLED = "labelled"
"""The document in STATE with the revision for which shops, categories and transfers are right."""


def as_stored(collection: str, document: Data) -> Data:
    if collection != TRANSACTIONS:
        return document
    return {name: it for name, it in document.items() if it != UNSAID.get(name, ...)}


async def each(
    ctx: Context, collection: str, where: Mapping[str, Any] | None = None, **query: Any
) -> AsyncIterator[Document]:
    """The documents that fit, with one page in memory at a time."""
    cursor = None
    while True:
        page = await ctx.app.collection(collection).page(where, limit=1000, cursor=cursor, **query)
        for document in page.documents:
            yield document
        if (cursor := page.cursor) is None:
            return


async def by_id(ctx: Context, collection: str, ids: Iterable[str]) -> dict[str, Document]:
    return {
        document["id"]: document
        for some in batched(sorted(set(ids)), 1000, strict=False)
        async for document in each(ctx, collection, {"id": {"in": some}})
    }
