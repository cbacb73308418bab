"""Opens the database, after salvaging it if it is damaged."""

import logging
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from ..core import disk
from ..core.database import AUTO_VACUUM, Database, is_damage, read_only
from . import backups, checking, lost_commits, salvage

_LOGGER = logging.getLogger(__name__)

# A format beyond these comes from no newer wcdcOS, but from a damaged header.
_FORMATS = range(2**20)
# A larger file is copied only once much of it is free, as the start has to wait.
_QUICK_COPY_BYTES = 300 * 1024 * 1024


def suspicion(path: Path) -> Path:
    """Left by a kernel that met damage, for the next one to act on."""
    return path.with_name("damage-seen")


def open_database(path: Path, has_run_before: bool, now: float) -> Database:
    # A file, as the evidence is gone after one look, and a salvage may have to be tried again.
    commits_lost = path.with_name("commits-lost")
    if path.exists():
        index = lost_commits.index_of(path)
        damaged = _is_damaged(path, has_run_before)
        shorter = lost_commits.between(index, lost_commits.index_of(path))
        # A backup empties the log, and may copy it before its index, so the two need not agree.
        if shorter and not backups.is_marked(path.parent):
            commits_lost.touch()
        if damaged or commits_lost.exists():
            salvage.salvage(path, now, commits_lost.exists())
    for note in (suspicion(path), commits_lost):
        note.unlink(missing_ok=True)
    try:
        return _able_to_shrink(Database(path))
    except sqlite3.DatabaseError as error:
        # A migration reads more of a large file than the check did.
        if not is_damage(error):
            raise
    salvage.salvage(path, now, commits_lost=False)
    return Database(path)


def _able_to_shrink(db: Database) -> Database:
    """A file of the first format can give back no pages until it has been copied once."""
    free, path = db.free_bytes(), db.path
    used = db.size() - free
    if db.value("PRAGMA auto_vacuum") or (used > _QUICK_COPY_BYTES and free < used / 4):
        return db
    draft = path.with_name(f".{path.name}.new")
    try:
        with closing(db):
            draft.unlink(missing_ok=True)
            if shutil.disk_usage(path).free > used * 1.5:
                db.run(f"PRAGMA {AUTO_VACUUM}")
                db.run("VACUUM INTO ?", (str(draft),))
        # Closing has emptied the log, unless somebody else has the file open.
        if draft.exists() and not path.with_name(f"{path.name}-wal").exists():
            shutil.copymode(path, draft)
            disk.sync(draft)
            draft.replace(path)
            disk.sync(path.parent)
    except (OSError, sqlite3.OperationalError) as error:
        _LOGGER.warning("Could not compact the database; the next start tries again: %s", error)
    finally:
        draft.unlink(missing_ok=True)
    return Database(path)


def _is_damaged(path: Path, has_run_before: bool) -> bool:
    if path.stat().st_size == 0:
        # SQLite would take an emptied file for a new one, and say nothing.
        return has_run_before
    try:
        with closing(read_only(path)) as connection:
            [(format,)] = connection.execute("PRAGMA user_version")
            if format not in _FORMATS:
                return True
            if Database.is_from_the_future(connection):
                return False
            has_tables = bool(connection.execute("SELECT * FROM sqlite_schema").fetchall())
            if format == 0:
                return has_tables
            return suspicion(path).exists() or not checking.is_fit_to_start(connection)
    except UnicodeDecodeError:
        return True
    except sqlite3.DatabaseError as error:
        # A damaged schema or header can also pass for a mistake in our own SQL.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
        if is_damage(error) or code == sqlite3.SQLITE_ERROR:
            return True
        raise
