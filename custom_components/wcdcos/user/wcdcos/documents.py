"""Collections of documents."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from .runtime import Process
from .values import Json, batches, checked_json

type Where = Mapping[str, Json]
type Order = str | Sequence[str]

_PLAIN = frozenset((str, int, bool, type(None)))


class Document(dict[str, Any]):
    """A document's data with its `id`. Pass `version` as `if_version` to write over just this."""

    def __init__(self, data: Mapping[str, Json], version: int) -> None:
        super().__init__(data)
        self.version = version


@dataclass(frozen=True)
class Page:
    documents: list[Document]
    cursor: str | None
    """Pass it to `page` for the next page. It is None on the last."""


@dataclass(frozen=True)
class Change:
    id: str
    document: Document | None
    """None when the document was deleted, or no longer fits the query."""


@dataclass(frozen=True)
class Sum:
    key: dict[str, Json]
    """This group's values of the fields in `by`."""
    count: int
    positive: Decimal
    negative: Decimal

    @property
    def total(self) -> Decimal:
        return self.positive + self.negative


def _documents(answer: dict[str, Json]) -> list[Document]:
    return list(map(Document, answer["documents"], answer["versions"], strict=True))


def _one(answer: dict[str, Json]) -> Document | None:
    return None if answer["document"] is None else Document(answer["document"], answer["version"])


def _given(**arguments: Json) -> dict[str, Json]:
    return {name: value for name, value in arguments.items() if value is not None}


class Collection:
    def __init__(self, process: Process, scope: str, name: str) -> None:
        self._process = process
        self._place = {"scope": scope, "collection": name}
        self.name = name

    async def _call(self, verb: str, idle: bool = False, **arguments: Json) -> Json:
        label = f"{self._place['scope']}/{self.name}"
        request = self._place | _given(**arguments)
        return await self._process.call(f"documents.{verb}", request, label, idle=idle)

    async def get(self, id: str) -> Document | None:
        return _one(await self._call("get", id=id))

    async def page(
        self,
        where: Where | None = None,
        *,
        search: str | None = None,
        order_by: Order | None = None,
        limit: int = 100,
        cursor: str | None = None,
    ) -> Page:
        """Up to `limit` (at most 1,000) documents, and the cursor to those after them."""
        answer = await self._call(
            "find", where=where, search=search, order_by=order_by, limit=limit, cursor=cursor
        )
        return Page(_documents(answer), answer["cursor"])

    async def find(
        self,
        where: Where | None = None,
        *,
        search: str | None = None,
        order_by: Order | None = None,
        limit: int | None = None,
    ) -> list[Document]:
        """Every document that fits, such as `{"bed": "north", "soil.wet": {"lt": 0.2}}`."""
        found: list[Document] = []
        cursor = None
        while limit is None or len(found) < limit:
            most = 1000 if limit is None else min(1000, limit - len(found))
            page = await self.page(
                where, search=search, order_by=order_by, limit=most, cursor=cursor
            )
            found += page.documents
            if (cursor := page.cursor) is None:
                break
        return found

    async def search(
        self, text: str, where: Where | None = None, *, limit: int | None = None
    ) -> list[Document]:
        """Documents that hold every word of `text`, whatever its case and accents."""
        return await self.find(where, search=text, limit=limit)

    async def count(self, where: Where | None = None, *, search: str | None = None) -> int:
        return int(await self._call("count", where=where, search=search))

    async def sum(
        self,
        field: str,
        where: Where | None = None,
        *,
        by: Sequence[str] = (),
        search: str | None = None,
    ) -> list[Sum]:
        """Add up a field exactly, for each value of the `by` fields. `date[:7]` is a prefix."""
        groups = await self._call("sum", field=field, by=list(by), where=where, search=search)
        return [
            Sum(it["key"], it["count"], Decimal(it["positive"]), Decimal(it["negative"]))
            for it in groups
        ]

    async def missing(self, ids: Iterable[str]) -> list[str]:
        """Those of `ids` that no document has."""
        groups = batches(dict.fromkeys(ids), "An id")
        return [id for group in groups for id in await self._call("missing", ids=group)]

    async def insert_new(self, documents: Iterable[Mapping[str, Json]]) -> list[Document]:
        """Store the documents whose `id` is new, and give those back."""
        created: list[Document] = []
        for group in batches(documents, "A document"):
            created += _documents(await self._call("insert_new", documents=group))
        return created

    async def put(
        self, id: str, data: Mapping[str, Json], *, if_version: int | None = None
    ) -> Document:
        """Store a whole document. `if_version=0` means only if there is none."""
        checked_json(data, "The document")
        answer = await self._call("put", id=id, data=data, if_version=if_version)
        return Document(answer["document"], answer["version"])

    async def update(
        self,
        id: str,
        changes: Mapping[str, Json] | None = None,
        *,
        increment: Mapping[str, float] | None = None,
        if_version: int | None = None,
    ) -> Document:
        """Set some fields of a document, and add to others, in one write."""
        answer = await self._call(
            "update", id=id, data=changes, increment=increment, if_version=if_version
        )
        return Document(answer["document"], answer["version"])

    async def increment(self, id: str, field: str, by: float = 1) -> Any:
        """Add to a number and give the sum. A missing document or field counts as 0."""
        found: Json = await self.update(id, increment={field: by})
        while field not in found:
            first, _, field = field.partition(".")
            found = found[first]
        return found[field]

    async def delete(self, id: str, *, if_version: int | None = None) -> bool:
        """Delete a document, and tell whether there was one."""
        return (await self._call("delete", id=id, if_version=if_version))["document"] is not None

    async def watch(
        self, where: Where | None = None, *, existing: bool = True
    ) -> AsyncIterator[Change]:
        """Yield the documents that fit now, then every change to that set, in order."""
        position = await self._call("watch")
        shown: dict[str, int] = {}
        if existing:
            for document in await self.find(where):
                shown[document["id"]] = document.version
                yield Change(document["id"], document)
        while True:
            answer = await self._call("changes", idle=True, where=where, after=position)
            position = answer["position"]
            for id, data, version in answer["changes"]:
                # The first listing may already have shown this change, or a later one.
                if version > shown.get(id, 0):
                    yield Change(id, None if data is None else Document(data, version))


