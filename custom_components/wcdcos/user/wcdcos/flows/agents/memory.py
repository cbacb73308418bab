"""Notes that an agent keeps from run to run, apart for each user."""

from typing import TYPE_CHECKING

from ...functions import Call
from ...schema import Mismatch
from ...values import Json
from ..definitions.vocabulary import TEXT, described, record
from .tools import Tool

if TYPE_CHECKING:
    from ...context import Context

COLLECTION = "memory"
CAPABILITIES = ("documents.read", "documents.insert", "documents.update", "documents.delete")
TOOL_NAMES = ("remember", "forget")

# Every note goes into every prompt.
_MOST_NOTES = 50
_TOPIC = described(TEXT | {"maxLength": 80}, "A short name for the note.")
_NOTE = TEXT | {"maxLength": 500}


class Memory:
    def __init__(self, ctx: Context, agent: str, operations: str) -> None:
        self._ctx = ctx
        self._operations = operations
        # The owner comes from the kernel's record of the job, never from the model.
        self._owner = {"agent": agent, "owner": ctx.caller.origin}
        self._topics: set[str] = set()

    async def recall(self) -> dict[str, str]:
        documents = await self._ctx.app.collection(COLLECTION).find(self._owner, order_by="topic")
        notes = {document["topic"]: document["note"] for document in documents}
        self._topics = set(notes)
        return notes

    def tools(self) -> list[Tool]:
        remember = Tool(
            "remember",
            "Keep a note for later runs. It replaces the note on the same topic.",
            record({"topic": _TOPIC, "note": _NOTE}, ["topic", "note"]),
            self._remember,
            guard=self._check_room,
        )
        forget = Tool(
            "forget", "Delete a note.", record({"topic": _TOPIC}, ["topic"]), self._forget
        )
        return [remember, forget]

    def _check_room(self, note: dict[str, Json]) -> None:
        if len(self._topics | {note["topic"]}) > _MOST_NOTES:
            raise Mismatch(("topic",), f"is past the limit of {_MOST_NOTES} notes. Forget one.")

    def _remember(self, note: dict[str, Json]) -> Call:
        self._topics.add(note["topic"])
        return self._call("put_document", note["topic"], data=note | self._owner)

    def _forget(self, note: dict[str, Json]) -> Call:
        self._topics.discard(note["topic"])
        return self._call("delete_document", note["topic"])

    def _call(self, kind: str, topic: str, **more: Json) -> Call:
        id = " ".join((*self._owner.values(), topic))
        return Call(self._operations, **{kind: COLLECTION, "with": {"id": id} | more})
