"""Finds an app in a zip or tar archive. It is read into memory, and never unpacked."""

import lzma
import posixpath
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from ...kernel import MANIFEST, MOST_APP_BYTES, is_source
from ...user.wcdcos.errors import Invalid, LimitExceeded
from ...user.wcdcos.values import MIB

MOST_FILES = 10_000
_LONGEST_PATH = 1000
_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_DAMAGE = zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError


@dataclass(frozen=True)
class _Entry:
    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None
    """None for a folder."""
    link: str | None = None


def looks_like_one(head: bytes) -> bool:
    return head.startswith(_SIGNATURES) or head[257:262] == b"ustar"


def too_large() -> LimitExceeded:
    return LimitExceeded(f"It is past the size limit of {MOST_APP_BYTES // MIB} MiB for an app.")


def app_in(file: IO[bytes], folder: str | None = None) -> dict[str, bytes]:
    """The app's files by their paths. `folder` chooses among several apps."""
    if file.seek(0, 2) > MOST_APP_BYTES:
        raise too_large()
    file.seek(0)
    head = file.read(512)
    file.seek(0)
    if not looks_like_one(head):
        raise Invalid("This is no zip or tar archive.")
    try:
        files, links = _read(_zip_entries(file) if head.startswith(b"PK") else _tar_entries(file))
    except (*_DAMAGE, NotImplementedError, UnicodeError) as error:
        raise Invalid(f"The archive is damaged or incomplete: {error}") from None
    top = _app_folder(files, folder)
    for path, target in links.items():
        if path.startswith(top):
            if not target.startswith(top) or target.split("/")[0] in ("", ".."):
                raise _leads_out(path)
            if target not in files:
                raise Invalid(f'"{path}" is a link, and not to a file of the app.')
            files[path] = files[target]
    found = {path.removeprefix(top): it for path, it in files.items() if path.startswith(top)}
    if both := found.keys() & {str(it) for path in found for it in PurePosixPath(path).parents}:
        raise Invalid(f'The archive has "{min(both)}" as both a file and a folder.')
    if sum(map(len, found.values())) > MOST_APP_BYTES:
        raise too_large()
    return found


def _zip_entries(file: IO[bytes]) -> Iterator[_Entry]:
    with zipfile.ZipFile(file) as archive:
        if sum(it.file_size for it in archive.infolist()) > MOST_APP_BYTES:
            raise too_large()
        for it in archive.infolist():
            if it.flag_bits & 1:
                raise Invalid("The archive has a password. Make it again without one.")
            opener, link = partial(archive.open, it), None
            if stat.S_ISLNK(it.external_attr >> 16):
                with opener() as target:
                    link = target.read(_LONGEST_PATH).decode(errors="replace")
            is_folder = it.filename.endswith(("/", "\\"))
            yield _Entry(it.filename, it.file_size, None if is_folder else opener, link)


def _tar_entries(file: IO[bytes]) -> Iterator[_Entry]:
    with tarfile.open(fileobj=file) as archive:
        for it in archive:
            link = it.linkname if it.issym() else None
            if it.islnk():
                link = posixpath.relpath(_checked(it.linkname), posixpath.dirname(it.name) or ".")
            opener = partial(archive.extractfile, it) if it.isfile() else None
            yield _Entry(it.name, it.size, opener, link)


def _read(entries: Iterator[_Entry]) -> tuple[dict[str, bytes], dict[str, str]]:
    files, links, size = {}, {}, 0
    for count, entry in enumerate(entries):
        path = _checked(entry.name)
        if (size := size + entry.size) > MOST_APP_BYTES:
            raise too_large()
        if count >= MOST_FILES:
            raise LimitExceeded(f"It is past the limit of {MOST_FILES:,} files for an app.")
        if not all(map(is_source, path.split("/"))):
            continue
        if entry.link is not None:
            links[path] = posixpath.normpath(posixpath.join(posixpath.dirname(path), entry.link))
        elif entry.open and (content := entry.open()):
            with content:
                files[path] = content.read(entry.size)
    return files, links


def _checked(name: str) -> str:
    """Older Windows programs write backslashes."""
    path = name.replace("\\", "/")
    if re.match("/|[A-Za-z]:", path) or ".." in path.split("/"):
        raise _leads_out(name)
    if len(path) > _LONGEST_PATH or not path.isprintable():
        raise Invalid(f"{name[:200]!r} is no file name.")
    return posixpath.normpath(path)


def _leads_out(path: str) -> Invalid:
    return Invalid(f"The path {path[:200]!r} leads out of the app's folder.")


def _app_folder(files: dict[str, bytes], wanted: str | None) -> str:
    """The topmost with a manifest, as the start of its paths. Deeper ones are examples or tests."""
    found = [it.removesuffix(MANIFEST) for it in files if posixpath.basename(it) == MANIFEST]
    if wanted:
        found = [it for it in found if f"/{it}".endswith(f"/{wanted.strip('/')}/")]
    if not found:
        alike = [it for it in files if re.fullmatch(r"app\.ya?ml", it.rpartition("/")[2].lower())]
        advice = f' It has "{alike[0]}".' if alike else ""
        place = f'a folder "{wanted}" of it' if wanted else "it"
        raise Invalid(f"There is no {MANIFEST} in {place}.{advice}")
    depth = min(it.count("/") for it in found)
    topmost = sorted(it for it in found if it.count("/") == depth)
    if len(topmost) > 1:
        listed = ", ".join(it.rstrip("/") for it in topmost[:10])
        raise Invalid(f'It holds several apps: {listed}. Name one as "folder".')
    return topmost[0]
