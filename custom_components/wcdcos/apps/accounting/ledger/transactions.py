"""A transaction's document: the bank's values, its annotation, and the user's word over both."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from wcdcos import Context

from ..entries import Entry
from ..matching.model import Annotation
from .accounts import Account
from .categories import BROAD, OTHER, guess_category
from .plans import Piece
from .shops import payee_of
from .store import SET_ASIDE, TRANSACTIONS, UNSAID, Data, by_id

NO_CHOICES: Data = {"note": "", "edits": {}, "linked": [], "rejected": [], "removed": None}
"""What is the user's. `removed` is "deleted" or "merged"."""

_FROM_BANK = (
    "date", "amount", "currency", "description", "counterparty", "memo", "reference",
    "original_amount", "original_currency",
)  # fmt: skip
_BLANK = Annotation().to_json() | {"transfer": False, "refund": False}


@dataclass(frozen=True)
class Stored:
    collection: str
    data: Data
    version: int


def create(account: Account, entry: Entry) -> Data:
    """As it will most likely stay, since each later change writes its whole page again."""
    new = {"id": entry.id} | from_bank(account, entry) | _BLANK
    return changed(new, {"income": True} if Decimal(entry.row.amount) > 0 else None)


def from_bank(account: Account, entry: Entry) -> Data:
    values = {name: getattr(entry.row, name) for name in _FROM_BANK}
    values |= {"account": account.name, "currency": entry.row.currency or account.currency}
    return values | {"hold": entry.row.pending, "lapsed": entry.lapsed}


def choices(document: Mapping[str, Any]) -> Data:
    return {name: document.get(name, nothing) for name, nothing in NO_CHOICES.items()}


def joined(kept: Mapping[str, Any], gone: Mapping[str, Any]) -> Data:
    """The user's choices for two transactions that turn out to be one."""
    kept, gone = choices(kept), choices(gone)
    return {
        "note": "\n".join(dict.fromkeys(filter(None, (kept["note"], gone["note"])))),
        "edits": {k: v for k, v in gone["edits"].items() if k not in ("date", "amount")}
        | kept["edits"],
        "linked": kept["linked"] or gone["linked"],
        "rejected": sorted({*kept["rejected"], *gone["rejected"]}),
        # Whoever deleted one of the two meant the other to count.
        "removed": gone["removed"] and kept["removed"],
    }


def changed(document: Mapping[str, Any], changes: Data | None = None) -> Data:
    """The document with the changes, the user's edits on top, and what follows from them.

    A new shop or category is only a start: labelling sets both in view of all transactions.
    """
    new = dict(document) | choices(document) | (changes or {})
    new |= new["edits"]
    new["payee"] = payee_of(new.get("counterparty") or "", new["description"])
    name = own_name(new)
    items = tuple(new["items"]) if new["status"] == "matched" else ()
    new["guess"] = guess_category(name, new["description"], items)
    if new["guess"] in (OTHER, BROAD) and new["status"] == "matched":
        new["guess"] = new.get("model_category") or new["guess"]
    if "payee" not in document or name != own_name(document):
        new["shop"] = name
    if "category" not in document or new["guess"] != document.get("guess"):
        new["category"] = new["edits"].get("category") or new["guess"]
    return new | {"size": new["amount"].removeprefix("-"), "confirmed": bool(new["linked"])}


def own_name(document: Mapping[str, Any]) -> str:
    """What this one transaction calls its shop."""
    known = document["status"] == "matched" or "merchant" in document["edits"]
    return str((known and document.get("merchant")) or document["payee"])


def place(document: Data) -> str:
    uncounted = any(document.get(why) for why in ("removed", "lapsed", "withdrawn"))
    return SET_ASIDE if uncounted else TRANSACTIONS


async def load(ctx: Context, ids: list[str]) -> dict[str, Stored]:
    """The transactions with these ids, whether they count or not."""
    return {
        id: Stored(collection, UNSAID | document, document.version)
        for collection in (SET_ASIDE, TRANSACTIONS)
        for id, document in (await by_id(ctx, collection, ids)).items()
    }


def replace(piece: Piece, old: Stored, new: Data) -> None:
    """Write over the version that was read, moving it if it starts or stops counting."""
    if place(new) == old.collection:
        piece.put(old.collection, new, old.version)
    else:
        piece.delete(old.collection, new["id"], old.version)
        piece.put(place(new), new)
