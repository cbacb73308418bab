"""The worker of the app `home`. It runs only our own code, so a thread will do."""

import asyncio
import socket
from collections.abc import Mapping
from pathlib import Path

from ..flows.sequences import SequenceRunner
from ..functions import Runnable
from .link import Link, serve


def run(connection: socket.socket) -> None:
    """Serve the kernel until it closes the socket. The loop is our own, as `serve` patches it."""

    async def serve_socket() -> None:
        reader, writer = await asyncio.open_connection(sock=connection)
        try:
            await serve(reader, Link(writer, _load))
        finally:
            writer.transport.abort()
            # The transport closes its socket on the loop's next turn.
            await asyncio.sleep(0)

    # Not `asyncio.run`, which would cancel the waiting jobs on its way out.
    loop = asyncio.SelectorEventLoop()
    try:
        loop.run_until_complete(serve_socket())
    finally:
        loop.close()


def _load(app: str, folder: Path | None, thorough: bool) -> Mapping[str, Runnable]:
    return {SequenceRunner.name: SequenceRunner()}
