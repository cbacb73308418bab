"""Carries frames between the kernel and one worker."""

import asyncio
import socket
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from selectors import EVENT_READ, EVENT_WRITE
from typing import Any

from ....user.wcdcos import abi
from ...core.writer import Writer, settle
from .launch import Child

_BEAT = b"[]"
# From 128 KiB on, an allocator maps new pages for each read.
_CHUNK = 96 * 1024

type Hear = Callable[[deque[Any]], object]
"""Takes a turn's messages off the backlog, in a transaction."""


def line_to(child: Child, writer: Writer, hear: Hear) -> Line:
    is_direct = writer.has_thread and isinstance(child.writer, asyncio.StreamWriter)
    return (_DirectLine if is_direct else Line)(child, writer, hear)


class Line:
    """By way of the event loop. For tests, whose writer has no thread or workers no socket."""

    def __init__(self, child: Child, writer: Writer, hear: Hear) -> None:
        self.heard_at = time.monotonic()
        self._child = child
        self._writer = writer
        self._hear = hear
        self._frames = abi.FrameReader()
        self._backlog: deque[Any] = deque()
        self._is_cut = False

    def send(self, data: bytes) -> None:
        """For the writer."""
        if not self._child.writer.is_closing():
            self._writer.hand_over([partial(self._child.writer.write, data)])

    async def serve(self, greeting: bytes) -> None:
        """Until either side ends it."""
        self.send(greeting)
        while not self._is_cut and (data := await self._child.reader.read(_CHUNK)):
            self._take(data)
            while self._backlog and not self._is_cut:
                await self._writer.run(self._turn)
                await self._child.writer.drain()

    def cut(self) -> None:
        self._is_cut = True

    def _take(self, data: bytes) -> None:
        self.heard_at = time.monotonic()
        self._backlog += [body for body in self._frames.feed(data) if body != _BEAT]

    def _turn(self) -> object:
        outcome = self._hear(self._backlog)
        # The time that the kernel takes is not the worker's.
        self.heard_at = time.monotonic()
        return outcome


class _DirectLine(Line):
    """The writer's thread uses the socket itself, which halves the wake-ups that a call takes."""

    def __init__(self, child: Child, writer: Writer, hear: Hear) -> None:
        super().__init__(child, writer, hear)
        transport: Any = child.writer.transport
        if transport.is_closing():
            raise ConnectionResetError
        transport.pause_reading()
        # Each thread has a descriptor of its own to close.
        self._original: socket.socket = transport.get_extra_info("socket")
        self._socket = self._original.dup()
        self._unsent = bytearray()
        self._is_due = False
        self._has_ended = False
        self._ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def send(self, data: bytes) -> None:
        if not self._has_ended:
            self._unsent += data
            self._write()
            self._watch()

    async def serve(self, greeting: bytes) -> None:
        self.send(greeting)
        await self._ended

    def cut(self) -> None:
        """The writer then finds the socket at its end."""
        super().cut()
        with suppress(OSError):
            self._original.shutdown(socket.SHUT_RDWR)

    def _watch(self) -> None:
        # A worker that does not read its answers gets no more of them.
        events = EVENT_WRITE if self._unsent or self._backlog else EVENT_READ
        self._writer.watch(self._socket, events, self._on_ready)

    def _write(self) -> None:
        try:
            del self._unsent[: self._socket.send(self._unsent)]
        except BlockingIOError:
            pass
        except OSError:
            # What it said before it died is still to be read.
            self._unsent.clear()

    def _on_ready(self) -> None:
        if self._is_cut:
            self._end(None)
        elif self._unsent:
            self.heard_at = time.monotonic()
            self._write()
            self._watch()
        elif (self._backlog or self._read()) and not self._is_due:
            self._is_due = True
            self._writer.add(self._turn)

    def _read(self) -> bool:
        try:
            if not (data := self._socket.recv(_CHUNK)):
                raise ConnectionResetError
            self._take(data)
        except BlockingIOError:
            pass
        except (OSError, abi.ProtocolError) as error:
            self._end(error if isinstance(error, abi.ProtocolError) else None)
        return bool(self._backlog)

    def _turn(self) -> None:
        self._is_due = False
        if not self._is_cut:
            super()._turn()
            self._watch()

    def _end(self, error: Exception | None) -> None:
        self._has_ended = self._is_cut = True
        self._writer.unwatch(self._socket)
        self._socket.close()
        self._writer.hand_over([partial(settle, self._ended, None, error)])
