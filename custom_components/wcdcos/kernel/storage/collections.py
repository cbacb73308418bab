"""Collections: their settings, and the indexes that follow from those."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

from ...user.wcdcos.values import Json, dumps
from ..core.database import IN_LIST, canonical
from . import quota, words
from .packing import Defaults, Packer, source_of
from .query import as_stored, field_sql, written_out_sql
from .state import StorageState


@dataclass(frozen=True)
class Collection:
    id: int
    scope: str
    name: str
    settings: dict[str, Json]

    @property
    def defaults(self) -> Defaults:
        defaults: Defaults = self.settings.get("defaults", {})
        return defaults

    @cached_property
    def packer(self) -> Packer:
        return Packer(self.defaults)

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
    if canonical(settings) == canonical(old.settings):
        return old
    db, new = system.db, Collection(old.id, old.scope, old.name, settings)
    db.run("UPDATE collections SET settings = ? WHERE id = ?", (dumps(settings), old.id))
    system.memo.pop("collections", None)
    if not settings.get("bloom"):
        system.filters.pop(old.id, None)
    before, after = _indexes(old), _indexes(new)
    for name in before.keys() - after.keys():
        db.run(f"DROP INDEX IF EXISTS {name}")
    _write_out_defaults(system, old, new.defaults)
    for name in after.keys() - before.keys():
        db.run(f"CREATE INDEX {name} ON documents {after[name]}")
    if after.keys() - before.keys():
        _describe_to_planner(system, list(after.keys() - before.keys()))
    if any(settings.get(it) != old.settings.get(it) for it in ("search", "defaults")):
        words.start_anew(system, new)
    return new


def _write_out_defaults(system: StorageState, old: Collection, kept: Defaults) -> None:
    """A default that is changed or dropped must not change the documents that have it."""
    fields = [
        name
        for name, it in old.defaults.items()
        if name not in kept or dumps(kept[name]) != dumps(it)
    ]
    if not fields:
        return
    size = "SELECT total(length(CAST(data AS BLOB))) FROM documents WHERE collection = ?"
    before = system.db.value(size, (old.id,))
    for field in fields:
        data = written_out_sql(field, old.settings)
        system.db.run(f"UPDATE documents SET data = {data} WHERE collection = ?", (old.id,))
    system.memo.pop("hot documents", None)
    quota.add(system, old.scope, int(system.db.value(size, (old.id,)) - before))


def _describe_to_planner(system: StorageState, indexes: list[str]) -> None:
    """Told nothing, SQLite takes a collection for ten documents and reads it whole."""
    system.db.run_each(
        "INSERT INTO sqlite_stat1 VALUES ('documents', ?, '100000 100000 10')", zip(indexes)
    )
    system.db.run("ANALYZE sqlite_schema")


def _indexes(collection: Collection) -> dict[str, str]:
    indexes = {}
    for field in collection.settings.get("indexes", ()):
        settings, defaults = collection.settings, collection.defaults
        # Most documents have the default, and those are found as fast by reading them all.
        is_sparse = field in defaults and not source_of(defaults[field])
        value = field_sql(field, as_stored(settings) if is_sparse else settings)
        sparse = f" AND {value} IS NOT NULL" if is_sparse else ""
        digest = hashlib.sha256(f"{value}{sparse}".encode()).hexdigest()[:12]
        definition = f"(collection, {value}) WHERE collection = {collection.id}{sparse}"
        indexes[f"documents_{collection.id}_{digest}"] = definition
    return indexes


def drop_scopes(system: StorageState, scopes: list[str]) -> None:
    db = system.db
    ids = db.column(f"DELETE FROM collections WHERE scope {IN_LIST} RETURNING id", (dumps(scopes),))
    if ids:
        numbers = db.column(
            f"DELETE FROM documents WHERE collection {IN_LIST} RETURNING number", (dumps(ids),)
        )
        db.run(f"DELETE FROM document_words WHERE rowid {IN_LIST}", (dumps(numbers),))
        system.memo.pop("indexed_to", None)
        system.memo.pop("collections", None)
