"""The files of a scope."""

import base64
import builtins
import hashlib
from collections.abc import AsyncIterable, AsyncIterator
from dataclasses import dataclass

from .abi import FILE_CHUNK
from .errors import Error, Invalid, LimitExceeded
from .runtime import Process
from .values import MAX_FILE, MIB, Json


@dataclass(frozen=True)
class FileInfo:
    path: str
    size: int
    modified: float


class Files:
    """Paths are relative to the scope and use `/`."""

    def __init__(self, process: Process, scope: str) -> None:
        self._process = process
        self._scope = scope

    async def _call(self, verb: str, idle: bool = False, **arguments: Json) -> Json:
        request = {"scope": self._scope} | arguments
        return await self._process.call(f"files.{verb}", request, self._scope, idle=idle)

    async def _move(self, verb: str, **arguments: Json) -> Json:
        return await self._process.request(f"files.{verb}", {"scope": self._scope} | arguments)

    async def read(self, path: str) -> bytes:
        return b"".join([chunk async for chunk in self.stream(path)])

    async def read_text(self, path: str, encoding: str = "utf-8-sig") -> str:
        return (await self.read(path)).decode(encoding)

    async def stream(self, path: str) -> AsyncIterator[bytes]:
        """Yield a file in pieces. Only its hash is recorded; a replay fetches it again."""
        opened = await self._call("open", path=path)
        digest = hashlib.sha256()
        for offset in range(0, opened["size"], FILE_CHUNK):
            piece = await self._move("read", path=path, offset=offset, sha256=opened["sha256"])
            # What was appended since is not part of what this job opened.
            digest.update(chunk := base64.b64decode(piece)[: opened["size"] - offset])
            if offset + FILE_CHUNK >= opened["size"] and digest.hexdigest() != opened["sha256"]:
                raise Error(f'"{path}" has changed since this job opened it.', code="file_changed")
            yield chunk

    async def write(self, path: str, content: bytes | str | AsyncIterable[bytes]) -> None:
        """Replace a file whole: a reader sees the old content or the new, never a part."""
        if isinstance(content, str):
            content = content.encode()
        elif isinstance(content, bytearray | memoryview):
            content = bytes(content)
        elif not isinstance(content, bytes | AsyncIterable):
            raise Invalid(f"A file takes bytes or text, not {type(content).__name__}.")
        if isinstance(content, bytes) and len(content) > MAX_FILE:
            raise LimitExceeded(f'"{path}" is past the limit of {MAX_FILE // MIB} MiB for a file.')
        if isinstance(content, bytes) and len(content) <= FILE_CHUNK:
            await self._commit(path, hashlib.sha256(content).hexdigest(), data=_encoded(content))
            return
        staged = await self._stage(content)
        try:
            await self._commit(path, **staged)
        finally:
            # On a replay or after a failure, the upload has not become a file.
            self._discard(staged["upload"])

    async def _stage(self, content: bytes | AsyncIterable[bytes]) -> dict[str, Json]:
        """The arguments for `_commit`. It has no effect, so a step may do it."""
        digest = hashlib.sha256()
        upload = None
        try:
            async for chunk in _chunks(content):
                digest.update(chunk)
                upload = await self._move("stage", upload=upload, data=_encoded(chunk))
        except BaseException:
            self._discard(upload)
            raise
        return {"sha256": digest.hexdigest(), "upload": upload}

    def _discard(self, upload: str | None) -> None:
        if upload:
            self._process.notify("files.discard", {"upload": upload})

    async def _commit(self, path: str, sha256: str, **content: Json) -> None:
        request = {"scope": self._scope, "path": path}
        identity = request | {"sha256": sha256}
        await self._process.call("files.write", request | content, self._scope, identity=identity)

    async def delete(self, path: str) -> bool:
        """Delete a file, and tell whether there was one."""
        return bool(await self._call("delete", path=path))

    async def list(self, folder: str = "") -> builtins.list[FileInfo]:
        """The files in a folder and below it, by path."""
        found: builtins.list[FileInfo] = []
        cursor = None
        while True:
            page = await self._call("list", folder=folder, cursor=cursor)
            found += [FileInfo(**entry) for entry in page["files"]]
            if (cursor := page["cursor"]) is None:
                return found

    async def watch(self, folder: str = "") -> AsyncIterator[str]:
        """Yield the path of each file in or below a folder that is written or deleted from now."""
        position = await self._call("watch")
        while True:
            answer = await self._call("changes", idle=True, folder=folder, after=position)
            position = answer["position"]
            for path in answer["changes"]:
                yield path


def _encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


async def _chunks(content: bytes | AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """Full pieces, so that a stream of short lines does not cost a request each."""
    if isinstance(content, bytes):
        for offset in range(0, len(content), FILE_CHUNK):
            yield content[offset : offset + FILE_CHUNK]
        return
    buffer = bytearray()
    async for piece in content:
        buffer += piece
        while len(buffer) >= FILE_CHUNK:
            yield bytes(buffer[:FILE_CHUNK])
            del buffer[:FILE_CHUNK]
    if buffer:
        yield bytes(buffer)
