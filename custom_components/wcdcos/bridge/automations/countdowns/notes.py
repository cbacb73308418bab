"""Deadlines on disk. They are read once, and written only when one changes."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Callable
from typing import Any

from ....kernel import Kernel
from ....user.wcdcos.values import Json
from ..sequences.packing import pack

_LOGGER = logging.getLogger(__name__)


def digest(config: Any) -> str:
    """A name for a trigger or a condition as it was written, which an edit changes."""
    return hashlib.sha256(json.dumps(pack(config), sort_keys=True).encode()).hexdigest()[:16]


class Notebook:
    """Nobody waits for a write: without storage, Home Assistant's own count still runs."""

    def __init__(self, kernel: Kernel, owners: dict[str, dict[str, Json]]) -> None:
        self._stored = kernel.notes
        self.owners = owners

    def read(self, owner: str, prefix: str = "") -> dict[str, Json]:
        notes = self.owners.get(owner, {})
        return {name: note for name, note in notes.items() if name.startswith(prefix)}

    def put(self, owner: str, name: str, note: Json) -> None:
        notes = self.owners.setdefault(owner, {})
        if notes.get(name) != note:
            notes[name] = note
            self._stored.put(owner, name, note).add_done_callback(_report)

    def drop(self, owner: str, name: str) -> None:
        if self.owners.get(owner, {}).pop(name, None) is not None:
            self._stored.delete(owner, name).add_done_callback(_report)

    def forget(self, owner: str, which: Callable[[str], bool] = lambda name: True) -> None:
        for name in filter(which, self.read(owner)):
            self.drop(owner, name)


def _report(written: asyncio.Future[Any]) -> None:
    if not written.cancelled() and (error := written.exception()):
        _LOGGER.debug("A deadline was not stored: %s", error)
