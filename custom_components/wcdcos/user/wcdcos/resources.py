"""One interface over documents, files and entities, named by a URI that can be passed around."""

import builtins
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from .errors import Invalid
from .runtime import Process
from .scopes import Scope
from .values import Json

if TYPE_CHECKING:
    from .context import Context

_IN_SCOPE = re.compile(r"(document|file)://([a-z]+)(?::([a-z0-9]+))?(?:/(.*))?", re.DOTALL)
_FORMS = "document://<scope>/<collection>/<id>, file://<scope>/<path> or entity://<entity id>"
_SETTERS = {
    "number": ("set_value", "value"),
    "text": ("set_value", "value"),
    "counter": ("set_value", "value"),
    "select": ("select_option", "option"),
}


class Resource(ABC):
    """Holding one grants nothing: each call is checked like the call that it stands for."""

    uri: str
    """It names its scope in full, so it means the same to every job."""

    @abstractmethod
    async def read(self) -> Any:
        """A document, a file's bytes or a `State`. A missing document or entity is None."""

    @abstractmethod
    async def write(self, value: Any) -> None: ...

    @abstractmethod
    async def list(self) -> builtins.list[str]:
        """The URIs of all that it holds, at any depth."""

    @abstractmethod
    def watch(self) -> AsyncIterator[str]:
        """Yield the URI of it, or of what it holds, at each change from now on."""

    def __repr__(self) -> str:
        return f"Resource({self.uri!r})"


def resource_at(ctx: Context, process: Process, uri: str) -> Resource:
    if re.fullmatch(r"entity://[a-z0-9_.*]*", uri):
        return _Entities(ctx, uri)
    found = _IN_SCOPE.fullmatch(uri)
    if found is None or (found[3] is None and found[2] not in ("app", "process", "pipeline")):
        raise Invalid(f'"{uri[:200]}" is no resource. Write {_FORMS}.')
    scheme, kind, id, rest = found.groups("")
    scope = Scope(process, kind, id) if id else getattr(ctx, kind)
    if scheme == "file":
        return FileResource(scope, unquote(rest))
    collection, _, document = rest.partition("/")
    if not collection:
        raise Invalid(f'"{uri}" names no collection.')
    return _Documents(scope, unquote(collection), unquote(document))


class _Documents(Resource):
    def __init__(self, scope: Scope, collection: str, id: str) -> None:
        self._collection = scope.collection(collection)
        self._id = id
        self._where = {"id": id} if id else None
        self._base = f"document://{scope.name}/{quote(collection, safe='')}"
        self.uri = self._uri_of(id) if id else self._base

    def _uri_of(self, id: str) -> str:
        return f"{self._base}/{quote(id, safe='')}"

    def _one(self) -> str:
        if not self._id:
            raise Invalid(f'"{self.uri}" is a collection. List it, or add a document\'s id.')
        return self._id

    async def read(self) -> Any:
        return await self._collection.get(self._one())

    async def write(self, value: Any) -> None:
        await self._collection.put(self._one(), value)

    async def list(self) -> builtins.list[str]:
        return [self._uri_of(it["id"]) for it in await self._collection.find(self._where)]

    async def watch(self) -> AsyncIterator[str]:
        async for change in self._collection.watch(self._where, existing=False):
            yield self._uri_of(change.id)


class FileResource(Resource):
    def __init__(self, scope: Scope, path: str) -> None:
        self.scope = scope
        self.path = path
        self.uri = self._uri_of(path)

    def _uri_of(self, path: str) -> str:
        return f"file://{self.scope.name}/{quote(path)}"

    async def read(self) -> Any:
        return await self.scope.files.read(self.path)

    async def write(self, value: Any) -> None:
        await self.scope.files.write(self.path, value)

    async def list(self) -> builtins.list[str]:
        return [self._uri_of(it.path) for it in await self.scope.files.list(self.path)]

    async def watch(self) -> AsyncIterator[str]:
        async for path in self.scope.files.watch(self.path):
            yield self._uri_of(path)


class _Entities(Resource):
    def __init__(self, ctx: Context, uri: str) -> None:
        self._ctx = ctx
        self._name = uri.removeprefix("entity://")
        self.uri = uri

    def _one(self) -> str:
        if not re.fullmatch(r"\w+\.\w+", self._name):
            raise Invalid(f'"{self.uri}" is no single entity. It can only be listed.')
        return self._name

    async def read(self) -> Any:
        return await self._ctx.state(self._one())

    async def write(self, value: Any) -> None:
        """Call the action that sets it. Setting twice does no harm, so it is repeatable."""
        domain = self._one().partition(".")[0]
        data: dict[str, Json] = {"entity_id": self._name}
        if setter := _SETTERS.get(domain.removeprefix("input_")):
            action, data[setter[1]] = setter[0], value
        elif isinstance(value, bool) or value in ("on", "off"):
            action = "turn_on" if value in (True, "on") else "turn_off"
        else:
            raise Invalid(f"{self._name} cannot be set to {value!r} as a resource. Use ctx.action.")
        repeatable = domain not in ("script", "scene")
        await self._ctx.action(f"{domain}.{action}", data, repeatable=repeatable)

    async def list(self) -> builtins.list[str]:
        pattern = self._name if "." in self._name else f"{self._name or '*'}.*"
        states = await self._ctx.syscall("ha.states", pattern, patterns=[pattern])
        return sorted(f"entity://{state['entity_id']}" for state in states)

    async def watch(self) -> AsyncIterator[str]:
        state = await self.read()
        known = None if state is None else vars(state)
        while True:
            known = await self._ctx.syscall(
                "ha.wait_for_state", self._name, True, entity_id=self._name, known=known
            )
            yield self.uri
