"""The one thread that touches the database. It groups work into as few commits as it can.

A transaction has turns. After each, workers hear their answers, and it stays open for a moment if
they are about to ask for more. Callers, and all that acts on the world, wait for the commit.
Between turns, the thread attends to the workers' sockets.
"""

import asyncio
import logging
import os
import selectors
import socket
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextvars import Context
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from ...user.wcdcos.errors import Error, Unavailable
from .database import is_damage

_LOGGER = logging.getLogger(__name__)

BATCH_SECONDS = 0.02
"""How long a transaction takes in work that is waiting."""
COMPANY_SECONDS = 0.005
"""How much of that it may spend waiting for work that it expects."""
LINGER_SECONDS = 0.5
"""How long bulk work may go on in one while nobody waits, so that its pages are written once."""
_LAG_SECONDS = 0.1
"""How far the event loop may fall behind the news before the thread waits for it."""
# Without a thread, nothing may depend on real time, so turns of the event loop stand in for it.
_COMPANY_TURNS = 200

# Turns of the event loop in which a caller can begin to listen for what its request led to.
_HEAD_START = [None] * 10

AT_ONCE = object()
"""Work that gives this has nothing to tell its caller, who need not wait for the commit."""

type Thunk = Callable[[], object]


class Transactions(Protocol):
    def begin(self) -> None: ...

    def begin_turn(self) -> None: ...

    def must_commit(self) -> bool: ...

    def end_turn(self) -> tuple[list[Thunk], list[Thunk]]:
        """Give what the event loop may do ahead of the commit, and what it must do after it."""

    def expects_more(self) -> bool: ...

    def may_linger(self) -> float:
        """For how many seconds nothing that it holds will be missed."""

    def commit(self) -> list[Thunk]:
        """Commit, and give what else the event loop must then do."""

    def abort(self, error: Unavailable) -> list[Thunk]: ...


@dataclass(slots=True)
class _Work:
    run: Thunk
    future: asyncio.Future[Any] | None = None
    alone: bool = False


