"""What the host must find again after a restart, and that belongs to no job."""

import asyncio
import json
from typing import Any

from ...user.wcdcos.values import Json, dumps
from ..core.state import Run
from .state import StorageState


class HostNotes:
    """Writes take effect in the order in which they are asked for, awaited or not."""

    def __init__(self, run: Run[StorageState]) -> None:
        self._run = run

    async def all(self) -> dict[str, dict[str, Json]]:
        """By owner and name."""
        notes: dict[str, dict[str, Json]] = {}
        for owner, name, value in await self._sql("SELECT owner, name, value FROM host_notes"):
            notes.setdefault(owner, {})[name] = json.loads(value)
        return notes

    def put(self, owner: str, name: str, value: Json) -> asyncio.Future[Any]:
        return self._sql(
            "INSERT OR REPLACE INTO host_notes VALUES (?, ?, ?)", owner, name, dumps(value)
        )

    def delete(self, owner: str, name: str) -> asyncio.Future[Any]:
        return self._sql("DELETE FROM host_notes WHERE owner = ? AND name = ?", owner, name)

    def _sql(self, sql: str, *values: str) -> asyncio.Future[Any]:
        return self._run(lambda system: system.db.rows(sql, values))
