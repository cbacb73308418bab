"""A worker process as the kernel holds it: its stream, its end, and why it ended."""

import asyncio
import fcntl
import json
import os
import signal
import socket
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from typing import Self

from .confine.plan import CONFINED, Plan, Preload
from .zygote import Zygote, read_number

HAS_SETSIG = hasattr(fcntl, "F_SETSIG")


class _Lifeline:
    """A pipe whose closing, by us or by HA's death, kills a process group.

    Linux sends the signal of our choice to the owner of one end when the other closes. Unlike
    PDEATHSIG, this reaches descendants, outlasts a change of uid and the thread that forked,
    and is beyond the worker's reach. Elsewhere a small process in the group waits on `watch`.
    """

    def __init__(self) -> None:
        self._ends = list(os.pipe())
        self.watch = None if HAS_SETSIG else self._ends[0]

    def tie(self, group: int) -> None:
        if self.watch is None:
            # Both ends, because a dying process closes them in no promised order.
            for end in self._ends:
                fcntl.fcntl(end, fcntl.F_SETOWN, -group)
                fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)

    def cut(self) -> None:
        while self._ends:
            os.close(self._ends.pop())


class _Stream(asyncio.StreamReaderProtocol):
    def eof_received(self) -> bool:
        """Close our end along with the worker's."""
        super().eof_received()
        return False


class WorkerProcess:
    """The `Child` that `ProcessLauncher` returns."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    def __init__(
        self,
        pid: int,
        report: socket.socket,
        lifeline: _Lifeline,
        last_words: int,
        clear_up: Callable[[], Awaitable[None]],
    ) -> None:
        self.pid = pid
        self._lifeline = lifeline
        self._killed = False
        self._ended = asyncio.create_task(self._see_out(report, last_words, clear_up))

    @classmethod
    async def spawn(
        cls, zygote: Zygote, preload: Preload, clear_up: Callable[[], Awaitable[None]]
    ) -> Self:
        """Start a process that waits for its plan. `clear_up` follows its end."""
        with ExitStack() as on_failure, ExitStack() as their_ends:
            lifeline = _Lifeline()
            on_failure.callback(lifeline.cut)
            ours, theirs = socket.socketpair()
            on_failure.enter_context(ours)
            their_ends.enter_context(theirs)
            last_words, stderr = os.pipe()
            on_failure.callback(os.close, last_words)
            their_ends.callback(os.close, stderr)
            os.set_blocking(last_words, False)
            descriptors = [fd for fd in (theirs.fileno(), stderr, lifeline.watch) if fd is not None]
            pid, report = await zygote.fork(preload, descriptors)
            on_failure.enter_context(report)
            with suppress(ProcessLookupError):
                lifeline.tie(pid)
            loop = asyncio.get_running_loop()
            reader = asyncio.StreamReader()
            transport, protocol = await loop.create_unix_connection(
                lambda: _Stream(reader), sock=ours
            )
            on_failure.pop_all()
        child = cls(pid, report, lifeline, last_words, clear_up)
        child.reader, child.writer = reader, asyncio.StreamWriter(transport, protocol, reader, loop)
        return child

    async def confine(self, plan: Plan) -> bool:
        """Send the plan, and say whether the process could carry it out."""
        self.writer.write(json.dumps(plan).encode() + b"\n")
        try:
            return await self.reader.read(1) == CONFINED
        except ConnectionError:
            return False

    def kill(self) -> None:
        self._killed = True
        self._lifeline.cut()
        self.writer.transport.abort()

    async def wait(self) -> str:
        return await asyncio.shield(self._ended)

    async def _see_out(
        self, report: socket.socket, last_words: int, clear_up: Callable[[], Awaitable[None]]
    ) -> str:
        said = ""
        try:
            code = await read_number(report)
            with suppress(BlockingIOError):
                said = " ".join(os.read(last_words, 1000).decode(errors="replace").split())
        finally:
            self._lifeline.cut()
            os.close(last_words)
            report.close()
        cause = self._describe(code)
        await clear_up()
        return f"{cause}: {said}" if said else cause

    def _describe(self, code: int | None) -> str:
        if code is None:
            return "the process that forked it was killed"
        if code >= 0:
            return f"exit code {code}"
        if code == -signal.SIGKILL:
            return "stopped" if self._killed else "signal 9 (Killed), perhaps for lack of memory"
        return f"signal {-code} ({signal.strsignal(-code)})"
