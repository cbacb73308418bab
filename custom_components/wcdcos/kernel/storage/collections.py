"""Collections: their settings, and the indexes that follow from those."""

import hashlib
import json
from dataclasses import dataclass

from ...user.wcdcos.values import Json, dumps
from ..core.database import IN_LIST
from . import words
from .query import field_sql
from .state import StorageState


@dataclass(frozen=True, slots=True)
class Collection:
    id: int
    scope: str
    name: str
    settings: dict[str, Json]

    @property
    def channel(self) -> str:
        return changes_channel(self.scope, self.name)


def changes_channel(scope: str, name: str) -> str:
    return f"documents:{scope}/{name}"


def find(system: StorageState, scope: str, name: str) -> Collection | None:
    known: dict[tuple[str, str], Collection] = system.memo.setdefault("collections", {})
    if (scope, name) not in known:
        row = system.db.row("SELECT * FROM collections WHERE scope = ? AND name = ?", (scope, name))
        if row is None:
            return None
        if len(known) > 1000:
            known.clear()
        known[scope, name] = Collection(row["id"], scope, name, json.loads(row["settings"]))
    return known[scope, name]


def ensure(system: StorageState, scope: str, name: str) -> Collection:
    if collection := find(system, scope, name):
        return collection
    system.db.run("INSERT INTO collections (scope, name) VALUES (?, ?)", (scope, name))
    return ensure(system, scope, name)


def declare(system: StorageState, scope: str, declared: dict[str, dict[str, Json]]) -> None:
    """Bring a scope's collections into line with its app.yaml."""
    existing = system.db.column("SELECT name FROM collections WHERE scope = ?", (scope,))
    for name in {*existing, *declared}:
        old, settings = ensure(system, scope, name), declared.get(name, {})
        if old.settings.get("search") == [words.EVERY_FIELD] and not settings.get("search"):
            # It has been searched, and an edit to its app should not cost it its index.
            settings = settings | {"search": [words.EVERY_FIELD]}
        configure(system, old, settings)


def configure(system: StorageState, old: Collection, settings: dict[str, Json]) -> Collection:
    if settings == old.settings:
        return old
    db, new = system.db, Collection(old.id, old.scope, old.name, settings)
    db.run("UPDATE collections SET settings = ? WHERE id = ?", (dumps(settings), old.id))
    system.memo.pop("collections", None)
    if not settings.get("bloom"):
        system.filters.pop(old.id, None)
    before, after = _indexes(old), _indexes(new)
    for name in before.keys() - after.keys():
        db.run(f"DROP INDEX IF EXISTS {name}")
    for name in after.keys() - before.keys():
        db.run(
            f"CREATE INDEX {name} ON documents (collection, {after[name]})"
            f" WHERE collection = {old.id}"
        )
    if after.keys() - before.keys():
        _describe_to_planner(system, list(after.keys() - before.keys()))
    if settings.get("search") != old.settings.get("search"):
        words.start_anew(system, new)
    return new


def _describe_to_planner(system: StorageState, indexes: list[str]) -> None:
    """Told nothing, SQLite takes a collection for ten documents and reads it whole."""
    system.db.run_each(
        "INSERT INTO sqlite_stat1 VALUES ('documents', ?, '100000 100000 10')", zip(indexes)
    )
    system.db.run("ANALYZE sqlite_schema")


def _indexes(collection: Collection) -> dict[str, str]:
    decimals = collection.settings.get("decimals", ())
    expressions = [field_sql(field, decimals) for field in collection.settings.get("indexes", ())]
    return {
        f"documents_{collection.id}_{hashlib.sha256(sql.encode()).hexdigest()[:12]}": sql
        for sql in expressions
    }


def drop_scopes(system: StorageState, scopes: list[str]) -> None:
    db = system.db
    ids = db.column(f"DELETE FROM collections WHERE scope {IN_LIST} RETURNING id", (dumps(scopes),))
    if ids:
        numbers = db.column(
            f"DELETE FROM documents WHERE collection {IN_LIST} RETURNING number", (dumps(ids),)
        )
        db.run(f"DELETE FROM document_words WHERE rowid {IN_LIST}", (dumps(numbers),))
        system.memo.pop("collections", None)
