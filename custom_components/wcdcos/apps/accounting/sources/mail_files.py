"""Reading the files in `mail/`."""

import asyncio
import hashlib
import io
from collections.abc import AsyncIterator, Buffer, Iterator
from dataclasses import replace
from functools import partial

from wcdcos import Context, Error, FileInfo

from ..ledger import receipts
from ..ledger.history import MOST_PROBLEMS
from ..ledger.plans import Piece, Plan, Problem, carry_out
from ..ledger.store import MAIL_FILES, Data, each
from ..receipts.model import READER, Reading, Scan
from .folders import files_in, stamp

FOLDER = "mail"
# Files up to this size are fetched side by side. Others are streamed.
SMALL = 2**20
GROUP_BYTES = 8 * SMALL


async def read_mail_files(ctx: Context) -> list[Problem]:
    return (await carry_out(ctx, FOLDER, partial(_plan, ctx))).problems


async def unread(ctx: Context) -> list[str]:
    return await ctx.app.collection(MAIL_FILES).missing(await _listing(ctx))


async def _listing(ctx: Context) -> dict[str, FileInfo]:
    """The files, each by an id that changes with it, and with what can read it."""
    reader = READER, bool(ctx.settings.get("model"))
    return {
        hashlib.sha256(f"{file.path} {stamp(file)} {reader}".encode()).hexdigest()[:24]: file
        for file in await files_in(ctx, FOLDER)
    }


async def forget(ctx: Context, path: str) -> Plan:
    """Have the file count as unread, in case it is put back as it was."""
    piece = Piece()
    for id, file in (await _listing(ctx)).items():
        if file.path == path:
            piece.delete(MAIL_FILES, id)
    yield piece


async def _plan(ctx: Context) -> Plan:
    files = await _listing(ctx)
    new = await ctx.app.collection(MAIL_FILES).missing(files)
    done = 0
    for group in _groups({id: files[id] for id in new}):
        ctx.progress(done, len(new))
        done += len(group)
        async for piece in _read_group(ctx, group):
            yield piece

    piece = Piece()
    async for failed in each(ctx, MAIL_FILES, {"failed": True}):
        if file := files.get(failed["id"]):
            piece.problems += [Problem(file.path, it) for it in failed["problems"]]
    yield piece


def _groups(files: dict[str, FileInfo]) -> Iterator[dict[str, FileInfo]]:
    group: dict[str, FileInfo] = {}
    size = 0
    for id, file in files.items():
        if group and (len(group) == receipts.AT_ONCE or size + file.size > GROUP_BYTES):
            yield group
            group, size = {}, 0
        group[id], size = file, size + file.size
    if group:
        yield group


async def _read_group(ctx: Context, files: dict[str, FileInfo]) -> Plan:
    """A file counts as read in the commit of its last receipts, or after it."""
    small = [file.path for file in files.values() if file.size <= SMALL]
    fetched = await asyncio.gather(*map(ctx.app.files.read, small), return_exceptions=True)
    contents = dict(zip(small, fetched, strict=True))
    found: list[Reading] = []
    read: list[Data] = []
    unreached: list[Problem] = []
    for id, file in files.items():
        problems: list[str] = []
        try:
            async for reading in readings_of(ctx, file, contents.pop(file.path, None)):
                reading.source = file.path
                reading.scans = [_placed(scan, file) for scan in reading.scans]
                async for piece in receipts.store_scans(ctx, [reading]):
                    yield piece
                problems += [problem.message for problem in reading.problems]
                found += _portions(reading)
                while len(found) > receipts.AT_ONCE:
                    yield await receipts.store(ctx, found[: receipts.AT_ONCE])
                    del found[: receipts.AT_ONCE]
        except Error as error:
            unreached.append(Problem(file.path, error.message))
            continue
        failure = {"failed": True, "problems": problems[:MOST_PROBLEMS]} if problems else {}
        read.append({"id": id} | failure)
    piece = await receipts.store(ctx, found)
    piece.insert(MAIL_FILES, read)
    piece.problems = unreached
    yield piece


def _portions(reading: Reading) -> list[Reading]:
    """What is to be stored. An export has too many receipts for one commit."""
    if reading.receipts and "exported" in reading.receipts[0].hints:
        return [Reading([receipt], source=reading.source) for receipt in reading.receipts]
    return [replace(reading, scans=[])] if reading.receipts or reading.refused else []


def _placed(scan: Scan, file: FileInfo) -> Scan:
    """A picture that is the file itself needs no copy."""
    typed = file.path.lower().replace(".jpeg", ".jpg").endswith(scan.suffix)
    return replace(scan, path=file.path) if typed and len(scan.content) == file.size else scan


async def readings_of(
    ctx: Context, file: FileInfo, content: bytes | BaseException | None = None
) -> AsyncIterator[Reading]:
    """Each mail is read on the main thread, where its time is limited. Other jobs run between."""
    from ..mail.files import split_file

    name = file.path.partition("/")[2]
    if isinstance(content, BaseException):
        raise content
    if content is not None:
        for read in split_file(name, io.BytesIO(content)):
            await asyncio.sleep(0)
            yield read()
        return
    parts = split_file(name, io.BufferedReader(_Download(ctx.app.files.stream(file.path))))
    while part := await asyncio.to_thread(lambda: next(parts, None)):
        yield part()


class _Download(io.RawIOBase):
    """Lets a thread read a file as it arrives, so that no mailbox is in memory whole."""

    def __init__(self, chunks: AsyncIterator[bytes]) -> None:
        self._chunks = chunks
        self._loop = asyncio.get_running_loop()
        self._chunk = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        if not (size := self._chunk.readinto(buffer)):
            arriving = asyncio.run_coroutine_threadsafe(self._next(), self._loop)
            self._chunk = io.BytesIO(arriving.result())
            size = self._chunk.readinto(buffer)
        return size

    async def _next(self) -> bytes:
        return await anext(self._chunks, b"")
