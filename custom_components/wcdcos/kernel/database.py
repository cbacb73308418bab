"""The SQLite file: opening it, migrating it and querying it."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ..user.wcdcos.abi import Unavailable

MIGRATIONS = Path(__file__).parent / "migrations"

type Row = sqlite3.Row
type Parameters = Sequence[Any] | dict[str, Any]

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Matches a list that is passed as one JSON parameter, however long it is."""


class Database:
    """One connection, used by the writer thread alone."""

    def __init__(self, path: Path) -> None:
        migrations = sorted(MIGRATIONS.glob("*.sql"))
        path.parent.mkdir(parents=True, exist_ok=True)
        version = _version_of(path)
        if version > len(migrations):
            raise Unavailable(
                f"{path.name} was written by a newer wcdcOS (format {version}; this one reads up "
                f"to {len(migrations)}). It was left untouched. Update wcdcOS.",
                code="database_too_new",
            )
        self.path = path
        self.connection = sqlite3.connect(path, autocommit=True, cached_statements=512)
        self.run = self.connection.execute
        try:
            self.connection.row_factory = sqlite3.Row
            # Otherwise SQLite plans a query on a partial index anew for each set of parameters.
            self.connection.setconfig(sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, True)
            # A commit touches a dozen pages, so small ones spare an SD card.
            self.run("PRAGMA page_size = 1024")
            self.run("PRAGMA wal_autocheckpoint = 4000")
            self.run("PRAGMA journal_mode = WAL")
            self.run("PRAGMA synchronous = FULL")
            self.run("PRAGMA temp_store = MEMORY")
            self.run("PRAGMA cache_size = -8000")
            self.run("PRAGMA journal_size_limit = 16777216")
            for number, script in enumerate(migrations[version:], version + 1):
                self.connection.executescript(
                    f"BEGIN; {script.read_text()}; PRAGMA user_version = {number}; COMMIT"
                )
        except BaseException:
            self.connection.close()
            raise

    def run_each(self, sql: str, rows: Iterable[Parameters]) -> None:
        self.connection.executemany(sql, rows)

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        return self.run(sql, parameters).fetchall()

    def row(self, sql: str, parameters: Parameters = ()) -> Row | None:
        found = self.rows(sql, parameters)
        return found[0] if found else None

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.run(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(sql, parameters)
        return found[0][0] if found else None

    def commit(self) -> None:
        self.run("COMMIT")

    def roll_back(self) -> None:
        # SQLite has already rolled back after some errors, such as a full disk.
        if self.connection.in_transaction:
            self.run("ROLLBACK")

    def close(self) -> None:
        self.connection.close()


def _version_of(path: Path) -> int:
    # Read-only, because closing a writable connection would checkpoint a file that is not ours.
    if not path.exists():
        return 0
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as connection:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])