def _copied(value: Json) -> Json:
    """Several times as fast as `deepcopy`. What is no JSON is refused later."""
    if isinstance(value, dict):
        return {key: it if type(it) in _PLAIN else _copied(it) for key, it in value.items()}
    return list(map(_copied, value)) if isinstance(value, list | tuple) else value


class Batch:
    """Writes that all happen or all do not: `async with ctx.app.batch() as batch:`."""

    def __init__(self, process: Process, scope: str) -> None:
        self._process = process
        self._scope = scope
        self._writes: list[dict[str, Json]] = []

    def put(
        self, collection: str, id: str, data: Mapping[str, Json], *, if_version: int | None = None
    ) -> None:
        self._add("put", collection, id=id, data=data, if_version=if_version)

    def update(
        self,
        collection: str,
        id: str,
        changes: Mapping[str, Json] | None = None,
        *,
        increment: Mapping[str, float] | None = None,
        if_version: int | None = None,
    ) -> None:
        self._add(
            "update", collection, id=id, data=changes, increment=increment, if_version=if_version
        )

    def delete(self, collection: str, id: str, *, if_version: int | None = None) -> None:
        self._add("delete", collection, id=id, if_version=if_version)

    def insert_new(self, collection: str, documents: Iterable[Mapping[str, Json]]) -> None:
        self._add("insert_new", collection, documents=list(documents))

    def _add(self, verb: str, collection: str, **arguments: Json) -> None:
        # A copy, because the caller may change and add the same mapping again.
        given = _copied(_given(**arguments))
        self._writes.append({"verb": verb, "collection": collection} | given)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is None and self._writes:
            request = {"scope": self._scope, "writes": self._writes}
            await self._process.call("documents.batch", request, self._scope)
