"""Writes documents."""

from collections.abc import Callable
from typing import Any

from ...user.wcdcos.errors import (
    Conflict,
    Error,
    Invalid,
    LimitExceeded,
    NotFound,
    PermissionDenied,
)
from ...user.wcdcos.hints import schema_of
from ...user.wcdcos.schema import Schema, conform
from ...user.wcdcos.values import Json
from ..core.database import Row, canonical
from ..core.request import Name, Turn, arguments_schema
from ..security.checks import may_in_scope, require_in_scope
from . import bloom, collections, fields, finding, hot, quota, watching, words
from .collections import Collection
from .finding import DocumentId
from .packing import Packer
from .state import Request

MOST_WRITES = 10_000
_ID = schema_of(DocumentId)


def insert_new(
    request: Request, scope: str, collection: Name, documents: list[dict[str, Any]]
) -> Json:
    """Store those whose `id` is new. Of two with one id, the first counts."""
    system = request.system
    require_in_scope(request, "documents.insert", scope)
    known = collections.find(system, scope, collection)
    packer = known.packer if known else Packer({})
    by_id: dict[str, tuple[dict[str, Json], str]] = {}
    for index, document in enumerate(documents):
        if "id" not in document:
            raise Invalid(f'Document {index + 1} has no "id".')
        id = conform(_ID, document["id"], ("id",))
        data = document if id is document["id"] else document | {"id": id}
        data = packer.completed(data)
        by_id.setdefault(id, (data, packer.pack(data, f'The document "{id[:100]}"')))
    if not by_id:
        request.changed = False
        return {"documents": [], "versions": []}
    target = collections.ensure(system, scope, collection)
    new = finding.absent(system, target, list(by_id))
    quota.count_documents(system, scope, sum(quota.size_of(by_id[id][1]) for id in new))
    words.expect(system, target, len(new))
    changes = watching.Changes(request, target)
    versions = [_store(request, target, changes, None, None, *by_id[id]) for id in new]
    changes.announce()
    request.detail = {"collection": collection, "documents": len(new)}
    request.changed = bool(new)
    return {"documents": [by_id[id][0] for id in new], "versions": versions}


def put(
    request: Request,
    scope: str,
    collection: Name,
    id: DocumentId,
    data: dict[str, Any],
    if_version: Turn | None = None,
) -> Json:
    return _write(request, scope, collection, id, if_version, lambda old: data)


def update(
    request: Request,
    scope: str,
    collection: Name,
    id: DocumentId,
    data: dict[str, Any] | None = None,
    increment: dict[str, float] | None = None,
    if_version: Turn | None = None,
) -> Json:
    """Set fields and add to numbers. Only an increment makes a missing document."""
    require_in_scope(request, "documents.update", scope)

    def change(old: dict[str, Json] | None) -> dict[str, Json]:
        if old is None and not increment:
            raise NotFound(f'There is no document "{id}" in "{collection}".')
        known = collections.ensure(request.system, scope, collection)
        new = old or known.packer.completed({})
        for field, value in (data or {}).items():
            new = fields.changed(new, field, value)
        for field, amount in (increment or {}).items():
            current = fields.get(new, field)
            if type(current) not in (int, float, type(None)):
                raise Invalid(f'"{field}" holds no number, so it cannot be incremented.')
            new = fields.changed(new, field, (current or 0) + amount)
        return new

    answer = _write(request, scope, collection, id, if_version, change)
    return _readable(request, scope, answer, {"id", *(data or ()), *(increment or ())})


def delete(
    request: Request,
    scope: str,
    collection: Name,
    id: DocumentId,
    if_version: Turn | None = None,
) -> Json:
    """Answers with the document that was deleted, or None."""
    require_in_scope(request, "documents.delete", scope)
    system = request.system
    target = collections.find(system, scope, collection)
    _refuse_if_append_only(target)
    old = _current(request, target, collection, id, if_version)
    request.changed = old is not None
    if old is None or target is None:
        return {"document": None}
    quota.count_documents(system, scope, -quota.size_of(old["data"]))
    system.db.run("DELETE FROM documents WHERE number = ?", (old["number"],))
    hot.of(system).forget((target.id, id))
    before = target.packer.unpack(id, old["data"])
    words.index(system, target, old["number"], before, None)
    changes = watching.Changes(request, target)
    changes.add(id, before, None, system.turn())
    changes.announce()
    return _readable(request, scope, {"document": before}, {"id"})


