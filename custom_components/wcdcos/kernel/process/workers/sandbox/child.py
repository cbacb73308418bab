"""A worker process as the kernel holds it: its stream, its end, and why it ended."""

import asyncio
import fcntl
import json
import os
import shutil
import signal
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL
from typing import Self

from .confine.plan import CONFINED, Plan
from .view import PYTHON

_BOOT = (
    "import sys; sys.path.append(sys.argv[1]); from confine.start import run; "
    "sys.path.pop(); run(int(sys.argv[2]))"
)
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
        self, process: asyncio.subprocess.Process, lifeline: _Lifeline, last_words: int, temp: Path
    ) -> None:
        self.pid = process.pid
        self.watch = lifeline.watch
        self._lifeline = lifeline
        self._killed = False
        self._ended = asyncio.create_task(self._see_out(process, last_words, temp))

    @classmethod
    async def spawn(cls, app: str, temp: Path) -> Self:
        """Start a process that waits for its plan. `temp` is removed when it ends."""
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
            process = await asyncio.create_subprocess_exec(
                # Not -I, which would ignore the hash seed. The last argument is for `ps`.
                *(PYTHON, "-SsP", "-Xutf8", "-c", _BOOT, str(Path(__file__).parent)),
                *(str(theirs.fileno()), f"wcdcos-worker:{app}"),
                env={"PYTHONHASHSEED": "0"},
                stdin=DEVNULL,
                stdout=DEVNULL,
                stderr=stderr,
                pass_fds=[fd for fd in (theirs.fileno(), lifeline.watch) if fd is not None],
                start_new_session=True,
            )
            with suppress(ProcessLookupError):
                lifeline.tie(process.pid)
            loop = asyncio.get_running_loop()
            reader = asyncio.StreamReader()
            transport, protocol = await loop.create_unix_connection(
                lambda: _Stream(reader), sock=ours
            )
            on_failure.pop_all()
        child = cls(process, lifeline, last_words, temp)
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
        self, process: asyncio.subprocess.Process, last_words: int, temp: Path
    ) -> str:
        said = ""
        try:
            code = await process.wait()
            with suppress(BlockingIOError):
                said = " ".join(os.read(last_words, 1000).decode(errors="replace").split())
        finally:
            self._lifeline.cut()
            os.close(last_words)
        cause = self._describe(code)
        await asyncio.to_thread(shutil.rmtree, temp, ignore_errors=True)
        return f"{cause}: {said}" if said else cause

    def _describe(self, code: int) -> str:
        if code >= 0:
            return f"exit code {code}"
        if code == -signal.SIGKILL:
            return "stopped" if self._killed else "signal 9 (Killed), perhaps for lack of memory"
        return f"signal {-code} ({signal.strsignal(-code)})"
