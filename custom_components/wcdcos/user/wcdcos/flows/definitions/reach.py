"""The jobs behind an agent's `files` and `http` tools, and how far those reach."""

import mimetypes
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ...errors import Invalid
from ...schema import Mismatch
from ...values import Json

if TYPE_CHECKING:
    from ...context import Context

_PIECE = 6000
_MOST_LISTED = 500
_PICTURES = ("image/jpeg", "image/png", "image/webp", "image/gif", "application/pdf")
_UNREAD = ("script", "style", "noscript", "template", "svg")


def check_url(url: str, hosts: list[str]) -> None:
    """A host without a port allows any port."""
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        raise Mismatch(("url",), "is no web address.") from None
    # With any other sign in it, two parsers may find different hosts.
    is_plain = parts.netloc.isascii() and all(it.isalnum() or it in ".-:" for it in parts.netloc)
    names = (parts.hostname or "", f"{parts.hostname}:{port}")
    is_listed = any(fnmatchcase(name, host.lower()) for name in names for host in hosts)
    if not (parts.scheme in ("http", "https") and is_plain and is_listed):
        allowed = ", ".join(hosts) or "no host"
        raise Mismatch(("url",), f"must begin with http:// or https:// and be on: {allowed}.")


def check_path(path: str, places: list[str]) -> None:
    if {"", ".", ".."} & set(path.split("/")) or not _is_within(path, places):
        raise Mismatch(("path",), f"must be a file's path in: {', '.join(places) or 'no folder'}.")


def _is_within(path: str, places: list[str]) -> bool:
    """A place is a folder, or a pattern of paths."""
    return any(fnmatchcase(path, it) or path.startswith(f"{it.rstrip('/')}/") for it in places)


async def use_files(ctx: Context, places: list[str], given: Mapping[str, Json]) -> Json:
    files, path = ctx.app.files, given.get("path")
    if path is None:
        found = [it for it in await files.list() if _is_within(it.path, places)]
        shown = [{"path": it.path, "size": it.size} for it in found[:_MOST_LISTED]]
        return {"count": len(found), "files": shown}
    if "text" in given:
        await files.write(path, given["text"])
        return "Written."
    is_picture = mimetypes.guess_file_type(path)[0] in _PICTURES
    start, size, piece = given.get("offset", 0), 0, b""
    async for chunk in files.stream(path):
        if is_picture:
            return {"attachment": {"scope": ctx.app.name, "path": path}}
        piece += chunk[max(0, start - size) : max(0, start + _PIECE - size)]
        if (size := size + len(chunk)) > start + _PIECE:
            break
    if b"\0" in piece:
        raise Invalid(f'"{path}" is neither UTF-8 text, a picture nor a PDF.')
    if size <= start + _PIECE:
        return {"text": piece.decode("utf-8-sig", "replace")}
    # A piece ends with a line, if it has several, so that no character is cut in two.
    piece = piece[: piece.rfind(b"\n") + 1] or piece
    return {"next_offset": start + len(piece), "text": piece.decode("utf-8-sig", "replace")}


async def fetch(ctx: Context, hosts: list[str], given: Mapping[str, Json]) -> Json:
    # Imported here, as urllib brings in TLS and mail parsing.
    from .http import request

    response = await request(ctx, given["url"], given, None, lambda url: check_url(url, hosts))
    if "html" not in response["headers"].get("content-type", ""):
        return response["body"]
    return await ctx.step(_text_of, response["body"])


def _text_of(html: str) -> str:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(html, "html.parser")
    for element in page.find_all(_UNREAD):
        element.decompose()
    return page.get_text("\n", strip=True)
