"""A run's transcript, and the words in which a call is shown to people."""

from datetime import datetime
from typing import TYPE_CHECKING

from ...values import Json, dumps

if TYPE_CHECKING:
    from ...context import Context

_MOST_TEXT = 2000


def spelt_out(value: Json) -> str:
    """JSON in which no character is invisible or turns the text around."""
    return "".join(it if it.isprintable() else ascii(it)[1:-1] for it in dumps(value))


class Transcript:
    def __init__(self, ctx: Context, started: datetime) -> None:
        self.turn = 0
        self.time = started
        self._collection = ctx.process.collection("transcript")
        self._count = 0

    async def add(self, type: str, text: str, **fields: Json) -> None:
        self._count += 1
        text = text if len(text) <= _MOST_TEXT else f"{text[:_MOST_TEXT]}..."
        entry = {"type": type, "turn": self.turn, "at": self.time.isoformat(), "text": text}
        await self._collection.put(f"{self._count:05}", entry | fields)
