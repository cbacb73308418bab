"""The event loop's side of the workers: their starts, their ends and their watchdogs."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from ....user.wcdcos import abi
from ....user.wcdcos.errors import Unavailable
from ....user.wcdcos.values import dumps
from ...core.times import NEVER
from ...core.writer import Writer
from .launch import Child, Launcher, LaunchError, WorkerSpec
from .lines import Line, line_to

if TYPE_CHECKING:
    from ..jobs.executions import Worker

# A worker's own timer ends an overdue job; the watchdog is for one whose loop stands still.
_MARGIN_SECONDS = 1.0


class Inbox(Protocol):
    def hear(self, system: Any, worker: Worker, backlog: deque[Any]) -> object: ...

    def exited(self, system: Any, worker: Worker, reason: str, hung: bool) -> None: ...

    def not_launched(self, system: Any, worker: Worker, error: LaunchError) -> None: ...


class _Watchdog:
    """It lives on the writer, which knows what has been heard. The event loop only wakes it."""

    def __init__(self, writer: Writer, line: Line, on_hang: Callable[[], None]) -> None:
        self.has_barked = False
        self._loop = asyncio.get_running_loop()
        self._writer = writer
        self._line = line
        self._on_hang = on_hang
        self._patience: float | None = None
        self._due = NEVER
        self._is_wary = self._is_stopped = False
        self._timer: asyncio.TimerHandle | None = None

    def watch(self, patience: float | None) -> None:
        if self._patience is None:
            self._line.heard_at = time.monotonic()
        self._patience = patience
        # A timer that rings too early is set again then, which is cheaper than after each frame.
        if (due := self._limit()) < self._due:
            self._wake_at(due)

    def _limit(self) -> float:
        return self._line.heard_at + (self._patience or NEVER) + _MARGIN_SECONDS

    def _wake_at(self, due: float) -> None:
        self._due = due
        self._writer.hand_over([partial(self._arm, due)])

    def _check(self) -> None:
        now, was_wary = time.monotonic(), self._is_wary
        self._is_wary = now >= self._limit()
        if not self._is_wary:
            self._wake_at(self._limit())
        elif not was_wary:
            # The whole machine may have stood still.
            self._wake_at(now + 0.25)
        else:
            self.has_barked = True
            self._writer.hand_over([self._on_hang])

    def _arm(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        if due != NEVER and not self._is_stopped:
            check = partial(self._writer.post, self._check, alone=True)
            self._timer = self._loop.call_later(due - time.monotonic(), check)

    def stop(self) -> None:
        """For the event loop."""
        self._is_stopped = True
        self._arm(NEVER)


class _Connection:
    def __init__(self) -> None:
        self.task: asyncio.Task[None] | None = None
        self.child: Child | None = None
        self.line: Line | None = None
        self.watchdog: _Watchdog | None = None

    def kill(self) -> None:
        if self.watchdog:
            self.watchdog.stop()
        if self.line:
            self.line.cut()
        if self.child:
            self.child.kill()
        elif self.task:
            self.task.cancel()


class Pool:
    def __init__(
        self, launcher: Launcher, writer: Writer, system: Callable[[], Any], inbox: Inbox
    ) -> None:
        self._launcher = launcher
        self._writer = writer
        self._system = system
        self._inbox = inbox
        self._connections: dict[Worker, _Connection] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def launch(self, worker: Worker, spec: WorkerSpec) -> None:
        if self._closed:
            return
        connection = self._connections[worker] = _Connection()
        connection.task = asyncio.create_task(
            self._attend(worker, spec, connection), name=f"wcdcos worker {spec.app}"
        )
        self._tasks.add(connection.task)
        connection.task.add_done_callback(self._tasks.discard)

    def send(self, worker: Worker, data: bytes) -> None:
        """This and `watch` are for the writer."""
        if (connection := self._connections.get(worker)) and connection.line:
            connection.line.send(data)

    def watch(self, worker: Worker, patience: float | None) -> None:
        if (connection := self._connections.get(worker)) and connection.watchdog:
            connection.watchdog.watch(patience)

    def kill(self, worker: Worker) -> None:
        if connection := self._connections.pop(worker, None):
            connection.kill()

    def kill_all(self) -> None:
        for worker in list(self._connections):
            self.kill(worker)

    async def close(self) -> None:
        self._closed = True
        self.kill_all()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _attend(self, worker: Worker, spec: WorkerSpec, connection: _Connection) -> None:
        # When storage fails, the kernel has already let go of every worker.
        with suppress(Unavailable):
            try:
                child = connection.child = await self._launcher.launch(spec)
            except LaunchError as error:
                await self._writer.run(
                    partial(self._inbox.not_launched, self._system(), worker, error)
                )
                return
            reason = None
            try:
                await self._converse(worker, spec, connection, child)
            except abi.ProtocolError as error:
                reason = f"it broke the wire format: {error}"
            except OSError:
                pass
            finally:
                connection.kill()
                ending = await child.wait()
            if self._connections.get(worker) is connection:
                hung = bool(connection.watchdog and connection.watchdog.has_barked)
                await self._writer.run(
                    partial(self._inbox.exited, self._system(), worker, reason or ending, hung)
                )

    async def _converse(
        self, worker: Worker, spec: WorkerSpec, connection: _Connection, child: Child
    ) -> None:
        line = line_to(child, self._writer, partial(self._inbox.hear, self._system(), worker))
        connection.line = line
        connection.watchdog = _Watchdog(self._writer, line, connection.kill)
        connection.watchdog.watch(worker.patience)
        await line.serve(
            abi.frame([dumps(["load", spec.app, spec.code and str(spec.code), False])])
        )
