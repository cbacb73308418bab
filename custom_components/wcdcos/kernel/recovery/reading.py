"""Reads the tables of a damaged database, as far as SQLite can."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ..core.database import MIGRATIONS, PAGE_SIZE, read_only

JSON_COLUMNS = {
    "apps": ("manifest", "functions"),
    "audit": ("detail",),
    "cache": ("value",),
    "collections": ("settings",),
    "documents": ("data",),
    "jobs": ("arguments", "result", "error", "progress", "cursors"),
    "messages": ("body",),
    "records": ("wait", "answer"),
    "schedules": ("definition", "place"),
}
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)


def prepare(damaged: Path, tables: Collection[str]) -> list[str]:
    """Make a working copy as readable as can be. Give those of `tables` that its format lacks."""
    first_format = damaged.with_name("first-format.db")
    with closing(sqlite3.connect(first_format, autocommit=True)) as first:
        first.execute(f"PRAGMA page_size = {PAGE_SIZE}")
        first.execute("PRAGMA synchronous = OFF")
        first.executescript(min(MIGRATIONS.glob("*.sql")).read_text())
        objects = first.execute("SELECT name, rootpage FROM sqlite_schema").fetchall()
    present = [table for table in tables if _has_table(damaged, table)]
    lacking = [table for table in tables if table not in present]
    if any(name in lacking for name, _ in objects):
        _lend_schema(first_format.read_bytes(), {root for _, root in objects}, damaged)
        lacking = []
    # Loose pages are looked for in the file itself, so move its log into it.
    with suppress(*_UNREADABLE), closing(sqlite3.connect(damaged, autocommit=True)) as old:
        old.execute("PRAGMA writable_schema = ON")
        old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return lacking


def _has_table(damaged: Path, table: str) -> bool:
    with suppress(*_UNREADABLE), closing(read_only(damaged)) as old:
        old.execute("PRAGMA writable_schema = ON")
        old.execute(f"SELECT * FROM {table} LIMIT 0")
        return True
    return False


def _lend_schema(first_format: bytes, roots: set[int], damaged: Path) -> None:
    """Every database of ours began as the first format, whose pages say where its tables are."""
    with damaged.open("r+b") as file:
        free_list = file.read(40)[32:]
        for start in range(0, len(first_format), PAGE_SIZE):
            if start // PAGE_SIZE + 1 not in roots:
                file.seek(start)
                file.write(first_format[start : start + PAGE_SIZE])
        # A page count of zero makes SQLite go by the size of the file.
        file.seek(28)
        file.write(bytes(4) + free_list)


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
