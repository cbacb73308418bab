"""Reads the tables of a damaged database, as far as SQLite can."""

import os
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ..core.database import AUTO_VACUUM, MIGRATIONS, PAGE_SIZE, read_only

JSON_COLUMNS = {
    "answers": ("answer",),
    "apps": ("manifest", "functions"),
    "audit": ("detail",),
    "cache": ("value",),
    "collections": ("settings",),
    "documents": ("data",),
    "jobs": ("arguments", "result", "error", "progress", "cursors"),
    "messages": ("body",),
    "records": ("wait", "answer"),
    "schedules": ("definition", "place"),
    "versions": ("manifest", "functions"),
}
_ROOTS_END = 256 * PAGE_SIZE
_NUMBERED, _KEYED = (5, 13), (2, 10)
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)


def prepare(damaged: Path, tables: Collection[str]) -> list[str]:
    """Make a working copy as readable as can be. Give those of `tables` that its format lacks."""
    lacking = [table for table in tables if not _has_table(damaged, table)]
    schemas = _possible_schemas()
    if any(name in lacking for _, name, *_ in schemas[0]):
        _lend_schema(damaged, schemas)
        return []
    _empty_log(damaged)
    return lacking


def _empty_log(damaged: Path) -> None:
    """Loose pages are looked for in the file itself, so move its log into it."""
    with suppress(*_UNREADABLE), closing(sqlite3.connect(damaged, autocommit=True)) as old:
        old.execute("PRAGMA writable_schema = ON")
        old.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _possible_schemas() -> list[list[Any]]:
    """Where the tables lie: in a file of the first format, in a new one, and in a compacted one."""
    first, *later = (it.read_text() for it in sorted(MIGRATIONS.glob("*.sql")))
    shrinks, schemas = f"PRAGMA {AUTO_VACUUM}", []
    for steps in ([first], [shrinks, first, *later], [first, *later, shrinks, "VACUUM"]):
        with closing(_blank()) as blank:
            blank.executescript("\n;".join(steps))
            schemas.append(blank.execute("SELECT * FROM sqlite_schema WHERE rootpage").fetchall())
    return schemas


def _blank() -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", autocommit=True)
    connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
    return connection


def _lend_schema(damaged: Path, schemas: list[list[Any]]) -> None:
    """Give a file that has lost its schema the one that fits its pages best."""
    with closing(_blank()) as blank:
        blank.execute("PRAGMA user_version = 1")
        first_page = bytearray(blank.serialize())
    # A page count of zero makes SQLite go by the size of the file.
    first_page[28:32] = bytes(4)
    _overwrite(damaged, 0, first_page[:32])
    _overwrite(damaged, 40, first_page[40:])
    _empty_log(damaged)
    for suffix in ("-wal", "-shm"):
        damaged.with_name(damaged.name + suffix).unlink(missing_ok=True)
    with damaged.open("r+b") as file:
        start = file.read(_ROOTS_END).ljust(_ROOTS_END, b"\0")
        # The schema goes onto new pages at the end, so that it covers nothing.
        file.truncate(max(-(-file.seek(0, os.SEEK_END) // PAGE_SIZE) * PAGE_SIZE, _ROOTS_END))
    _overwrite(damaged, 0, first_page)
    with closing(sqlite3.connect(damaged, autocommit=True)) as old:
        old.execute("PRAGMA synchronous = OFF")
        old.execute("PRAGMA writable_schema = ON")
        schema = max(schemas, key=partial(_roots_that_fit, start))
        old.executemany("INSERT INTO sqlite_schema VALUES (?,?,?,?,?)", schema)
    free_list = start[32:40]
    _overwrite(damaged, 32, free_list)


def _overwrite(path: Path, offset: int, content: bytes | bytearray) -> None:
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def _roots_that_fit(start: bytes, schema: list[Any]) -> float:
    """A page's first byte tells a tree with row numbers from one with keys."""
    fits = [
        start[(root - 1) * PAGE_SIZE] in (_KEYED if "WITHOUT ROWID" in sql else _NUMBERED)
        for kind, _, _, root, sql in schema
        if kind == "table"
    ]
    return sum(fits) / len(fits)


def _has_table(damaged: Path, table: str) -> bool:
    with suppress(*_UNREADABLE), closing(read_only(damaged)) as old:
        old.execute("PRAGMA writable_schema = ON")
        old.execute(f"SELECT * FROM {table} LIMIT 0")
        return True
    return False


def names_of_collections(old: sqlite3.Connection) -> Iterator[dict[str, Any]]:
    """Their index holds them a second time, and without them no document finds its app."""
    index = "collections INDEXED BY sqlite_autoindex_collections_1"
    with suppress(*_UNREADABLE):
        yield from map(dict, old.execute(f"SELECT id, scope, name FROM {index} ORDER BY 2, 3"))


class TableReader:
    def __init__(self, old: sqlite3.Connection, table: str) -> None:
        self._old = old
        self._table = table
        self.met_damage = False

    def _select(self, query: str, *parameters: int) -> Iterator[sqlite3.Row]:
        self._old.row_factory = sqlite3.Row
        # This lets SQLite open a file that was cut short.
        self._old.execute("PRAGMA writable_schema = ON")
        return self._old.execute(query.format(table=f"{self._table} NOT INDEXED"), parameters)

    def numbered(self) -> Iterator[dict[str, Any]]:
        """Read in order, and step over damage: row by row, then in growing strides."""
        last, failures = 0, 0
        while last < 2**62:
            # The cursor reads a row ahead, so near damage only a single one is safe to ask for.
            limit = 1 if failures else 1000
            try:
                query = "SELECT rowid AS _, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT ?"
                rows = list(self._select(query, last, limit))
            except _UNREADABLE:
                self.met_damage = True
                last += 0 if limit > 1 else 2 ** max(failures - 5000, 0)
                failures += 1
                continue
            if not rows or rows[-1]["_"] <= last:
                return
            yield from ({key: row[key] for key in row.keys()[1:]} for row in rows)
            last, failures = rows[-1]["_"], 0

    def keyed(self) -> Iterator[dict[str, Any]]:
        """A table without row numbers can only be read from its two ends."""
        for order in ("", "ORDER BY 1 DESC"):
            try:
                yield from map(dict, self._select(f"SELECT * FROM {{table}} {order}"))
                return
            except _UNREADABLE:
                self.met_damage = True
