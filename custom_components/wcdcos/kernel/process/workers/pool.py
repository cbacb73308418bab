"""The event loop's side of the workers: their streams and their watchdogs."""

import asyncio
from collections import deque
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from ....user.wcdcos import abi
from ....user.wcdcos.errors import Unavailable
from ....user.wcdcos.values import MIB, dumps
from ...core.state import Run
from .launch import Child, Launcher, LaunchError, WorkerSpec

if TYPE_CHECKING:
    from ..jobs.executions import Worker

_LOAD_SECONDS = 120
# A worker's own timer ends an overdue job; the watchdog is for one whose loop stands still.
_MARGIN_SECONDS = 1.0
_BEAT = b"[]"


class Inbox(Protocol):
    def hear(self, system: Any, worker: Worker, backlog: deque[Any]) -> object: ...

    def exited(self, system: Any, worker: Worker, reason: str, hung: bool) -> None: ...

    def not_launched(self, system: Any, worker: Worker, error: LaunchError) -> None: ...


class _Connection:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.task: asyncio.Task[None] | None = None
        self.child: Child | None = None
        self.patience: float | None = _LOAD_SECONDS
        self.heard_at = self.loop.time()
        self.hung = False
        self._timer: asyncio.TimerHandle | None = None
        self._warned = False

    def watch(self, patience: float | None) -> None:
        if self.patience is None:
            self.heard_at = self.loop.time()
        self.patience = patience
        due = None if patience is None else self.heard_at + patience + _MARGIN_SECONDS
        # One that rings too early is set again then, which is cheaper than after each frame.
        if self._timer and (due is None or due < self._timer.when()):
            self._timer.cancel()
            self._timer = None
        if due is not None and self._timer is None:
            self._timer = self.loop.call_at(due, self._check)

    def _check(self) -> None:
        assert self.patience is not None
        self._timer = None
        if self.loop.time() < self.heard_at + self.patience + _MARGIN_SECONDS - 0.01:
            self._warned = False
            self.watch(self.patience)
        elif not self._warned:
            # Our own loop may be the one that stood still, so first read what has come.
            self._warned = True
            self._timer = self.loop.call_later(0.25, self._check)
        elif self.child:
            self.hung = True
            self.child.kill()


class Pool:
    def __init__(self, launcher: Launcher, run: Run[Any], inbox: Inbox) -> None:
        self._launcher = launcher
        self._run = run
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
        connection = self._connections.get(worker)
        if connection and connection.child and not connection.child.writer.is_closing():
            connection.child.writer.write(data)

    def watch(self, worker: Worker, patience: float | None) -> None:
        if connection := self._connections.get(worker):
            connection.watch(patience)

    def kill(self, worker: Worker) -> None:
        if connection := self._connections.pop(worker, None):
            connection.watch(None)
            if connection.child:
                connection.child.kill()
            elif connection.task:
                connection.task.cancel()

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
                await self._run(partial(self._inbox.not_launched, worker=worker, error=error))
                return
            reason = None
            try:
                await self._converse(worker, spec, connection, child)
            except abi.ProtocolError as error:
                reason = f"it broke the wire format: {error}"
            except ConnectionError:
                pass
            finally:
                connection.watch(None)
                child.kill()
                ending = await child.wait()
            if self._connections.get(worker) is connection:
                exited = partial(self._inbox.exited, worker=worker, hung=connection.hung)
                await self._run(partial(exited, reason=reason or ending))

    async def _converse(
        self, worker: Worker, spec: WorkerSpec, connection: _Connection, child: Child
    ) -> None:
        child.writer.write(
            abi.frame([dumps(["load", spec.app, spec.code and str(spec.code), False])])
        )
        connection.heard_at = connection.loop.time()
        connection.watch(_LOAD_SECONDS)
        frames = abi.FrameReader()
        backlog: deque[Any] = deque()
        while worker in self._connections and (data := await child.reader.read(MIB)):
            backlog.extend(body for body in frames.feed(data) if body != _BEAT)
            while backlog and worker in self._connections:
                # The time that the kernel takes is not the worker's.
                connection.heard_at = connection.loop.time() + 60
                await self._run(partial(self._inbox.hear, worker=worker, backlog=backlog))
                connection.heard_at = connection.loop.time()
                connection.watch(worker.patience)
                # A worker that does not read its answers gets no more of them.
                await child.writer.drain()
            connection.heard_at = connection.loop.time()
