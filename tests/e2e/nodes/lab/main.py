import hashlib
import logging
import os
import socket
import tempfile
import time
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from wcdcos import Context, Error, function

VERSION = 1


def version():
    return VERSION


def nap(seconds):
    with tempfile.NamedTemporaryFile(suffix=".busy"):
        print("napping")
        time.sleep(seconds)
    logging.warning("awake")
    return seconds


def reach(paths, port):
    import defusedxml

    try:
        socket.create_connection(("127.0.0.1", port)).close()
        connected = True
    except OSError:
        connected = False
    try:
        allocated = bool(bytearray(300 * 2**20))
    except MemoryError:
        allocated = False
    readable = [path for path in paths if os.access(path, os.R_OK) and Path(path).read_bytes()]
    return [defusedxml.__name__, connected, allocated, readable]


def crash():
    os._exit(3)


class Blurred(ValueError):
    pass


def refuse():
    raise Blurred("too dark")


@function
async def remotely(ctx: Context, name: str, args: list | None = None, tag: str = "gpu"):
    return await ctx.step(globals()[name], *args or (), on=tag)


@function
async def patiently(ctx: Context, seconds: float):
    first = await ctx.step(time_ns, on="gpu")
    ctx.log(first)
    return [first, await ctx.step(nap, seconds, on="gpu")]


def time_ns():
    return str(time.time_ns())


@function(timeout=10)
async def hastily(ctx: Context, seconds: float):
    return await ctx.step(nap, seconds, on="gpu")


@dataclass
class Parcel:
    due: date


async def postpone(parcel: Parcel, *, by: timedelta) -> Parcel:
    return Parcel(parcel.due + by)


@function
async def typed(ctx: Context) -> str:
    later = await ctx.step(postpone, Parcel(date(2026, 1, 31)), by=timedelta(days=1), on="gpu")
    return later.due.isoformat()


def digests(one, more):
    return [hashlib.sha256(it).hexdigest() for it in (one, *more)]


@function
async def files(ctx: Context, size: int):
    content = bytes(range(256)) * (size // 256)
    await ctx.app.files.write("a b.bin", content[1:])
    more = [ctx.resource("file://app/a%20b.bin"), b"", b"small"]
    found = await ctx.step(digests, content, more=more, on="gpu")
    left = await ctx.process.files.list()
    return [found == digests(content, [content[1:], b"", b"small"]), len(left)]


@function(retries=1, backoff=0)
async def stubborn(ctx: Context):
    try:
        await ctx.step(refuse, on="gpu")
    except Blurred as error:
        return str(error)


@function
async def misused(ctx: Context):
    mistakes = (
        ctx.step(lambda: 1, on="gpu"),
        ctx.step(os.getcwd, on="gpu"),
        ctx.step(nap, on="gpu"),
        ctx.step(nap, {1}, on="gpu"),
        ctx.step(nap, 0, on=True),
        ctx.step(nap, 0, on="other"),
    )
    found = []
    for mistake in mistakes:
        try:
            await mistake
        except Error as error:
            found.append(error.message)
    return found
