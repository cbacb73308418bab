"""The launcher's end of the process that forks workers. See `confine/zygote.py`."""

import asyncio
import json
import os
import selectors
import socket
from collections.abc import Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any, Self

from .confine.plan import NUMBER, Preload, Setup
from .view import PYTHON

_BOOT = (
    "import sys; sys.path.append(sys.argv[1]); from confine.zygote import run; "
    "sys.path.pop(); run(int(sys.argv[2]), sys.argv[3])"
)


class Zygote:
    def __init__(self, process: asyncio.subprocess.Process, control: socket.socket) -> None:
        self._process = process
        self._control = control
        self._turn = asyncio.Lock()
        self._ended = asyncio.create_task(process.communicate(), name="wcdcos zygote")

    @classmethod
    async def start(cls, setup: Setup, variables: dict[str, str]) -> Self:
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                process = await asyncio.create_subprocess_exec(
                    # Not -I, which would ignore the hash seed. The last argument is for `ps`.
                    *(PYTHON, "-SsP", "-Xutf8", "-c", _BOOT, str(Path(__file__).parent)),
                    *(str(theirs.fileno()), json.dumps(setup), "wcdcos-worker"),
                    env=variables,
                    stdin=DEVNULL,
                    stdout=DEVNULL,
                    stderr=PIPE,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            except BaseException:
                ours.close()
                raise
        return cls(process, ours)

    @property
    def is_alive(self) -> bool:
        """It never writes to this socket, which so turns readable the moment that it dies."""
        with selectors.PollSelector() as selector:
            selector.register(self._control, selectors.EVENT_READ)
            return not selector.select(0)

    async def fork(self, preload: Preload, descriptors: Sequence[int]) -> tuple[int, socket.socket]:
        """Give a new worker's pid, and where `read_number` will find its exit code."""
        report, theirs = socket.socketpair()
        report.setblocking(False)
        try:
            # One at a time, so that the socket always has room.
            async with self._turn:
                with theirs:
                    request = [theirs.fileno(), *descriptors]
                    socket.send_fds(self._control, [bytes([preload])], request)
                pid = await read_number(report)
            if pid is None:
                _, said = await asyncio.shield(self._ended)
                cause = said.decode(errors="replace").strip().rpartition("\n")[2]
                raise OSError(f"Python ended with code {self._process.returncode}. {cause}".strip())
            if pid < 0:
                raise OSError(-pid, os.strerror(-pid))
        except BaseException:
            theirs.close()
            report.close()
            raise
        return pid, report

    def stop(self) -> asyncio.Future[Any]:
        """It ends once its workers have."""
        self._control.close()
        return self._ended


async def read_number(report: socket.socket) -> int | None:
    """None if the zygote has died."""
    data = await asyncio.get_running_loop().sock_recv(report, NUMBER.size)
    return NUMBER.unpack(data)[0] if data else None