def batch(request: Request, scope: str, writes: list[dict[str, Any]]) -> None:
    """Several writes, each `{verb, collection, ...}`. If one fails, none happens."""
    if len(writes) > MOST_WRITES:
        raise LimitExceeded(f"A batch may hold at most {MOST_WRITES:,} writes.")
    changed = False
    for number, write in enumerate(writes, 1):
        arguments = write | {"scope": scope}
        try:
            verbs = {"type": "string", "enum": list(_VERBS)}
            handler, schema = _VERBS[conform(verbs, arguments.pop("verb", None), ("verb",))]
            handler(request, **conform(schema, arguments))
        except Error as error:
            error.message = f"Write {number} of the batch: {error.message}"
            error.args = (error.message,)
            raise
        changed |= request.changed
    names = sorted({str(write["collection"]) for write in writes})
    request.detail = {"collections": names[:20], "writes": len(writes)}
    request.changed = changed


def _current(
    request: Request, target: Collection | None, name: str, id: str, if_version: int | None
) -> Row | None:
    request.detail = {"collection": name, "id": id}
    sql = "SELECT number, version, data FROM documents WHERE collection = ? AND id = ?"
    row = request.system.db.row(sql, (target.id, id)) if target else None
    if if_version is not None and if_version != (row["version"] if row else 0):
        what = "already exists" if if_version == 0 else "has changed since it was read"
        raise Conflict(f'The document "{id}" in "{name}" {what}.')
    return row


def _write(
    request: Request,
    scope: str,
    name: str,
    id: str,
    if_version: int | None,
    change: Callable[[dict[str, Json] | None], dict[str, Json]],
) -> Json:
    system = request.system
    # Checked before anything is looked up, so that an error tells a stranger nothing.
    may_update = may_in_scope(request, "documents.update", scope)
    require_in_scope(request, "documents.update" if may_update else "documents.insert", scope)
    target = collections.ensure(system, scope, name)
    old = _current(request, target, name, id, if_version)
    before = target.packer.unpack(id, old["data"]) if old else None
    if old:
        _refuse_if_append_only(target)
        if not may_update:
            denial = request.who.denial("documents.update", scope)
            message = f'"{id}" is already in "{name}", so this would change it. {denial.message}'
            raise PermissionDenied(message, **denial.details)
    data = target.packer.completed(change(before) | {"id": id})
    if old is None:
        require_in_scope(request, "documents.insert", scope)
    text = target.packer.pack(data, "The document")
    request.changed = data != before or canonical(data) != canonical(before)
    if old and not request.changed:
        return {"document": before, "version": old["version"]}
    growth = quota.size_of(text) - quota.size_of(old["data"] if old else None)
    quota.count_documents(system, scope, growth)
    changes = watching.Changes(request, target)
    version = _store(request, target, changes, old["number"] if old else None, before, data, text)
    changes.announce()
    return {"document": data, "version": version}


def _store(
    request: Request,
    target: Collection,
    changes: watching.Changes,
    number: int | None,
    before: dict[str, Json] | None,
    data: dict[str, Json],
    text: str,
) -> int:
    system = request.system
    id, version = data["id"], system.turn()
    if number:
        system.db.run(
            "UPDATE documents SET version = ?, data = ? WHERE number = ?", (version, text, number)
        )
    else:
        number = system.db.run(
            "INSERT INTO documents (collection, id, version, data) VALUES (?,?,?,?)",
            (target.id, id, version, text),
        ).lastrowid
        bloom.add(system, target, id)
    hot.of(system).forget((target.id, id))
    assert number
    words.index(system, target, number, before, data)
    changes.add(id, before, data, version)
    return version


def _readable(request: Request, scope: str, answer: Json, own_fields: set[str]) -> Json:
    """The right to write is not the right to read what others wrote."""
    if may_in_scope(request, "documents.read", scope):
        return answer
    return answer | {"document": {it: fields.get(answer["document"], it) for it in own_fields}}


def _refuse_if_append_only(target: Collection | None) -> None:
    if target and target.settings.get("append_only"):
        raise PermissionDenied(
            f'"{target.name}" is append-only, so its documents cannot be changed or deleted. '
            f"That is set under collections in apps/{target.scope[4:]}/app.yaml.",
        )


_VERBS: dict[str, tuple[Callable[..., Json], Schema]] = {
    it.__name__: (it, arguments_schema(it)) for it in (insert_new, put, update, delete)
}
