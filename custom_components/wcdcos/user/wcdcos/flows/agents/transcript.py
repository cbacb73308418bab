"""A run's transcript, and the words in which a call is shown to people."""

import asyncio
from collections.abc import Awaitable
from datetime import datetime
from typing import TYPE_CHECKING

from ...values import Json, dumps

if TYPE_CHECKING:
    from ...context import Context
    from .chats import Chat

COLLECTION = "transcript"

_MOST_TEXT = 2000


def spelt_out(value: Json) -> str:
    """JSON in which no character is invisible or turns the text around."""
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in dumps(value))


class Transcript:
    """Entries wait for the run's next call to the kernel, so that they cost no commit."""

    def __init__(self, ctx: Context, started: datetime, chat: Chat | None) -> None:
        self.turn = 0
        self.time = started
        self.count = 0
        self._ctx = ctx
        self._chat = chat
        self._waiting: list[tuple[str, dict[str, Json], dict[str, Json]]] = []

    def note_time(self, timestamp: float) -> None:
        self.time = datetime.fromtimestamp(timestamp, self.time.tzinfo)

    def add(self, type: str, text: str, public: Json = None, **fields: Json) -> str:
        """Give the new entry's id. `public` has the fields that differ in a chat's copy."""
        self.count += 1
        entry = {"type": type, "turn": self.turn, "at": self.time.isoformat(), "text": text}
        entry, id = entry | fields, f"{self.count:05}"
        self._waiting.append((id, _brief(entry), _brief(entry | (public or {}))))
        return id

    async def write(self) -> None:
        await asyncio.gather(*self._writes())

    async def along_with[T](self, *work: Awaitable[T]) -> list[T]:
        """Do `work` side by side, and write the entries so far in its first commit."""
        # Answers come in this order, so the work's next call is not held up into a later commit.
        done = await asyncio.gather(*work, *self._writes())
        return done[: len(work)]

    def _writes(self) -> list[Awaitable[Json]]:
        waiting, self._waiting = self._waiting, []

        async def write() -> None:
            async with self._ctx.process.batch() as batch:
                for id, entry, _ in waiting:
                    batch.put(COLLECTION, id, entry)

        if not waiting:
            return []
        if self._chat is None:
            return [write()]
        return [write(), self._chat.store({id: public for id, _, public in waiting})]


def _brief(entry: dict[str, Json]) -> dict[str, Json]:
    text = entry["text"]
    return entry if len(text) <= _MOST_TEXT else entry | {"text": f"{text[:_MOST_TEXT]}..."}
