"""The SQLite file: opening it, migrating it and querying it."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.values import dumps

MIGRATIONS = Path(__file__).parents[1] / "migrations"

type Row = sqlite3.Row
type Parameters = Sequence[Any] | dict[str, Any]

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Matches a list that is passed as one JSON parameter, however long it is."""

canonical = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode
"""One text for equal values: the order of keys does not count, but 1, 1.0 and true differ."""

# A commit touches a dozen pages, so small ones spare an SD card.
PAGE_SIZE = 1024

AUTO_VACUUM = "auto_vacuum = INCREMENTAL"
_NEW_FILE_PRAGMAS = f"page_size = {PAGE_SIZE}", AUTO_VACUUM
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "wal_autocheckpoint = 4000",
    "journal_size_limit = 16777216",
    "temp_store = MEMORY",
)


def among(values: Sequence[int] | Sequence[str]) -> tuple[str, int | str]:
    """As `IN_LIST` with its parameter, for a busy path: one value needs no temporary table."""
    return ("= ?", values[0]) if len(values) == 1 else (IN_LIST, dumps(values))


class Database:
    """One connection, used by the writer thread alone."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            with closing(read_only(path)) as connection:
                if self.is_from_the_future(connection):
                    raise Unavailable(
                        f"{path.name} was written by a newer wcdcOS (format "
                        f"{_version(connection)}; this one reads up to {len(_migrations())}). "
                        "It was left untouched. Update wcdcOS.",
                        code="database_too_new",
                    )
        self.path = path
        self._connect()
        try:
            # All or none, so that after a failure the version before can still open the file.
            if due := [it.read_text() for it in _migrations()[_version(self.connection) :]]:
                done = f"PRAGMA user_version = {len(_migrations())}"
                self.connection.executescript("\n;".join(["BEGIN", *due, done, "COMMIT"]))
        except BaseException:
            self.connection.close()
            raise

    @staticmethod
    def is_from_the_future(connection: sqlite3.Connection) -> bool:
        return _version(connection) > len(_migrations())

    def _connect(self) -> None:
        is_new = not self.path.exists() or not self.path.stat().st_size
        self.connection = sqlite3.connect(self.path, autocommit=True, cached_statements=512)
        self.connection.row_factory = sqlite3.Row
        self.run = self.connection.execute
        add_functions(self.connection)
        # Otherwise SQLite plans a query on a partial index anew for each set of parameters.
        self.connection.setconfig(sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, True)
        try:
            for pragma in (*_NEW_FILE_PRAGMAS, *_PRAGMAS) if is_new else _PRAGMAS:
                self.run(f"PRAGMA {pragma}")
        except BaseException:
            self.connection.close()
            raise

    def reopen(self) -> None:
        self.close()
        self._connect()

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

    def size(self) -> int:
        return PAGE_SIZE * int(self.value("PRAGMA page_count"))

    def free_bytes(self) -> int:
        """The part of `size` that holds nothing."""
        return PAGE_SIZE * int(self.value("PRAGMA freelist_count"))

    def commit(self) -> None:
        self.run("COMMIT")

    def roll_back(self) -> None:
        # SQLite has already rolled back after some errors, such as a full disk.
        if self.connection.in_transaction:
            self.run("ROLLBACK")

    def close(self) -> None:
        self.connection.close()


def read_only(path: Path, autocommit: bool = True) -> sqlite3.Connection:
    """Unlike a writable connection, this one changes nothing when it closes."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, autocommit=autocommit)


def add_functions(connection: sqlite3.Connection) -> None:
    connection.create_function(
        "canonical", 1, lambda text: canonical(json.loads(text)), deterministic=True
    )


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _migrations() -> list[Path]:
    return sorted(MIGRATIONS.glob("*.sql"))


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
