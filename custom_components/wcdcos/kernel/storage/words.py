"""Full-text search that ignores case and accents.

All collections share one index. Each word in it begins with the id of its collection, so a search
never reads another's. Words that come in bulk wait for the next search, since their documents
often change again before it.
"""

import re
import time
import unicodedata
from collections.abc import Iterator
from contextlib import closing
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
_WORD = re.compile(r"[^\W_]+")
_SLICE_SECONDS = 0.015
_BULK = 100
_INSERT, _REPLACE = (
    f"{it} INTO document_words (rowid, words) VALUES (?, ?)" for it in ("INSERT", "REPLACE")
)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_LOOKALIKES)


def match_expression(collection: Collection, text: str) -> str:
    """Every word must begin a word of the document. Each is quoted, so none is an operator."""
    return " ".join(f'"{_terms(collection, it)}"*' for it in _WORD.findall(fold(text))) or '""'


def _terms(collection: Collection, folded: str) -> str:
    found = _WORD.findall(folded if folded.isascii() else _UNSPACED.sub(r" \g<0> ", folded))
    return f"{collection.id}x" + f" {collection.id}x".join(found) if found else ""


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


def _words(collection: Collection, data: Json) -> str:
    texts: list[str] = []
    for field in collection.settings["search"] if data else ():
        if type(value := data.get(field)) is str and field != EVERY_FIELD:
            texts.append(value)
        elif value or type(value) in (int, float) or field == EVERY_FIELD or "." in field:
            texts += _texts(data, [] if field == EVERY_FIELD else field.split("."))
    return _terms(collection, fold("\n".join(texts)))


def _indexed_to(system: StorageState, collection: Collection) -> int | None:
    """The documents with a higher number are left to `catch_up`. None if there are none."""
    known: dict[int, int | None] = system.memo.setdefault("indexed_to", {})
    if collection.id not in known:
        sql = "SELECT indexed_to FROM collections WHERE id = ?"
        known[collection.id] = system.db.value(sql, (collection.id,))
    return known[collection.id]


def _set_indexed_to(system: StorageState, collection: Collection, number: int | None) -> None:
    system.db.run("UPDATE collections SET indexed_to = ? WHERE id = ?", (number, collection.id))
    system.memo.pop("indexed_to", None)


def expect(system: StorageState, collection: Collection, documents: int) -> None:
    """So many new ones are about to be stored."""
    is_due = documents >= _BULK and collection.settings.get("search")
    if is_due and _indexed_to(system, collection) is None:
        last = system.db.value("SELECT max(number) FROM documents")
        _set_indexed_to(system, collection, last or 0)


def _is_untouched(field: str, old: Json, new: Json) -> bool:
    return field != EVERY_FIELD and "." not in field and old.get(field) is new.get(field)


def index(system: StorageState, collection: Collection, number: int, old: Json, new: Json) -> None:
    """Keep a document's words in step with its data. It is None where there is no document."""
    if not (fields := collection.settings.get("search")):
        return
    if new and (done := _indexed_to(system, collection)) is not None and number > done:
        return
    if old and new and all(_is_untouched(field, old, new) for field in fields):
        return
    if new is None:
        system.db.run("DELETE FROM document_words WHERE rowid = ?", (number,))
    elif (words := _words(collection, new)) != _words(collection, old):
        system.db.run(_REPLACE if old else _INSERT, (number, words))


def start_anew(system: StorageState, collection: Collection) -> None:
    """Its fields have changed. The documents that it has are indexed at its next search."""
    own = "FROM documents WHERE collection = ?1"
    is_searched = bool(collection.settings.get("search"))
    is_behind = is_searched and system.db.value(f"SELECT 1 {own} LIMIT 1", (collection.id,))
    _set_indexed_to(system, collection, 0 if is_behind else None)
    if not is_searched:
        sql = f"DELETE FROM document_words WHERE rowid IN (SELECT number {own})"
        system.db.run(sql, (collection.id,))


def catch_up(system: StorageState, collection: Collection) -> bool:
    """Index for a moment, and tell whether all is indexed now."""
    db, deadline = system.db, time.perf_counter() + _SLICE_SECONDS
    if (done := _indexed_to(system, collection)) is None:
        return True
    sql = "SELECT number, id, data FROM documents WHERE collection = ? AND number > ? ORDER BY 1"
    with system.atomic():
        with closing(db.run(sql, (collection.id, done))) as documents:
            for done, id, text in documents:
                data = collection.packer.unpack(id, text)
                db.run(_REPLACE, (done, _words(collection, data)))
                if system.threaded and time.perf_counter() > deadline:
                    break
            else:
                done = None
        _set_indexed_to(system, collection, done)
    return done is None
