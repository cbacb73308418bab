"""Tells watchers, triggers and listeners of changes to documents and files."""

import json
from collections.abc import Callable
from typing import Any

from ...user.wcdcos.errors import Error
from ...user.wcdcos.values import Json, dumps
from ..core.request import Name, Turn
from ..messaging import channels
from ..messaging.state import MessagingState
from . import collections
from .collections import Collection
from .query import where_sql
from .state import Request

_AT_ONCE = 500


def _is_watched(system: MessagingState, channel: str) -> bool:
    return bool(system.db.value("SELECT 1 FROM watches WHERE channel = ? LIMIT 1", (channel,)))


def _watch(request: Request, channel: str) -> int:
    request.system.db.run("INSERT OR IGNORE INTO watches VALUES (?, ?)", (channel, request.job.job))
    return request.system.turn()


class Changes:
    """The changes that one request makes to one collection."""

    def __init__(self, request: Request, collection: Collection) -> None:
        self._request = request
        self._system = system = request.system
        self._collection = collection
        self._watched = _is_watched(system, collection.channel)
        self._app = system.apps.get(collection.scope.removeprefix("app:"))

    def add(self, id: str, old: Json, data: Json, version: int) -> None:
        system, collection = self._system, self._collection
        if self._watched:
            channels.append(system, collection.channel, "kernel", dumps([id, version, old, data]))
        change = "deleted" if data is None else "updated" if old else "created"
        cause = {"collection": collection.name, "id": id, "change": change, "document": data}
        system.emit("document", cause | {"scope": collection.scope})
        if self._app:
            fits = collection.name.__eq__
            system.changed(self._app, "collection", fits, cause, self._request)

    def announce(self) -> None:
        if self._watched:
            channels.wake_readers(self._system, self._collection.channel, _poll_documents)


def watch_documents(request: Request, scope: str, collection: Name) -> int:
    """Keep the collection's changes from now on, and give the position to read them from."""
    return _watch(request, collections.changes_channel(scope, collection))


def document_changes(
    request: Request,
    scope: str,
    collection: Name,
    after: Turn,
    where: dict[str, Any] | None = None,
) -> Json:
    found = collections.find(request.system, scope, collection)
    state = {
        "channel": collections.changes_channel(scope, collection),
        "after": after,
        "test": where_sql(where, found.settings if found else {}),
    }
    return channels.poll_or_wait(request.system, _poll_documents, state)


def _poll(system: MessagingState, state: dict[str, Json], pick: Callable[[Json], Json]) -> Json:
    while found := channels.read(system, state["channel"], state["after"], _AT_ONCE):
        if isinstance(found, Error):
            return found
        state["after"] = found[-1]["id"]
        picked = [change for row in found if (change := pick(json.loads(row["body"]))) is not None]
        if picked:
            return {"changes": picked, "position": state["after"]}
    return None


def _poll_documents(system: MessagingState, state: dict[str, Json]) -> Json:
    condition, values = state["test"]

    def fits(id: str, data: Json) -> bool:
        sql = f"SELECT 1 FROM (SELECT ? AS id, ? AS data) WHERE {condition}"
        return data is not None and bool(system.db.value(sql, [id, dumps(data), *values]))

    def pick(change: list[Json]) -> Json:
        id, version, old, new = change
        if fits(id, new):
            return [id, new, version]
        return [id, None, version] if fits(id, old) else None

    return _poll(system, state, pick)


def is_within(path: str, folder: str) -> bool:
    folder = "/".join(part for part in folder.split("/") if part not in ("", "."))
    return folder in ("", path) or path.startswith(f"{folder}/")


def file_changed(system: MessagingState, scope: str, path: str, by: Request | None) -> None:
    if _is_watched(system, f"files:{scope}"):
        channels.append(system, f"files:{scope}", "kernel", dumps(path))
        channels.wake_readers(system, f"files:{scope}", _poll_files)
    system.emit("file", {"scope": scope, "path": path})
    if app := system.apps.get(scope.removeprefix("app:")):
        system.changed(app, "files", lambda it: is_within(path, it), {"path": path}, by)


def watch_files(request: Request, scope: str) -> int:
    return _watch(request, f"files:{scope}")


def file_changes(request: Request, scope: str, folder: str, after: Turn) -> Json:
    state = {"channel": f"files:{scope}", "after": after, "folder": folder[:4096]}
    return channels.poll_or_wait(request.system, _poll_files, state)


def _poll_files(system: MessagingState, state: dict[str, Json]) -> Json:
    return _poll(system, state, lambda path: path if is_within(path, state["folder"]) else None)
