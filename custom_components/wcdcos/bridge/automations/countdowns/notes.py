"""Deadlines on disk. They are read once, and written only when one changes."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Callable
from typing import Any, Self

from ....kernel import Kernel
from ....user.wcdcos.abi import Json, dumps
from ..sequences.packing import pack

_LOGGER = logging.getLogger(__name__)


def digest(config: Any) -> str:
    """A name for a trigger or a condition as it was written, which an edit changes."""
    return hashlib.sha256(json.dumps(pack(config), sort_keys=True).encode()).hexdigest()[:16]


class Notebook:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self.owners: dict[str, dict[str, Json]] = {}

    @classmethod
    async def open(cls, kernel: Kernel) -> Self:
        book = cls(kernel)
        rows = await kernel.run(lambda system: system.db.rows("SELECT * FROM host_notes"))
        for owner, name, value in rows:
            book.owners.setdefault(owner, {})[name] = json.loads(value)
        return book

    def read(self, owner: str, prefix: str = "") -> dict[str, Json]:
        notes = self.owners.get(owner, {})
        return {name: note for name, note in notes.items() if name.startswith(prefix)}

    def put(self, owner: str, name: str, note: Json) -> None:
        notes = self.owners.setdefault(owner, {})
        if notes.get(name) != note:
            notes[name] = note
            self._write(
                "INSERT OR REPLACE INTO host_notes VALUES (?, ?, ?)", owner, name, dumps(note)
            )

    def drop(self, owner: str, name: str) -> None:
        if self.owners.get(owner, {}).pop(name, None) is not None:
            self._write("DELETE FROM host_notes WHERE owner = ? AND name = ?", owner, name)

    def forget(self, owner: str, which: Callable[[str], bool] = lambda name: True) -> None:
        for name in filter(which, self.read(owner)):
            self.drop(owner, name)

    def _write(self, sql: str, *values: str) -> None:
        """Nobody waits for it: without storage, Home Assistant's own count still runs."""
        self._kernel.run(lambda system: system.db.rows(sql, values)).add_done_callback(_report)


def _report(written: asyncio.Future[Any]) -> None:
    if not written.cancelled() and (error := written.exception()):
        _LOGGER.debug("A deadline was not stored: %s", error)
