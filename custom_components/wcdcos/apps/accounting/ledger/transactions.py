"""A transaction's document: the bank's values, its annotation, and the user's word over both."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from wcdcos import Context

from ..entries import Entry
from ..matching.model import Annotation
from .plans import Piece
from .store import SET_ASIDE, TRANSACTIONS, Data, by_id

NO_CHOICES: Data = {"note": "", "edits": {}, "linked": [], "rejected": [], "removed": None}
"""What is the user's. `removed` is "deleted" or "merged"."""

_FROM_BANK = (
    "date", "amount", "currency", "description", "counterparty", "memo", "reference",
    "original_amount", "original_currency",
)  # fmt: skip
_NUMBERED_WORD = re.compile(r"[^\s*]*\d[^\s*]*|\*")


@dataclass(frozen=True)
class Stored:
    collection: str
    data: Data
    version: int


def create(account: str, entry: Entry) -> Data:
    blank = Annotation().to_json() | {"status": "pending"}
    return changed({"id": entry.id, "account": account} | from_bank(entry) | blank)


def from_bank(entry: Entry) -> Data:
    values = {name: getattr(entry.row, name) for name in _FROM_BANK}
    return values | {"hold": entry.row.pending, "lapsed": entry.lapsed}


def choices(document: Mapping[str, Any]) -> Data:
    return {name: document.get(name, nothing) for name, nothing in NO_CHOICES.items()}


def changed(document: Mapping[str, Any], changes: Data | None = None) -> Data:
    """The document with the changes, the user's edits on top, and what follows from them."""
    new = dict(document) | choices(document) | (changes or {})
    new |= new["edits"]
    known = new["status"] == "matched" or "merchant" in new["edits"]
    printed = " ".join(_NUMBERED_WORD.sub(" ", new["description"]).split())
    printed = printed or new["description"]
    return new | {
        "shop": (known and new.get("merchant")) or new.get("counterparty") or printed,
        "size": new["amount"].removeprefix("-"),
        "confirmed": bool(new["linked"]),
    }


def place(document: Data) -> str:
    uncounted = any(document.get(why) for why in ("removed", "lapsed", "withdrawn"))
    return SET_ASIDE if uncounted else TRANSACTIONS


async def load(ctx: Context, ids: list[str]) -> dict[str, Stored]:
    """The transactions with these ids, whether they count or not."""
    return {
        id: Stored(collection, dict(document), document.version)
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
