"""Stored conversations. They lie in the personal scope of whoever talks, out of others' reach."""

from collections.abc import Mapping
from itertools import groupby
from typing import TYPE_CHECKING

from ...turns import Message
from ...values import Json
from .conversation import latest, retold, shortened

if TYPE_CHECKING:
    from ...context import Context

CONVERSATIONS = "conversations"
MESSAGES = "messages"

_MOST_MESSAGES = 5000
_MESSAGES_READ = 300
_MOST_RESULT = 2000
_TITLE_LENGTH = 80


class Chat:
    """One run's part in a conversation."""

    def __init__(self, ctx: Context, agent: str, conversation_id: str) -> None:
        self._scope = ctx.personal
        self._job_id = ctx.job_id
        self._place = {"agent": agent, "conversation_id": conversation_id}
        # A message's id begins with its job's number, so that ids are in order.
        self._prefix = f"{int(ctx.job_id[1:]):012}"
        self._title: str | None = None
        self._outdated: list[list[str]] = []

    async def look_back(self, room: int) -> dict[str, Json]:
        """For a step, so that only what fits the model's context is recorded."""
        messages, conversations = map(self._scope.collection, (MESSAGES, CONVERSATIONS))
        found = await messages.find(self._place, order_by="-id", limit=_MESSAGES_READ)
        runs = groupby(reversed(found), key=lambda entry: entry["job_id"])
        told = [retold(list(entries), job) for job, entries in runs if job != self._job_id]
        known = await conversations.get(self._id)
        outdated = []
        if (excess := await messages.count() - _MOST_MESSAGES) > 0:
            oldest = await messages.find(order_by="id", limit=min(excess + 100, 1000))
            ended = await conversations.find({"last": {"lt": oldest[-1]["id"]}}, limit=1000)
            outdated = [[MESSAGES, it["id"]] for it in oldest]
            outdated += [[CONVERSATIONS, it["id"]] for it in ended if it["id"] != self._id]
        whole = [it for it in told if it and it[0]["role"] == "user"]
        return {
            "exchanges": latest(whole, room),
            "title": known and known["title"],
            "outdated": outdated,
        }

    def carry_on(self, seen: Mapping[str, Json]) -> list[list[Message]]:
        """Take what `look_back` gave, and give the earlier exchanges."""
        self._title, self._outdated = seen["title"], seen["outdated"]
        return list(seen["exchanges"])

    async def store(self, entries: Mapping[str, dict[str, Json]]) -> None:
        outdated, self._outdated = self._outdated, []
        async with self._scope.batch() as batch:
            for collection, id in outdated:
                batch.delete(collection, id)
            for number, entry in entries.items():
                id = f"{self._prefix}-{number}"
                copy = entry | self._place | {"job_id": self._job_id, "entry": number}
                if "result" in copy:
                    copy["result"] = shortened(copy["result"], _MOST_RESULT)
                batch.put(MESSAGES, id, copy)
                if entry["type"] == "prompt":
                    title = self._title or entry["text"][:_TITLE_LENGTH]
                    about = {"title": title, "at": entry["at"], "last": id}
                    batch.put(CONVERSATIONS, self._id, self._place | about)

    @property
    def _id(self) -> str:
        return "/".join(self._place.values())
