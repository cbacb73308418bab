"""Starts the worker of sequences as a thread, which takes a millisecond and no memory."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor

from ....kernel import Child, WorkerSpec


class ThreadLauncher:
    async def launch(self, spec: WorkerSpec) -> Child:
        ours, theirs = socket.socketpair()
        try:
            reader, writer = await asyncio.open_connection(sock=ours)
        except BaseException:
            theirs.close()
            raise
        return _Thread(reader, writer, theirs)


def _serve(connection: socket.socket) -> None:
    # Here, as a home without sequences need not hold the worker's code.
    from ....user.wcdcos.worker import threaded

    threaded.run(connection)


class _Thread:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, theirs: socket.socket
    ) -> None:
        self.reader = reader
        self.writer = writer
        # Not Home Assistant's executor, whose threads are for short work.
        self._executor = ThreadPoolExecutor(1, "wcdcos sequences")
        self._ended = asyncio.wrap_future(self._executor.submit(_serve, theirs))

    def kill(self) -> None:
        self.writer.transport.abort()

    async def wait(self) -> str:
        await asyncio.wait([self._ended])
        # The thread's work is over, so this does not block.
        self._executor.shutdown()
        return repr(error) if (error := self._ended.exception()) else "it was stopped"