class Writer:
    def __init__(self, transactions: Transactions, threaded: bool) -> None:
        self._transactions = transactions
        self._loop = asyncio.get_running_loop()
        self._work: deque[_Work] = deque()
        self._closed = self._is_finished = False
        self._is_asleep = False
        self._due: deque[Thunk | None] = deque()
        self._probe = threading.Lock()
        """Locked until the event loop has done what it was handed at `_probed_at`."""
        self._probed_at = 0.0
        self._inline: Iterator[None] | None = None
        self._thread = None
        if threaded:
            self._selector = selectors.DefaultSelector()
            self._bell, self._clapper = os.pipe()
            self._selector.register(self._bell, selectors.EVENT_READ, self._hear_bell)
            self._thread = threading.Thread(target=self._serve, name="wcdcos", daemon=True)
            self._thread.start()

    @property
    def has_thread(self) -> bool:
        return self._thread is not None

    def run[T](self, work: Callable[[], T], *, alone: bool = False) -> asyncio.Future[T]:
        """Run `work` in a transaction, or with `alone` between two. The future follows the commit.

        An `Error` from `work` reaches its caller only. Any other exception fails the whole batch.
        """
        future: asyncio.Future[T] = self._loop.create_future()
        if self._closed:
            future.set_exception(Unavailable("wcdcOS has stopped."))
            return future
        self._work.append(_Work(work, future, alone))
        if self._is_asleep:
            self._is_asleep = False
            os.write(self._clapper, b"!")
        elif not self._thread and self._inline is None:
            self._inline = self._drain()
            self._loop.call_soon(self._go_on, context=Context())
        return future

    def post(self, work: Thunk, *, alone: bool = False) -> None:
        """Run work whose failure needs no handling, because recovery redoes it."""
        self.run(work, alone=alone).add_done_callback(lambda future: future.exception())

    def watch(self, stream: socket.socket, events: int, on_ready: Thunk) -> None:
        """Have the thread call `on_ready` between turns. That may `add` work, but does none."""
        try:
            self._selector.modify(stream, events, on_ready)
        except KeyError:
            self._selector.register(stream, events, on_ready)

    def unwatch(self, stream: socket.socket) -> None:
        self._selector.unregister(stream)

    def add(self, work: Thunk) -> None:
        """On the thread: as `post`, without a word to the event loop."""
        self._work.append(_Work(work))

    def refuse_work(self) -> None:
        """Commit nothing after the open transaction, as if a power cut followed it."""
        self._closed = True
        while self._work:
            settle(self._work.pop().future, None, Unavailable("wcdcOS has stopped."))

    async def close(self, last: Thunk) -> None:
        def finish() -> None:
            self._is_finished = True
            last()

        self._closed = False
        done = self.run(finish, alone=True)
        self._closed = True
        try:
            await done
        finally:
            if self._thread:
                await self._loop.run_in_executor(None, self._thread.join)
                self._selector.close()
                os.close(self._bell)
                os.close(self._clapper)

    def _serve(self) -> None:
        while not self._is_finished:
            self._listen(None)
            if self._work:
                deque(self._next(), maxlen=0)

    def _listen(self, seconds: float | None) -> None:
        """Attend to the sockets that are ready. Unless there is work, wait for one, or for work."""
        self._is_asleep = not self._work
        # Looked at again, as work that came meanwhile has not rung the bell.
        ready = self._selector.select(0 if self._work else seconds)
        self._is_asleep = False
        for key, _ in ready:
            key.data()

    def _hear_bell(self) -> None:
        os.read(self._bell, 512)

    def _go_on(self) -> None:
        assert self._inline is not None
        try:
            next(self._inline)
        except StopIteration:
            self._inline = None
        else:
            self._loop.call_soon(self._go_on)

    def _drain(self) -> Iterator[None]:
        while self._work:
            yield from self._next()

    def _next(self) -> Iterator[None]:
        """Without a thread, it yields to let the event loop turn."""
        if self._work[0].alone:
            self.hand_over(self._alone())
        else:
            yield from self._transaction()

    def _alone(self) -> list[Thunk]:
        work = self._work.popleft()
        try:
            return [partial(settle, work.future, work.run(), None)]
        except Exception as error:
            return [partial(settle, work.future, None, error)]

    def _transaction(self) -> Iterator[None]:
        transactions = self._transactions
        taken = [self._work.popleft()]
        later: list[Thunk | None] = []
        is_answering = has_callers = False
        began = time.perf_counter()
        deadline = pause_at = began + BATCH_SECONDS
        patience: float = COMPANY_SECONDS if self._thread else _COMPANY_TURNS
        try:
            transactions.begin()
            while True:
                at_once, answers = self._turn(taken, deadline)
                ahead, news = transactions.end_turn()
                self.hand_over(ahead + at_once)
                if news and is_answering:
                    later += _HEAD_START
                    is_answering = False
                later += news
                if not transactions.expects_more():
                    break
                has_callers |= bool(answers)
                if self._thread and not has_callers and (leisure := self._leisure(began)) > 0:
                    self._wait(leisure)
                    deadline = (now := time.perf_counter()) + BATCH_SECONDS
                    # Callers wait behind each of these turns of the event loop, so they are few.
                    if now > pause_at:
                        later.append(None)
                        pause_at = deadline
                elif self._thread:
                    patience -= self._wait(min(patience, deadline - time.perf_counter()))
                else:
                    while (patience := patience - 1) > 0 and not (self._work or self._closed):
                        yield
                if patience <= 0 or not self._has_more(deadline):
                    break
                later += answers
                is_answering |= bool(answers)
                taken.append(self._work.popleft())
                transactions.begin_turn()
            later += transactions.commit() + answers
        except Exception as error:
            failure = _explain(error)
            later = [*transactions.abort(failure)]
            later += [partial(settle, work.future, None, failure) for work in taken]
        if later and self._thread:
            self._keep_pace(later)
        self.hand_over(later)

    def _keep_pace(self, later: list[Thunk | None]) -> None:
        """Or a busy job would pile up news, and each caller would wait behind all of it."""
        if self._probe.acquire(blocking=time.perf_counter() > self._probed_at + _LAG_SECONDS):
            self._probed_at = time.perf_counter()
            later.append(self._probe.release)

    def _leisure(self, began: float) -> float:
        return min(self._transactions.may_linger(), began + LINGER_SECONDS - time.perf_counter())

    def _turn(self, taken: list[_Work], deadline: float) -> tuple[list[Thunk], list[Thunk]]:
        """Do the last of `taken` and all that waits. Give the answers for now, and for later."""
        at_once: list[Thunk] = []
        answers: list[Thunk] = []
        while True:
            work = taken[-1]
            try:
                value = work.run()
            except Error as error:
                answers.append(partial(settle, work.future, None, error))
            else:
                if work.future:
                    answer = partial(settle, work.future, value, None)
                    (at_once if value is AT_ONCE else answers).append(answer)
            if self._transactions.must_commit() or not self._has_more(deadline):
                return at_once, answers
            taken.append(self._work.popleft())

    def _has_more(self, deadline: float) -> bool:
        is_late = self._thread and time.perf_counter() > deadline
        return bool(self._work) and not (is_late or self._work[0].alone)

    def _wait(self, seconds: float) -> float:
        """Wait for work, and say how long that took."""
        began = now = time.perf_counter()
        while True:
            self._listen(began + seconds - now)
            now = time.perf_counter()
            if self._work or now >= began + seconds:
                return now - began

    def hand_over(self, thunks: Sequence[Thunk | None]) -> None:
        """Have the event loop do these, after all that it was handed before."""
        if self._thread is None:
            self._deliver(thunks)
        elif thunks and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._deliver, thunks)

    def _deliver(self, thunks: Sequence[Thunk | None]) -> None:
        is_under_way = bool(self._due)
        self._due += thunks
        if thunks and not is_under_way:
            self._do_due()

    def _do_due(self) -> None:
        """In order. At a None, the event loop gets a turn."""
        due = self._due
        while due:
            if (thunk := due.popleft()) is None:
                self._loop.call_soon(self._do_due)
                return
            try:
                thunk()
            except Exception:
                _LOGGER.exception("Error after a commit")


def settle(future: asyncio.Future[Any] | None, value: object, error: Exception | None) -> None:
    if future is None or future.done():
        return
    if error is None:
        future.set_result(value)
    else:
        future.set_exception(error)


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
