"""Reads documents."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from ...user.wcdcos.abi import MIB, Json, dumps
from ..request import Name, PageSize, Request
from . import collections as catalog
from . import words
from .query import Ordering, Sql, where_sql

if TYPE_CHECKING:
    from ..system import System

type DocumentId = Annotated[str, {"minLength": 1, "maxLength": 1024}]
type Search = Annotated[str, {"maxLength": 1000}]

_PAGE_BYTES = 2 * MIB


def get(request: Request, scope: str, collection: Name, id: DocumentId) -> Json:
    found = catalog.find(request.system, scope, collection)
    row = found and request.system.db.row(
        "SELECT data, version FROM documents WHERE collection = ? AND id = ?", (found.id, id)
    )
    if not row:
        return {"document": None, "version": 0}
    return {"document": json.loads(row["data"]), "version": row["version"]}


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
    system = request.system
    (condition, values), decimals = selection(system, scope, collection, where, search)
    ordering = Ordering(order_by, decimals)
    after, after_values = ordering.after(cursor)
    rows = system.db.run(
        f"SELECT data, version, {ordering.columns} FROM documents"
        f" WHERE {condition} AND {after} ORDER BY {ordering.sql} LIMIT ?",
        [*values, *after_values, limit + 1],
    )
    page: dict[str, Json] = {"documents": [], "versions": [], "cursor": None}
    size, last = 0, list[Json]()
    for data, version, *keys in rows:
        if len(page["versions"]) == limit or size > _PAGE_BYTES:
            page["cursor"] = ordering.cursor(last)
            break
        page["documents"].append(json.loads(data))
        page["versions"].append(version)
        size, last = size + len(data), keys
    rows.close()
    if with_total:
        page["total"] = system.db.value(f"SELECT count(*) FROM documents WHERE {condition}", values)
    return page


def count(
    request: Request,
    scope: str,
    collection: Name,
    where: dict[str, Any] | None = None,
    search: Search | None = None,
) -> Json:
    (condition, values), _ = selection(request.system, scope, collection, where, search)
    return request.system.db.value(f"SELECT count(*) FROM documents WHERE {condition}", values)


def missing(request: Request, scope: str, collection: Name, ids: list[DocumentId]) -> list[str]:
    found = catalog.find(request.system, scope, collection)
    return absent(request.system, found, ids) if found else list(dict.fromkeys(ids))


def absent(system: System, collection: catalog.Collection, ids: list[str]) -> list[str]:
    """Those of `ids` that no document has, each once, in their order."""
    present = set(
        system.db.column(
            "SELECT id FROM documents WHERE collection = ?"
            " AND id IN (SELECT value FROM json_each(?))",
            (collection.id, dumps(ids)),
        )
    )
    return [id for id in dict.fromkeys(ids) if id not in present]


def collections(request: Request, scope: str) -> Json:
    found = request.system.db.rows(
        "SELECT name, settings, (SELECT count(*) FROM documents WHERE collection = collections.id)"
        " FROM collections WHERE scope = ? ORDER BY name",
        (scope,),
    )
    listed = [{"name": name, "documents": n, **json.loads(settings)} for name, settings, n in found]
    return {"collections": listed}


def selection(
    system: System, scope: str, name: str, where: dict[str, Json] | None, search: str | None
) -> tuple[Sql, list[str]]:
    collection = catalog.find(system, scope, name)
    decimals = collection.settings.get("decimals", []) if collection else []
    condition, values = where_sql(where, decimals)
    if collection is None:
        return ("0", []), decimals
    # The id is written out, because only then can SQLite use the collection's own indexes.
    condition = f"collection = {collection.id} AND {condition}"
    if search and search.strip():
        if not collection.settings.get("search"):
            # A collection that declares no fields is indexed whole from its first search on.
            settings = collection.settings | {"search": [words.EVERY_FIELD]}
            with system.atomic():
                catalog.configure(system, collection, settings)
        condition += " AND number IN (SELECT rowid FROM document_words WHERE words MATCH ?)"
        values.append(words.match_expression(search) or '""')
    return (condition, values), decimals
