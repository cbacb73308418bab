"""Opens the database, after salvaging it if it is damaged."""

import sqlite3
from contextlib import closing
from pathlib import Path

from ..database import Database, is_damage, read_only
from . import salvage

# Checking a larger file would slow every start. Its damage shows when a query meets it.
_CHECKED_BYTES = 32 * 1024 * 1024


def suspicion(path: Path) -> Path:
    """Left by a kernel that met damage, for the next one to act on."""
    return path.with_name("damage-seen")


def open_database(path: Path, has_run_before: bool, now: float) -> Database:
    if path.exists() and _is_damaged(path, has_run_before):
        salvage.salvage(path, now)
    suspicion(path).unlink(missing_ok=True)
    return Database(path)


def _is_damaged(path: Path, has_run_before: bool) -> bool:
    size = path.stat().st_size
    if size == 0:
        # SQLite would take an emptied file for a new one, and say nothing.
        return has_run_before
    try:
        with closing(read_only(path)) as connection:
            if Database.is_from_the_future(connection):
                return False
            connection.execute("SELECT * FROM sqlite_schema").fetchall()
            if suspicion(path).exists():
                return True
            checked = size <= _CHECKED_BYTES
            return checked and connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok"
    except UnicodeDecodeError:
        return True
    except sqlite3.DatabaseError as error:
        # A damaged schema or header can also pass for a mistake in our own SQL.
        if is_damage(error) or error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
            return True
        raise
