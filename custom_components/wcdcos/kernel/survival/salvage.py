"""Sets a damaged database aside, and fills a new one with every row that can still be read."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ...user.wcdcos.abi import dumps
from ..database import Database, read_only
from ..storage import disk

FOLDER = "damaged"
# The new database works these out for itself.
_DERIVED = ("job_counts", "apps", "awaits", "cache")
_JSON = {
    "documents": ("data",),
    "jobs": ("arguments", "result", "error", "progress", "cursors"),
    "records": ("wait", "answer"),
    "messages": ("body",),
    "audit": ("detail",),
    "schedules": ("definition", "place"),
}
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError)


def salvage(path: Path, now: float) -> None:
    """A crash at any point leaves the damaged file in place, to be salvaged again."""
    folder = path.parent / FOLDER / f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d_%H-%M-%S}"
    while folder.exists():
        folder = folder.with_name(f"{folder.name}+")
    draft = folder / "work" / "new.db"
    draft.parent.mkdir(parents=True)
    try:
        for file in _with_log(path):
            disk.sync(Path(shutil.copy(file, folder)))
            shutil.copy(file, draft.parent)
        with closing(Database(draft)) as new:
            _fill(new, draft.with_name(path.name), f"{FOLDER}/{folder.name}")
        disk.sync(folder)
        disk.sync(folder.parent)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    for suffix in ("-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
    draft.replace(path)
    disk.sync(path.parent)
    shutil.rmtree(draft.parent)


def _with_log(path: Path) -> list[Path]:
    return [file for file in (path, path.with_name(f"{path.name}-wal")) if file.exists()]


def _fill(new: Database, damaged: Path, kept_in: str) -> None:
    tables = new.rows(
        "SELECT name, wr FROM pragma_table_list"
        " WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'"
    )
    if not _has_schema(damaged):
        _lend_schema(new, damaged)
    saved: dict[str, int] = {}
    incomplete = []
    new.run("BEGIN")
    with closing(read_only(damaged)) as old:
        for table, without_rowid in tables:
            if table not in _DERIVED:
                reader = _TableReader(old, table)
                saved[table] = _copy(
                    new, table, reader.keyed() if without_rowid else reader.numbered()
                )
                incomplete += [table] if reader.met_damage else []
    _mend(new)
    incident = {"kind": "salvaged", "kept_in": kept_in, "saved": saved, "incomplete": incomplete}
    new.run("INSERT OR REPLACE INTO meta VALUES ('incident', ?)", (dumps(incident),))
    new.commit()


def _has_schema(damaged: Path) -> bool:
    with suppress(*_UNREADABLE), closing(read_only(damaged)) as old:
        old.execute("PRAGMA writable_schema = ON")
        return bool(old.execute("SELECT name FROM sqlite_schema").fetchall())
    return False


def _lend_schema(new: Database, damaged: Path) -> None:
    """Every database of ours begins alike, so a new one's first pages say where the tables are."""
    new.run("PRAGMA wal_checkpoint(TRUNCATE)")
    size = new.value("PRAGMA page_size")
    roots = set(new.column("SELECT rootpage FROM sqlite_schema"))
    pristine = new.path.read_bytes()
    with damaged.open("r+b") as file:
        for start in range(0, len(pristine), size):
            if start // size + 1 not in roots:
                file.seek(start)
                file.write(pristine[start : start + size])
        # A page count of zero makes SQLite go by the size of the file.
        file.seek(28)
        file.write(bytes(4))


class _TableReader:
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


def _copy(new: Database, table: str, rows: Iterator[dict[str, Any]]) -> int:
    count = 0
    for row in rows:
        columns = ", ".join(f'"{name}"' for name in row)
        with suppress(ValueError, TypeError, sqlite3.IntegrityError):
            for column in _JSON.get(table, ()):
                json.loads(row[column] or "null")
            sql = f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})"
            new.run(sql, list(row.values()))
            count += 1
    return count


def _mend(new: Database) -> None:
    """Make the rows that are left agree with each other."""
    for statement in (
        # Indexes and search are built again when the apps load.
        "UPDATE collections SET settings = '{}'",
        "INSERT OR IGNORE INTO collections (id, scope, name)"
        " SELECT DISTINCT collection, 'app:home', 'salvaged_' || collection FROM documents",
        "DELETE FROM records WHERE job NOT IN (SELECT id FROM jobs)",
        "DELETE FROM links WHERE job NOT IN (SELECT id FROM jobs)"
        " OR target NOT IN (SELECT id FROM jobs UNION SELECT 0)",
        # A job asks again for what it was awaiting, and so learns if that is lost.
        "UPDATE records SET wait = NULL, topic = NULL, due_at = NULL"
        " WHERE syscall = 'jobs.wait' AND wait IS NOT NULL",
        "INSERT OR REPLACE INTO meta SELECT 'boot', max(boot) FROM ("
        " SELECT value AS boot FROM meta WHERE name = 'boot' UNION SELECT 0"
        " UNION SELECT max(version) >> 34 FROM documents UNION SELECT max(place) >> 34 FROM jobs"
        " UNION SELECT max(turn) >> 34 FROM records UNION SELECT max(id) >> 34 FROM messages)",
        # The newest jobs may be among the lost, and their ids must not come round again.
        "INSERT OR REPLACE INTO meta SELECT 'last_job', max(job) + 1000000 FROM ("
        " SELECT value AS job FROM meta WHERE name = 'last_job' UNION SELECT 0"
        " UNION SELECT max(id) FROM jobs)",
        "INSERT OR REPLACE INTO meta VALUES ('to_hold', 'salvaged')",
    ):
        new.run(statement)
