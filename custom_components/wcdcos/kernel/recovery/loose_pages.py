"""Finds the users' data on pages that SQLite can no longer reach.

A table is a tree of pages, so one damaged page near its root hides thousands of sound ones. Python
has no access to SQLite's own recovery, so these are read by https://sqlite.org/fileformat2.html.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from ..core.database import PAGE_SIZE

_TABLE_LEAF = b"\x0d"
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_SCOPE = re.compile(r"(app|process|pipeline):[a-z0-9]+")

type Row = dict[str, Any]


def _document(number: int, values: list[Any]) -> Row | None:
    match values:
        case [None, int(collection), str(id), int(version), str(data)]:
            if data.startswith("{") and json.loads(data).get("id", id) == id:
                place = {"number": number, "collection": collection, "id": id}
                return place | {"version": version, "data": data}
    return None


def _collection(number: int, values: list[Any]) -> Row | None:
    match values:
        case [None, str(scope), str(name), str(settings)] if _SCOPE.fullmatch(scope):
            return {"id": number, "scope": scope, "name": name, "settings": settings}
    return None


TABLES: dict[str, Callable[[int, list[Any]], Row | None]] = {
    "documents": _document,
    "collections": _collection,
}
"""A page does not name its table, so these know their rows by their shape."""


def rows(database: Path, table: str) -> Iterator[Row]:
    with database.open("rb") as file:
        pages = _Pages(file)
        # A free page still holds the rows that were deleted from it.
        free = pages.free()
        for number in range(2, database.stat().st_size // PAGE_SIZE + 1):
            page = pages.read(number)
            if number in free or not page.startswith(_TABLE_LEAF):
                continue
            for cell in range(min(int.from_bytes(page[3:5]), PAGE_SIZE // 2)):
                with suppress(ValueError, LookupError, TypeError):
                    rowid, record = pages.cell(page, int.from_bytes(page[8 + 2 * cell :][:2]))
                    if row := TABLES[table](rowid, _values(record)):
                        yield row


class _Pages:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def read(self, number: int) -> bytes:
        self._file.seek((number - 1) * PAGE_SIZE)
        return self._file.read(PAGE_SIZE)

    def _chain(self, first: bytes) -> Iterator[tuple[int, bytes]]:
        """Pages that each begin with the number of the next."""
        number, seen = int.from_bytes(first), {0}
        while number not in seen:
            seen.add(number)
            page = self.read(number)
            yield number, page[4:]
            number = int.from_bytes(page[:4])

    def free(self) -> set[int]:
        found = set()
        for number, trunk in self._chain(self.read(1)[32:36]):
            listed = trunk[4:][: 4 * int.from_bytes(trunk[:4])]
            found.add(number)
            found.update(int.from_bytes(listed[at : at + 4]) for at in range(0, len(listed), 4))
        return found

    def cell(self, page: bytes, at: int) -> tuple[int, bytes]:
        """A row's number and its record, of which a long one goes on in further pages."""
        length, at = _varint(page, at)
        rowid, at = _varint(page, at)
        most, least = PAGE_SIZE - 35, (PAGE_SIZE - 12) * 32 // 255 - 23
        if length <= most:
            return rowid, page[at : at + length]
        here = least + (length - least) % (PAGE_SIZE - 4)
        end = at + (here if here <= most else least)
        rest = (content for _, content in self._chain(page[end : end + 4]))
        return rowid, b"".join([page[at:end], *rest])[:length]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("No length or row number of ours is this large.")


def _values(record: bytes) -> list[Any]:
    start, at = _varint(record, 0)
    header_end = start
    values: list[Any] = []
    while at < header_end:
        kind, at = _varint(record, at)
        if kind in (0, 8, 9):
            values.append(kind - 8 if kind else None)
            continue
        is_text = kind >= 13 and kind % 2
        end = start + ((kind - 13) // 2 if is_text else _INTEGER_BYTES[kind])
        content, start = record[start:end], end
        values.append(content.decode() if is_text else int.from_bytes(content, signed=True))
    if start != len(record):
        raise ValueError("The record is torn.")
    return values
