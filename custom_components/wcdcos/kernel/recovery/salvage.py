"""Sets a damaged database aside, and fills a new one with every row that can still be read."""

import json
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ...user.wcdcos.values import dumps
from ..core import disk
from ..core.database import Database, read_only
from ..storage import hosted
from . import loose_pages, reading

FOLDER = "damaged"
# The new database works these out for itself.
_DERIVED = ("job_counts", "usage", "apps", "awaits", "cache")


def salvage(path: Path, now: float, commits_lost: bool) -> None:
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
            _fill(new, draft.with_name(path.name), f"{FOLDER}/{folder.name}", commits_lost)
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


def _fill(new: Database, damaged: Path, kept_in: str, commits_lost: bool) -> None:
    listed = new.rows(
        "SELECT name, wr FROM pragma_table_list"
        " WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'"
    )
    tables = {name: without_rowid for name, without_rowid in listed if name not in _DERIVED}
    for later in reading.prepare(damaged, tables):
        del tables[later]
    incomplete = []
    new.run("BEGIN")
    with closing(read_only(damaged)) as old:
        for table, without_rowid in tables.items():
            reader = reading.TableReader(old, table)
            took_all = _copy(new, table, reader.keyed() if without_rowid else reader.numbered())
            if reader.met_damage or not took_all or commits_lost:
                incomplete.append(table)
            if reader.met_damage and table in loose_pages.TABLES:
                _copy(new, table, loose_pages.rows(damaged, table))
        _copy(new, "collections", reading.names_of_collections(old))
    saved = {table: new.value(f"SELECT count(*) FROM {table}") for table in tables}
    _reconcile(new)
    incident = {"kind": "salvaged", "kept_in": kept_in, "saved": saved, "incomplete": incomplete}
    new.run(
        "INSERT OR REPLACE INTO meta VALUES ('incident', ?), ('to_hold', ?)",
        (dumps(incident), "set back" if commits_lost else "salvaged"),
    )
    new.commit()


def _copy(new: Database, table: str, rows: Iterable[dict[str, Any]]) -> bool:
    """Store the rows that make sense, and tell whether all did."""
    took_all = True
    known = new.column("SELECT name FROM pragma_table_info(?)", (table,))
    for found in rows:
        row = {name: found[name] for name in known if name in found}
        columns = ", ".join(f'"{name}"' for name in row)
        try:
            for column in reading.JSON_COLUMNS.get(table, ()):
                json.loads("null" if row.get(column) is None else row[column])
            sql = f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})"
            new.run(sql, list(row.values()))
        except ValueError, TypeError, sqlite3.IntegrityError:
            took_all = False
    return took_all


def _reconcile(new: Database) -> None:
    """Make the rows that were saved agree with each other."""
    for statement in (
        # Indexes and search are built again when the apps load. Defaults are part of the data.
        "UPDATE collections SET settings = iif(settings -> 'defaults' IS NULL, '{}',"
        " json_object('defaults', settings -> 'defaults'))",
        # Nobody knows whose these are, so they go where only administrators can read them.
        "INSERT OR IGNORE INTO collections (id, scope, name)"
        " SELECT DISTINCT collection, 'app:salvaged', 'salvaged_' || collection FROM documents",
        "INSERT INTO usage SELECT * FROM measured_usage",
        # A channel that counted lost messages would drop new ones to make room for them.
        "UPDATE channels SET messages = 0, size = 0",
        "INSERT INTO channels SELECT channel, plain, count(*), sum(length(CAST(body AS BLOB))), 0,"
        " max(at) FROM messages GROUP BY channel"
        " ON CONFLICT DO UPDATE SET messages = excluded.messages, size = excluded.size",
        "DELETE FROM records WHERE job NOT IN (SELECT id FROM jobs)",
        "DELETE FROM checkpoints WHERE job NOT IN (SELECT id FROM jobs)",
        "DELETE FROM checkpoint_parts WHERE job NOT IN (SELECT job FROM checkpoints)",
        "DELETE FROM put_away WHERE (job, state) NOT IN (SELECT id, state FROM jobs)",
        # So that the host hears of a job whose checkpoint is lost, and ends it.
        "INSERT OR IGNORE INTO checkpoints (job, token) SELECT id, id FROM jobs"
        f" WHERE app || '.' || function = '{hosted.NAME}' AND state != 'succeeded'",
        "DELETE FROM answers WHERE job NOT IN (SELECT job FROM records)",
        "DELETE FROM links WHERE job NOT IN (SELECT id FROM jobs)"
        " OR target NOT IN (SELECT id FROM jobs UNION SELECT 0)",
        # A job asks again for what it was awaiting, and so learns if that is lost.
        "UPDATE records SET wait = NULL, topic = NULL, due_at = NULL WHERE topic = 'jobs'",
        "INSERT OR REPLACE INTO meta SELECT 'boot', max(boot) FROM ("
        " SELECT value AS boot FROM meta WHERE name = 'boot' UNION SELECT 0"
        " UNION SELECT max(version) >> 34 FROM documents UNION SELECT max(place) >> 34 FROM jobs"
        " UNION SELECT max(turn) >> 34 FROM records UNION SELECT max(id) >> 34 FROM messages)",
        # The newest jobs may be among the lost, and their ids must not come round again.
        "INSERT OR REPLACE INTO meta SELECT 'last_job', max(job) + 1000000 FROM ("
        " SELECT value AS job FROM meta WHERE name = 'last_job' UNION SELECT 0"
        " UNION SELECT max(id) FROM jobs)",
    ):
        new.run(statement)
