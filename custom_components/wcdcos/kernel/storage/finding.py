"""Reads documents."""

import json
from contextlib import closing
from sqlite3 import Connection
from typing import Annotated, Any

from ...user.wcdcos.values import MIB, Json, dumps
from ..core import offload, scans
from ..core.request import Name, PageSize
from . import bloom, hot, packing, words
from . import collections as catalog
from .query import Ordering, Settings, Sql, in_list, where_sql
from .state import Request, StorageState

type DocumentId = Annotated[str, {"minLength": 1, "maxLength": 1024}]
type Search = Annotated[str, {"maxLength": 1000}]

_PAGE_BYTES = 2 * MIB


def get(request: Request, scope: str, collection: Name, id: DocumentId) -> Json:
    found = catalog.find(request.system, scope, collection)
    text, version = hot.read(request.system, found.id, id) if found else (None, 0)
    document = found.packer.unpack(id, text) if found and text else None
    return {"document": document, "version": version}


def find(
    request: Request,
    scope: str,
    collection: Name,
    where: dict[str, Any] | None = None,
    search: Search | None = None,
    order_by: str | list[str] | None = None,
    limit: PageSize = 100,
    cursor: str | None = None,
    with_total: bool = False,
) -> Json:
    """A page of documents. Large ones make it shorter than `limit`."""
    (condition, values), settings = selection(request.system, scope, collection, where, search)
    ordering, defaults = Ordering(order_by, settings), settings.get("defaults", {})
    packer = packing.Packer(defaults)
    after, after_values = ordering.after(cursor)
    sql = (
        f"SELECT id, data, version, {ordering.columns} FROM documents"
        f" WHERE {condition} AND {after} ORDER BY {ordering.sql} LIMIT ?"
    )

    def read_page(connection: Connection) -> Json:
        page: dict[str, Json] = {"documents": [], "versions": [], "cursor": None}
        size, last, unstored = 0, list[Json](), len(dumps(defaults))
        with closing(connection.execute(sql, [*values, *after_values, limit + 1])) as rows:
            for id, data, version, *keys in rows:
                if len(page["versions"]) == limit or size > _PAGE_BYTES:
                    page["cursor"] = ordering.cursor(last)
                    break
                page["documents"].append(packer.unpack(id, data))
                page["versions"].append(version)
                size, last = size + len(data) + len(id) + unstored, keys
        return page | {"total": _count(connection, condition, values)} if with_total else page

    return scans.run(request, read_page)


def count(
    request: Request,
    scope: str,
    collection: Name,
    where: dict[str, Any] | None = None,
    search: Search | None = None,
) -> Json:
    (condition, values), _ = selection(request.system, scope, collection, where, search)
    return scans.run(request, lambda connection: _count(connection, condition, values))


def _count(connection: Connection, condition: str, values: list[Json]) -> Json:
    sql = f"SELECT count(*) FROM documents WHERE {condition}"
    return connection.execute(sql, values).fetchall()[0][0]


def missing(request: Request, scope: str, collection: Name, ids: list[DocumentId]) -> list[str]:
    found = catalog.find(request.system, scope, collection)
    return absent(request.system, found, ids) if found else list(dict.fromkeys(ids))


def absent(system: StorageState, collection: catalog.Collection, ids: list[str]) -> list[str]:
    """Those of `ids` that no document has, each once, in their order."""
    ids = list(dict.fromkeys(ids))
    if not (maybe := bloom.candidates(system, collection, ids)):
        return ids
    among, listed = in_list(maybe)
    sql = f"SELECT id FROM documents WHERE collection = ? AND id {among}"
    present = set(system.db.column(sql, (collection.id, listed)))
    return [id for id in ids if id not in present]


def collections(request: Request, scope: str) -> Json:
    sql = (
        "SELECT name, settings, (SELECT count(*) FROM documents WHERE collection = collections.id)"
        " FROM collections WHERE scope = ? ORDER BY name"
    )
    found = scans.run(request, lambda connection: connection.execute(sql, (scope,)).fetchall())
    listed = [{"name": name, "documents": n, **json.loads(settings)} for name, settings, n in found]
    return {"collections": listed}


def selection(
    system: StorageState, scope: str, name: str, where: dict[str, Json] | None, search: str | None
) -> tuple[Sql, Settings]:
    collection = catalog.find(system, scope, name)
    settings = collection.settings if collection else {}
    condition, values = where_sql(where, settings)
    if collection is None:
        return ("0", []), settings
    # The id is written out, because only then can SQLite use the collection's own indexes.
    condition = f"collection = {collection.id} AND {condition}"
    if search and search.strip():
        if not collection.settings.get("search"):
            # A collection that declares no fields is indexed whole from its first search on.
            searched = settings | {"search": [words.EVERY_FIELD]}
            with system.atomic():
                collection = catalog.configure(system, collection, searched)
        if not words.catch_up(system, collection):
            offload.give_way()
        condition += " AND number IN (SELECT rowid FROM document_words WHERE words MATCH ?)"
        values.append(words.match_expression(collection, search))
    return (condition, values), settings
