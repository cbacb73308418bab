"""A worker that has an OS process to itself."""

import asyncio
import gc
import io
import logging
import os
import socket
import sys
import threading
from contextlib import closing
from typing import NoReturn

from .. import abi
from ..values import dumps
from .link import Link, serve
from .loader import load_app
from .steps import log_target


class _JobOutput(io.TextIOBase):
    """Sends printed lines to the log of the job that printed them."""

    def __init__(self, level: str) -> None:
        self._level = level
        self._partial = ""

    def write(self, text: str) -> int:
        lines, newline, self._partial = (self._partial + text).rpartition("\n")
        if newline and (process := log_target()):
            process.log(lines, self._level)
        return len(text)


class _JobLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if process := log_target():
            process.log(self.format(record), record.levelname.lower())


def preload(everything: bool) -> None:
    """Run in the process that forks workers. Pipelines and agents are a third of `everything`."""
    # Python fills caches and tunes code as it runs, which each worker would do to its own copy.
    for _ in range(10):
        if everything:
            from ..flows.loading import warm_up

            warm_up()
        ours, theirs = socket.socketpair()
        with theirs, closing(asyncio.new_event_loop()) as loop:
            theirs.sendall(abi.frame([dumps(["load", "none", os.path.dirname(__file__), False])]))
            theirs.shutdown(socket.SHUT_WR)
            loop.run_until_complete(_serve(ours))
            loop.run_until_complete(asyncio.sleep(0))


async def _serve(stream: socket.socket) -> None:
    reader, writer = await asyncio.open_connection(sock=stream)
    await serve(reader, Link(writer, load_app))


def main(descriptor: int) -> NoReturn:
    """Serve the kernel on this socket until it closes."""
    # The default has a window of jobs walked several times before they end.
    gc.set_threshold(20_000)
    threading.stack_size(2 * 1024 * 1024)
    sys.stdout, sys.stderr = _JobOutput("info"), _JobOutput("error")
    logging.basicConfig(level=logging.INFO, format="%(name)s: %(message)s", handlers=[_JobLog()])
    asyncio.new_event_loop().run_until_complete(_serve(socket.socket(fileno=descriptor)))
    # An orderly exit would unwind the waiting jobs and run their `finally` blocks.
    os._exit(0)
