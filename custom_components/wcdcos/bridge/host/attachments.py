"""Lends copies of an app's files to a model, for the time of one call."""

import base64
import mimetypes
import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from homeassistant.core import HomeAssistant
from homeassistant.util.hass_dict import HassKey

from ...kernel import Identity, Kernel
from ...user.wcdcos.abi import FILE_CHUNK
from ...user.wcdcos.errors import LimitExceeded

MOST_BYTES = 20 * 2**20
SOURCE = "wcdcos"
LENT: HassKey[dict[str, tuple[Path, str]]] = HassKey("wcdcos_attachments")
"""Each copy and its type, by a name that cannot be guessed."""


@asynccontextmanager
async def lent(
    hass: HomeAssistant, kernel: Kernel, who: Identity, paths: list[str]
) -> AsyncIterator[list[dict[str, str]]]:
    """Copies, because the app could put a link in a file's place while the provider opens it."""
    copies: dict[str, tuple[Path, str]] = {}

    def copy(path: str, content: bytes) -> None:
        kind = mimetypes.guess_file_type(path)[0] or "application/octet-stream"
        with tempfile.NamedTemporaryFile(suffix=Path(path).suffix[:10], delete=False) as target:
            copies[secrets.token_hex(16)] = Path(target.name), kind
            target.write(content)

    def remove() -> None:
        for path, _ in copies.values():
            path.unlink(missing_ok=True)

    if not paths:
        yield []
        return
    known = hass.data.setdefault(LENT, {})
    try:
        for path in paths:
            await hass.async_add_executor_job(copy, path, await _read(kernel, who, path))
        known |= copies
        yield [
            {"media_content_id": f"media-source://{SOURCE}/{name}", "media_content_type": kind}
            for name, (_, kind) in copies.items()
        ]
    finally:
        for name in copies:
            known.pop(name, None)
        await hass.async_add_executor_job(remove)


async def _read(kernel: Kernel, who: Identity, path: str) -> bytes:
    where = {"scope": who.name, "path": path}
    file = await kernel.call(who, "files.open", **where)
    if file["size"] > MOST_BYTES:
        raise LimitExceeded(f'"{path}" is past the limit of {MOST_BYTES >> 20} MiB for a model.')
    chunks = [
        await kernel.call(who, "files.read", **where, offset=offset, sha256=file["sha256"])
        for offset in range(0, file["size"], FILE_CHUNK)
    ]
    return b"".join(map(base64.b64decode, chunks))
