"""Lends copies of an app's files to a model, for the time of one call."""

import base64
import mimetypes
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from homeassistant.core import HomeAssistant

from ...kernel import SYSTEM, Identity, Kernel
from ...user.wcdcos.abi import FILE_CHUNK
from ...user.wcdcos.errors import LimitExceeded

MOST_BYTES = 20 * 2**20


@asynccontextmanager
async def copied(
    hass: HomeAssistant, kernel: Kernel, places: list[dict[str, str]]
) -> AsyncIterator[list[tuple[Path, str]]]:
    """Copies, because the app could put a link in a file's place while the provider opens it.

    Each comes with its type. The kernel has checked that the job may read these `places`.
    """
    copies: list[tuple[Path, str]] = []

    def copy(path: str, content: bytes) -> None:
        kind = mimetypes.guess_file_type(path)[0] or "application/octet-stream"
        with tempfile.NamedTemporaryFile(suffix=Path(path).suffix[:10], delete=False) as target:
            copies.append((Path(target.name), kind))
            target.write(content)

    def remove() -> None:
        for path, _ in copies:
            path.unlink(missing_ok=True)

    try:
        for place in places:
            content = await read_file(kernel, SYSTEM, **place)
            await hass.async_add_executor_job(copy, place["path"], content)
        yield copies
    finally:
        if copies:
            await hass.async_add_executor_job(remove)


async def read_file(kernel: Kernel, who: Identity, scope: str, path: str) -> bytes:
    where = {"scope": scope, "path": path}
    file = await kernel.call(who, "files.open", **where)
    if file["size"] > MOST_BYTES:
        raise LimitExceeded(f'"{path}" is past the limit of {MOST_BYTES >> 20} MiB for a model.')
    chunks = [
        await kernel.call(who, "files.read", **where, offset=offset, sha256=file["sha256"])
        for offset in range(0, file["size"], FILE_CHUNK)
    ]
    return b"".join(map(base64.b64decode, chunks))
