"""Looks for damage: in a small file at each start, in a large one some time afterwards."""

import sqlite3
from collections.abc import Awaitable
from functools import partial

from ...user.wcdcos.errors import Unavailable
from ..core import disk, scans
from ..core.offload import Done
from .reading import JSON_COLUMNS
from .state import RecoveryState

# Checking a larger file at once would slow every start.
_SMALL_BYTES = 32 * 1024 * 1024
_LATER_SECONDS = 600
# These are read before there is a kernel that could report their damage.
_READ_AT_START = ("meta", "apps")


def is_fit_to_start(connection: sqlite3.Connection) -> bool:
    connection.execute("SELECT max(id) FROM jobs").fetchall()
    return _is_sound(connection, whole=not _is_large(connection))


def check_later(system: RecoveryState) -> float | None:
    """Check a large file once after each start, and say when that is due."""
    if system.backup:
        return None
    if system.check_at is None:
        is_large = _is_large(system.db.connection)
        system.check_at = system.now + _LATER_SECONDS if is_large else 0
    if 0 < system.check_at <= system.now:
        system.check_at = 0
        check = partial(scans.on_snapshot, system, _is_sound)

        def then(done: Done) -> Awaitable[None]:
            return system.run(partial(_act_on, done=done))

        system.on_loop.append(partial(system.offloader.start, "check", check, then))
    return system.check_at or None


def _act_on(system: RecoveryState, done: Done) -> None:
    """Damage fails the transaction, as it does when a query meets it."""
    if not isinstance(done.exception(), Unavailable) and not done.result():
        raise disk.failure(sqlite3.SQLITE_CORRUPT, "it failed its check")


def _is_large(connection: sqlite3.Connection) -> bool:
    sql = "SELECT page_count * page_size > ? FROM pragma_page_count, pragma_page_size"
    return bool(connection.execute(sql, (_SMALL_BYTES,)).fetchall()[0][0])


def _is_sound(connection: sqlite3.Connection, whole: bool = True) -> bool:
    for part in ("1",) if whole else _READ_AT_START:
        if connection.execute(f"PRAGMA quick_check({part})").fetchone()[0] != "ok":
            return False
    # SQLite checks how pages hang together, and not what they hold.
    # The file may be of an earlier format.
    for table in JSON_COLUMNS.keys() & (it[1] for it in connection.execute("PRAGMA table_list")):
        torn = " OR ".join(f"NOT json_valid(coalesce({it}, 0))" for it in JSON_COLUMNS[table])
        sql = f"SELECT 1 FROM {table} WHERE {torn} LIMIT 1"
        if (whole or table in _READ_AT_START) and connection.execute(sql).fetchall():
            return False
    return True
