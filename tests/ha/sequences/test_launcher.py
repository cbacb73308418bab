"""The thread that runs sequences."""

import asyncio
import socket

import pytest

from custom_components.wcdcos.bridge.automations.sequences.launcher import ThreadLauncher


async def test_a_start_that_is_cancelled_leaves_no_socket_open(monkeypatch):
    pair = socket.socketpair()
    monkeypatch.setattr(socket, "socketpair", lambda: pair)
    starting = asyncio.create_task(ThreadLauncher().launch(None))
    await asyncio.sleep(0)

    starting.cancel()

    with pytest.raises(asyncio.CancelledError):
        await starting
    await asyncio.sleep(0)
    assert [end.fileno() for end in pair] == [-1, -1]
