"""The one thread that touches the database. It groups concurrent work into one commit."""

import asyncio
import logging
import queue
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from ...user.wcdcos.errors import Error, Unavailable
from .database import is_damage

_LOGGER = logging.getLogger(__name__)

BATCH_SECONDS = 0.02

type Thunk = Callable[[], object]


class Transactions(Protocol):
    def begin(self) -> None: ...

    def must_commit(self) -> bool: ...

    def commit(self) -> list[Thunk]:
        """Commit, and give what the event loop must then do."""

    def abort(self, error: Unavailable) -> list[Thunk]: ...


@dataclass(slots=True)
class _Work:
    run: Thunk
    future: asyncio.Future[Any]
    alone: bool


class Writer:
    def __init__(self, transactions: Transactions, threaded: bool) -> None:
        self._transactions = transactions
        self._loop = asyncio.get_running_loop()
        self._work: deque[_Work] = deque()
        self._signals: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._closed = False
        self.pending = 0
        self._thread = None
        if threaded:
            self._thread = threading.Thread(target=self._serve, name="wcdcos", daemon=True)
            self._thread.start()

    def run[T](self, work: Callable[[], T], *, alone: bool = False) -> asyncio.Future[T]:
        """Run `work` in a transaction, or with `alone` between two. The future follows the commit.

        An `Error` from `work` reaches its caller only. Any other exception fails the whole batch.
        """
        future: asyncio.Future[T] = self._loop.create_future()
        if self._closed:
            future.set_exception(Unavailable("wcdcOS has stopped."))
            return future
        self.pending += 1
        self._work.append(_Work(work, future, alone))
        if self._thread:
            self._signals.put(True)
        else:
            self._loop.call_soon(self._drain)
        return future

    def post(self, work: Thunk, *, alone: bool = False) -> None:
        """Run work whose failure needs no handling, because recovery redoes it."""
        self.run(work, alone=alone).add_done_callback(lambda future: future.exception())

    def refuse_work(self) -> None:
        """Commit nothing more, as after a power cut."""
        self._closed = True
        while self._work:
            self._settle(self._work.pop(), None, Unavailable("wcdcOS has stopped."))

    async def close(self, last: Thunk) -> None:
        self._closed = False
        done = self.run(last, alone=True)
        self._closed = True
        self._signals.put(False)
        try:
            await done
        finally:
            if self._thread:
                await self._loop.run_in_executor(None, self._thread.join)

    def _serve(self) -> None:
        while self._signals.get():
            self._drain()
        self._drain()

    def _drain(self) -> None:
        while self._work:
            thunks = self._alone() if self._work[0].alone else self._batch()
            if self._thread is None:
                self._deliver(thunks)
            elif not self._loop.is_closed():
                self._loop.call_soon_threadsafe(self._deliver, thunks)

    def _alone(self) -> list[Thunk]:
        work = self._work.popleft()
        try:
            return [partial(self._settle, work, work.run(), None)]
        except Exception as error:
            return [partial(self._settle, work, None, error)]

    def _batch(self) -> list[Thunk]:
        transactions = self._transactions
        taken = [self._work.popleft()]
        answers: list[Thunk] = []
        deadline = time.perf_counter() + BATCH_SECONDS
        try:
            transactions.begin()
            while True:
                try:
                    answers.append(partial(self._settle, taken[-1], taken[-1].run(), None))
                except Error as error:
                    answers.append(partial(self._settle, taken[-1], None, error))
                if not self._work or self._work[0].alone or transactions.must_commit():
                    break
                if self._thread and time.perf_counter() > deadline:
                    break
                taken.append(self._work.popleft())
            return transactions.commit() + answers
        except Exception as error:
            failure = _explain(error)
            refusals: list[Thunk] = [partial(self._settle, work, None, failure) for work in taken]
            return transactions.abort(failure) + refusals

    def _deliver(self, thunks: list[Thunk]) -> None:
        for thunk in thunks:
            try:
                thunk()
            except Exception:
                _LOGGER.exception("Error after a commit")

    def _settle(self, work: _Work, value: object, error: Exception | None) -> None:
        self.pending -= 1
        if work.future.done():
            return
        if error is None:
            work.future.set_result(value)
        else:
            work.future.set_exception(error)


def is_storage_failure(error: BaseException) -> bool:
    """Whether the disk or the file is at fault, and not the request."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    return code not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_TOOBIG)


def _explain(error: Exception) -> Unavailable:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_FULL:
        return Unavailable("The disk is full, so nothing was stored.", code="disk_full")
    if is_damage(error):
        return Unavailable(f"The database is damaged: {error}.", code="database_damaged")
    if not is_storage_failure(error):
        _LOGGER.error("A transaction failed", exc_info=error)
    return Unavailable(f"Nothing was stored, because of an error: {error}.", code="storage_error")
