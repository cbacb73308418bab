"""Reads, writes and deletes the files of a scope."""

import base64
import errno
import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Annotated

from ...user.wcdcos.abi import FILE_CHUNK
from ...user.wcdcos.errors import Error, Invalid
from ...user.wcdcos.values import MAX_FILE, Json
from ..core import disk, offload
from ..core.identity import Identity
from . import copies, file_moves, paths, quota, space, uploads, watching
from .state import Request, StorageState
from .uploads import Hex

_MOST_REMEMBERED = 10_000


def _open(system: StorageState, scope: str, path: str) -> BufferedReader:
    return paths.open_for_reading(paths.folder_of(system.root, scope), paths.parts_of(path))


def _stamp(info: os.stat_result) -> tuple[int, int, int]:
    return info.st_ino, info.st_size, info.st_mtime_ns


def open_file(request: Request, scope: str, path: str) -> Json:
    """A file's size and hash, which is all that a job's record keeps of it."""
    system, path = request.system, paths.normal(path)

    def measure() -> tuple[int, int, str]:
        with _open(system, scope, path) as file:
            sha256 = copies.hash_of(file)
            return os.fstat(file.fileno()).st_ino, file.tell(), sha256

    with paths.explained(path), _open(system, scope, path) as file:
        info = os.fstat(file.fileno())
        if info.st_size > MAX_FILE:
            raise uploads.too_large(f'"{path}"')
        content: bytes | None = None
        if info.st_size <= copies.SMALL:
            content = file.read(info.st_size)
            size, sha256 = len(content), hashlib.sha256(content).hexdigest()
        else:
            inode = None
            while inode != info.st_ino:  # It was replaced while it was hashed.
                inode, size, sha256 = offload.result_of(request, measure)
    if request.recorded:
        copies.keep(system, scope, path, request.job.job, sha256, content)
    return {"size": size, "sha256": sha256}


def read(
    request: Request,
    scope: str,
    path: str,
    offset: Annotated[int, {"minimum": 0, "maximum": MAX_FILE}],
    sha256: Hex,
) -> str:
    """A piece of the content that `open_file` reported. The reader checks the hash."""
    system, process, path = request.system, request.process, paths.normal(path)
    with paths.explained(path):
        copy = copies.open_kept(system, scope, path, process.job, sha256) if process else None
        with copy or _open(system, scope, path) as file:
            file.seek(offset)
            return base64.b64encode(file.read(FILE_CHUNK)).decode()


def write(
    request: Request, scope: str, path: str, upload: Hex | None = None, data: str = ""
) -> None:
    """Make a file of an upload, or of `data` if its content fits into one request."""
    if upload and data:
        raise Invalid('Give "upload" or "data", not both.')
    staged = uploads.staged(request, upload or uploads.stage(request, scope, data))
    with space.pausing_if_full(request):
        _write_staged(request, scope, path, staged, in_pieces=bool(upload))


def _write_staged(request: Request, scope: str, path: str, staged: Path, in_pieces: bool) -> None:
    system = request.system
    try:
        path = paths.normal(path)
        with paths.explained(path):
            prepare = partial(_prepare, system, scope, path, staged)
            is_slow = in_pieces and staged.stat().st_size > copies.SMALL
            same = offload.result_of(request, prepare) if is_slow else prepare()
            if same and same == _stamp_of(system, scope, path):
                request.changed = False
                uploads.drop(system, staged.name)
                return
            if same:
                disk.sync(staged)
        quota.require(system, scope, _growth(system, scope, path, staged.name))
        place(request, scope, path, staged.name)
    except Error:
        uploads.drop(system, staged.name)
        raise


def _prepare(system: StorageState, scope: str, path: str, staged: Path) -> object:
    """Give the stamp of the present file if it has this content; else make the new one durable."""
    with suppress(FileNotFoundError), _open(system, scope, path) as old, staged.open("rb") as new:
        info = os.fstat(old.fileno())
        if info.st_size == staged.stat().st_size and copies.hash_of(old) == copies.hash_of(new):
            return _stamp(info)
    disk.sync(staged)
    return None


def place(request: Request, scope: str, path: str, upload: str) -> None:
    """Commit a synced upload as a file. What would stop the rename must show before the commit."""
    system, staging = request.system, uploads.folder(request.system)
    folder, parts = paths.folder_of(system.root, scope), path.split("/")
    with paths.explained(path):
        disk.sync(staging)
        with suppress(FileNotFoundError):
            _open(system, scope, path).close()
        with paths.opened_folder(folder, parts[:-1], create=True) as parent:
            if not os.access(".", os.W_OK, dir_fd=parent):
                raise OSError(errno.EACCES, "Its folder is read-only")
            # A rename onto another mount is refused before its source is looked for.
            with suppress(FileNotFoundError):
                os.rename(staging / "nothing", parts[-1], dst_dir_fd=parent)
    _change(request, scope, path, upload)
    del system.uploads[upload]


def delete(request: Request, scope: str, path: str) -> bool:
    path = paths.normal(path)
    with paths.explained(path):
        try:
            _open(request.system, scope, path).close()
        except FileNotFoundError:
            request.changed = False
            return False
    _change(request, scope, path, None)
    return True


def _change(request: Request, scope: str, path: str, staged: str | None) -> None:
    system = request.system
    request.detail["path"] = path
    with paths.explained(path):
        copies.make_durable(system, scope, path)
    growth = _growth(system, scope, path, staged)
    system.after_commit.append(partial(quota.count_files, system, scope, growth))
    file_moves.schedule(system, scope, path, staged)
    watching.file_changed(system, scope, path, request)
    if scope.startswith("app:"):
        system.after_commit.append(partial(_is_news, system, scope, path))


def _growth(system: StorageState, scope: str, path: str, staged: str | None) -> int:
    growth = (uploads.folder(system) / staged).stat().st_size if staged else 0
    with suppress(OSError):
        growth -= (paths.folder_of(system.root, scope) / path).lstat().st_size
    return growth


def _stamp_of(system: StorageState, scope: str, path: str) -> object:
    try:
        return _stamp((paths.folder_of(system.root, scope) / path).lstat())
    except OSError:
        return None


def _is_news(system: StorageState, scope: str, path: str) -> bool:
    """Whether a file differs from when watchers last heard of it."""
    announced, now = system.announced, _stamp_of(system, scope, path)
    news = announced.pop((scope, path), "unknown") != now
    announced[scope, path] = now
    if len(announced) > _MOST_REMEMBERED:
        del announced[next(iter(announced))]
    return news


def note_outside_changes(system: StorageState, scope: str, changed: list[str]) -> None:
    """The folder's watcher also sees our own writes, which were announced when they committed."""
    for path in changed:
        with suppress(Error, UnicodeEncodeError):
            if _is_news(system, scope, paths.normal(path)):
                watching.file_changed(system, scope, paths.normal(path), None)


def give_files(
    system: StorageState, who: Identity, pipeline: int, files: Mapping[str, bytes]
) -> None:
    """Store the files that a job begins with, in the transaction that submits it."""
    scope = f"pipeline:p{pipeline}"
    for path, content in files.items():
        data = base64.b64encode(content).decode()
        write(Request(system, who, scope=scope), scope, path, data=data)
