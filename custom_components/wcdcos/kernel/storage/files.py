"""The files of a scope."""

import base64
import binascii
import hashlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from ...user.wcdcos.abi import FILE_CHUNK, MAX_FILE, MIB, Error, Invalid, Json, LimitExceeded
from ..request import Request
from . import disk, file_moves, paths, watching

if TYPE_CHECKING:
    from ..system import System

type Hex = Annotated[str, {"pattern": "[0-9a-f]{32,64}"}]

_PAGE = 5000


def list_files(request: Request, scope: str, folder: str = "", cursor: str | None = None) -> Json:
    """The files in a folder and below it. Links are left out."""
    parts = paths.parts_of(folder, allow_empty=True)
    base = paths.folder_of(request.system.root, scope)
    found: list[tuple[str, os.stat_result]] = []
    with (
        paths.explained(folder),
        suppress(FileNotFoundError),
        paths.opened_folder(base, parts) as it,
    ):
        found = sorted(_walk(it, parts, cursor or ""))
    listed = [
        {"path": path, "size": it.st_size, "modified": it.st_mtime} for path, it in found[:_PAGE]
    ]
    return {"files": listed, "cursor": listed[-1]["path"] if found[_PAGE:] else None}


def _walk(descriptor: int, prefix: list[str], after: str) -> Iterator[tuple[str, os.stat_result]]:
    for folder, _, names, inner in os.fwalk(".", dir_fd=descriptor):
        parts = [*prefix, *folder.split("/")[1:]]
        for name in names:
            path = "/".join([*parts, name])
            # A name that is not UTF-8 cannot be put into JSON.
            with suppress(FileNotFoundError, UnicodeEncodeError):
                if path > after and path.encode():
                    info = os.lstat(name, dir_fd=inner)
                    if stat.S_ISREG(info.st_mode):
                        yield path, info


def _open(system: System, scope: str, path: str) -> BufferedReader:
    return paths.open_for_reading(paths.folder_of(system.root, scope), paths.parts_of(path))


def _normal(path: str) -> str:
    return "/".join(paths.parts_of(path))


def _hash(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def _too_large(path: str) -> LimitExceeded:
    return LimitExceeded(f"{path} is past the limit of {MAX_FILE // MIB} MiB for a file.")


def open_file(request: Request, scope: str, path: str) -> Json:
    """A file's size and hash, which is all that a job's record keeps of it."""
    with paths.explained(path), _open(request.system, scope, path) as file:
        size = os.fstat(file.fileno()).st_size
        if size > MAX_FILE:
            raise _too_large(f'"{path}"')
        sha256 = _hash(file)
    if request.recorded:
        request.system.db.run(
            "INSERT OR IGNORE INTO file_reads VALUES (?,?,?,?)",
            (scope, _normal(path), request.job.job, sha256),
        )
    return {"size": size, "sha256": sha256}


def read(
    request: Request,
    scope: str,
    path: str,
    offset: Annotated[int, {"minimum": 0, "maximum": MAX_FILE}],
    sha256: Hex,
) -> str:
    """A piece of the content that `open_file` reported. The reader checks the hash."""
    system = request.system
    copy = file_moves.kept(system) / sha256
    was_read = request.process and system.db.value(
        "SELECT 1 FROM file_reads WHERE scope = ? AND path = ? AND job = ? AND sha256 = ?",
        (scope, _normal(path), request.process.job, sha256),
    )
    use_copy = was_read and copy.exists()
    with paths.explained(path), copy.open("rb") if use_copy else _open(system, scope, path) as file:
        file.seek(offset)
        return base64.b64encode(file.read(FILE_CHUNK)).decode()


def _staged(request: Request, upload: str) -> Path:
    """An upload's name holds its owner, so nobody else can add to it or use it."""
    owner = request.process.job if request.process else request.who.name
    name = hashlib.sha256(f"{owner}/{upload}".encode()).hexdigest()
    return file_moves.staging(request.system) / name


def stage(request: Request, scope: str, data: str, upload: Hex | None = None) -> str:
    """Add a piece to an upload, and give the upload's name."""
    try:
        content = base64.b64decode(data, validate=True)
    except binascii.Error:
        raise Invalid("A file's content must be base64.") from None
    name = upload or secrets.token_hex(16)
    staged = _staged(request, name)
    try:
        with paths.explained("The file"):
            staged.parent.mkdir(exist_ok=True)
            with staged.open("r+b" if upload else "xb") as file:
                if file.seek(0, os.SEEK_END) + len(content) > MAX_FILE:
                    raise _too_large("The file")
                file.write(content)
    except Error:
        staged.unlink(missing_ok=True)
        raise
    return name


def write(request: Request, scope: str, path: str, upload: Hex | None = None) -> None:
    system, parts = request.system, paths.parts_of(path)
    staged = _staged(request, upload or stage(request, scope, ""))
    try:
        with paths.explained(path):
            disk.sync(staged)
            disk.sync(staged.parent)
            with paths.opened_folder(paths.folder_of(system.root, scope), parts[:-1], create=True):
                pass
            with suppress(FileNotFoundError):
                _keep_for_replays(system, scope, path)
    except Error:
        staged.unlink(missing_ok=True)
        raise
    _change(request, scope, path, staged.name)


def delete(request: Request, scope: str, path: str) -> bool:
    with paths.explained(path):
        try:
            _keep_for_replays(request.system, scope, path)
        except FileNotFoundError:
            request.changed = False
            return False
    _change(request, scope, path, None)
    return True


def _change(request: Request, scope: str, path: str, staged: str | None) -> None:
    system, path = request.system, _normal(path)
    request.detail = {"path": path}
    file_moves.schedule(system, scope, path, staged)
    watching.file_changed(system, scope, path)
    if scope.startswith("app:"):
        system.after_commit.append(partial(_is_news, system, scope, path))


def _keep_for_replays(system: System, scope: str, path: str) -> None:
    """Copy the content aside if an unfinished job has read it. Raises if it is no plain file."""
    sql = "SELECT sha256 FROM file_reads WHERE scope = ? AND path = ?"
    with _open(system, scope, path) as file:
        wanted = system.db.column(sql, (scope, _normal(path)))
        if not wanted or (sha256 := _hash(file)) not in wanted:
            return
        file_moves.drop_unneeded_copies(system)
        copy = file_moves.kept(system) / sha256
        if not copy.exists():
            copy.parent.mkdir(exist_ok=True)
            draft = copy.with_suffix(".new")
            file.seek(0)
            with draft.open("wb") as target:
                shutil.copyfileobj(file, target)
            disk.sync(draft)
            draft.rename(copy)
            disk.sync(copy.parent)


def _is_news(system: System, scope: str, path: str) -> bool:
    """Whether a file differs from when watchers last heard of it."""
    seen: dict[tuple[str, str], object] = system.counters.setdefault("files seen", {})
    try:
        info = (paths.folder_of(system.root, scope) / path).lstat()
        now: object = info.st_ino, info.st_size, info.st_mtime_ns
    except OSError:
        now = None
    news = seen.pop((scope, path), "unknown") != now
    seen[scope, path] = now
    if len(seen) > 10_000:
        del seen[next(iter(seen))]
    return news


def note_outside_changes(system: System, scope: str, changed: list[str]) -> None:
    """The folder's watcher also sees our own writes, which were announced when they committed."""
    for path in changed:
        with suppress(Error, UnicodeEncodeError):
            if path.encode() and _is_news(system, scope, path):
                watching.file_changed(system, scope, path)
