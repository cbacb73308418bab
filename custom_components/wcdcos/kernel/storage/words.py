"""Full-text search that ignores case and accents."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...user.wcdcos.values import Json
from .state import StorageState

if TYPE_CHECKING:
    from .collections import Collection

EVERY_FIELD = "*"
# Letters that are not a base letter plus a mark, but that people type as one.
_LOOKALIKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_MARKS = re.compile("[\u0300-\u036f\u3099\u309a]")
# Thai, Japanese and Chinese put no space between words, so each character counts as one.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_LOOKALIKES)


def match_expression(text: str) -> str | None:
    """Every word must begin a word of the document. Each is quoted, so none is an operator."""
    found = re.findall(r"[^\W_]+", fold(text))
    return " ".join(f'"{_spaced(word)}"*' for word in found) or None


def _spaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


def _texts(value: Json, path: list[str]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _texts(item, path)
    elif isinstance(value, dict) and len(path) > 1 and ".".join(path) in value:
        yield from _texts(value[".".join(path)], [])
    elif isinstance(value, dict):
        for item in [value.get(path[0])] if path else value.values():
            yield from _texts(item, path[1:])
    elif not path and isinstance(value, str | int | float) and not isinstance(value, bool):
        yield str(value)


def index(
    system: StorageState, collection: Collection, number: int, data: Json | None, new: bool
) -> None:
    """Keep a document's words in step with its data; None for a deleted one."""
    fields = collection.settings.get("search")
    if not fields:
        return
    words = None
    if data is not None:
        paths: list[list[str]] = [
            [] if field == EVERY_FIELD else field.split(".") for field in fields
        ]
        words = _spaced(fold("\n".join(text for path in paths for text in _texts(data, path))))
    if not new:
        if words == system.db.value("SELECT words FROM document_words WHERE rowid = ?", (number,)):
            return
        system.db.run("DELETE FROM document_words WHERE rowid = ?", (number,))
    if words is not None:
        system.db.run("INSERT INTO document_words (rowid, words) VALUES (?, ?)", (number, words))


def rebuild(system: StorageState, collection: Collection) -> None:
    own = "FROM documents WHERE collection = ?"
    system.db.run(
        f"DELETE FROM document_words WHERE rowid IN (SELECT number {own})", (collection.id,)
    )
    if collection.settings.get("search"):
        for number, data in system.db.run(f"SELECT number, data {own}", (collection.id,)):
            index(system, collection, number, json.loads(data), new=True)
