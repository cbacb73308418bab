"""Writes runs to the kernel. It outlives the kernel, as runs go on when wcdcOS does not."""

import asyncio
import logging
from typing import Any, Protocol

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.storage import Store

from ....kernel import Kernel, hosted
from ....user.wcdcos.errors import Unavailable
from ...setup.runtime import DOMAIN

_LOGGER = logging.getLogger(__name__)

# No automation waits longer than this for the disk.
_PATIENCE = 5
_SUCCESSOR_SECONDS = 1


class Entry(Protocol):
    token: str
    id: str | None

    def snapshot(self) -> hosted.Snapshot: ...

    def save(self) -> object: ...

    def cancelled(self) -> None:
        """The kernel has ended its job."""


class Journal:
    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self.kernel: Kernel | None = None
        self.live: dict[str, Entry] = {}
        """By token, until their ends are on disk."""
        self.ahead: set[str] = set()
        """Runs that went on when they could not be stored. What is on disk must not run again."""
        self.working = asyncio.Event()
        self._store = Store[list[str]](hass, 1, f"{DOMAIN}.runs_ahead")
        self._endings: dict[str, hosted.Outcome] = {}
        self._unsent: list[str] = []
        self._timer: asyncio.TimerHandle | None = None
        self._stuck: asyncio.Future[Any] | None = None

    async def open(self, kernel: Kernel) -> None:
        self.ahead.update(await self._store.async_load() or ())
        self.kernel = kernel
        self.catch_up()

    @callback
    def close(self) -> None:
        self.kernel = None
        self.working.clear()

    @callback
    def catch_up(self) -> None:
        self.working.set()
        self._unsent = list(self._endings)
        for token, entry in list(self.live.items()):
            if token not in self._endings:
                entry.save()
        self._flush()

    def save(self, entry: Entry) -> asyncio.Future[None]:
        """The future is done when the run is on disk, or when that has failed."""
        try:
            snapshot = entry.snapshot()
        except Exception as error:
            if entry.token not in self.ahead:
                _LOGGER.warning("A run cannot be stored now, so a restart would end it: %s", error)
            return self._write(None, entry)
        return self._write(snapshot, entry)

    def end(self, entry: Entry, outcome: hosted.Outcome, wait: bool) -> asyncio.Future[None] | None:
        """With `wait` it shares its successor's commit, so that a crash cannot lose both."""
        self._endings[entry.token] = outcome
        self._unsent.append(entry.token)
        if not wait:
            return self._flush()
        self._timer = self._timer or self._hass.loop.call_later(_SUCCESSOR_SECONDS, self._flush)
        return None

    def drop(self, token: str, reason: str) -> None:
        """End a stored run that cannot go on."""
        self._endings[token] = hosted.Outcome("cancelled", {"code": "cancelled", "message": reason})
        self._unsent.append(token)
        self._flush()

    def forget(self, entry: Entry) -> None:
        """It was never stored."""
        del self.live[entry.token]

    async def wait_for(self, written: asyncio.Future[None]) -> None:
        if not written.done() and (self._stuck is None or self._stuck.done()):
            await asyncio.wait([written], timeout=_PATIENCE)
            self._stuck = None if written.done() else written

    @callback
    def _flush(self) -> asyncio.Future[None] | None:
        return self._write(None, None) if self._unsent else None

    def _write(self, save: hosted.Snapshot | None, entry: Entry | None) -> asyncio.Future[None]:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        endings = {token: self._endings[token] for token in self._unsent if token in self._endings}
        self._unsent = []

        async def write(committed: asyncio.Future[str | None] | None) -> None:
            mine = {entry.token} if entry else set()
            try:
                if committed is None:
                    raise Unavailable("wcdcOS is not running.")
                job_id = await committed
            except Exception as error:
                _LOGGER.debug("A run was not stored: %s", error)
                behind = {it for it in (*mine, *endings) if it in self.live and self.live[it].id}
                for token in endings.keys() - behind:
                    if self.live.pop(token, None):
                        self._endings.pop(token, None)
                await self._note_ahead(self.ahead | behind)
                return
            for token in endings:
                self._endings.pop(token, None)
                self.live.pop(token, None)
            if entry and save and job_id is None:
                entry.cancelled()
            elif entry and save:
                entry.id = job_id or None
            ahead = self.ahead.difference(endings)
            await self._note_ahead(
                ahead | mine if entry and entry.id and not save else ahead - mine
            )

        committed = self.kernel.hosted.write(endings, save) if self.kernel else None
        return self._hass.async_create_task(write(committed), "wcdcos store run", eager_start=True)

    async def _note_ahead(self, tokens: set[str]) -> None:
        if tokens != self.ahead:
            self.ahead = tokens
            await self._store.async_save(sorted(tokens))
