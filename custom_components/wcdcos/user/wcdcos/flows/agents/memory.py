"""Notes that an agent keeps from run to run, apart for each user."""

import asyncio
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ...errors import LimitExceeded, NotFound
from ...schema import suggest
from ...values import Json
from ..definitions.vocabulary import TEXT, described, record
from .tools import Tool

if TYPE_CHECKING:
    from ...context import Context

COLLECTION = "memory"
CAPABILITIES = ("documents.read", "documents.insert", "documents.update", "documents.delete")
TOOL_NAMES = ("remember", "forget")
TOPIC = described(TEXT | {"maxLength": 80}, "A short name for the note.")
NOTE = record({"topic": TOPIC, "note": TEXT | {"maxLength": 500}}, ["topic", "note"])

_MOST_NOTES = 1000
_MOST_SHOWN = 10
_MOST_CHARACTERS = 2000
_STEM = 5


def note_id(agent: str, owner: str, topic: str) -> str:
    return f"{agent} {owner} {topic}"


def require_room(notes: int) -> None:
    if notes >= _MOST_NOTES:
        raise LimitExceeded(f"There is room for {_MOST_NOTES:,} notes. Delete one first.")


class Memory:
    def __init__(self, ctx: Context, agent: str, owner: str) -> None:
        """`owner` comes from the kernel's record of the job or from the file, never the model."""
        self._ctx = ctx
        self._notes = ctx.app.collection(COLLECTION)
        self._agent, self._owner = agent, owner
        self._own = {"agent": agent, "owner": owner}

    async def search(self, text: str, fill: bool) -> dict[str, Json]:
        """For a step. The notes that fit `text` best, and with `fill` then the newest."""
        notes = sorted(await self._notes.find(self._own), key=lambda it: it.get("at", ""))[::-1]
        scores = _scores(text, notes)
        ranked = sorted(zip(scores, notes, strict=True), key=lambda pair: -pair[0])
        shown: dict[str, str] = {}
        room = _MOST_CHARACTERS
        for score, note in ranked[:_MOST_SHOWN]:
            room -= len(note["topic"]) + len(note["note"])
            if room >= 0 and (score or fill):
                shown[note["topic"]] = note["note"]
        return {"notes": shown, "others": len(notes) - len(shown)}

    def tools(self) -> list[Tool]:
        remember = "Keep a note for later runs. It replaces the note on the same topic."
        words = record({"words": described(TEXT, "Words that the note may hold.")}, ["words"])
        return [
            Tool("remember", remember, NOTE, perform=self._remember),
            Tool("recall", "Search your notes.", words, perform=self._recall),
            Tool(
                "forget",
                "Delete a note.",
                record({"topic": TOPIC}, ["topic"]),
                perform=self._forget,
            ),
        ]

    async def _recall(self, given: dict[str, Json]) -> Json:
        return (await self._ctx.step(self.search, given["words"], False))["notes"]

    async def _remember(self, note: dict[str, Json]) -> Json:
        id = note_id(self._agent, self._owner, note["topic"])
        known, count, now = await asyncio.gather(
            self._notes.get(id), self._notes.count(self._own), self._ctx.now()
        )
        if not known:
            require_room(count)
        at = now.isoformat()
        await self._notes.put(id, note | self._own | {"at": at})
        return "Noted."

    async def _forget(self, note: dict[str, Json]) -> Json:
        topic = note["topic"]
        if not await self._notes.delete(note_id(self._agent, self._owner, topic)):
            alike = await self._recall({"words": topic})
            raise NotFound(f'There is no note "{topic}".{suggest(topic, alike)}')
        return "Forgotten."


def _scores(text: str, notes: Sequence[Mapping[str, Json]]) -> list[float]:
    """A word that a note shares with `text` counts for more, the fewer notes hold it."""
    wanted = _stems(text)
    shared = [wanted & _stems(f"{it['topic']} {it['note']}") for it in notes]
    counts = Counter(stem for stems in shared for stem in stems)
    return [sum(math.log(1 + len(notes) / counts[it]) for it in sorted(own)) for own in shared]


def _stems(text: str) -> set[str]:
    """Words by their first letters, whatever their case and accents. Chinese goes by character."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
    words = re.findall(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+", plain)
    return {word.removesuffix("s")[:_STEM] for word in words}
