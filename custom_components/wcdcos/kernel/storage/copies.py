"""Keeps the content of files that jobs have read, so that a replay reads the same.

A small file is copied without a sync: most jobs end, and the copy goes, before it reaches the
disk. A large one gets a second link, which outlasts all but an edit in place from outside.
"""

import hashlib
import os
from contextlib import suppress
from io import BufferedReader
from pathlib import Path

from ...user.wcdcos.abi import FILE_CHUNK
from ..core import disk
from . import paths
from .state import StorageState

SMALL = FILE_CHUNK
_ALL_READS = "SELECT DISTINCT scope, path, sha256 FROM file_reads"


def folder(system: StorageState) -> Path:
    return system.root / "kept"


def _copy_of(system: StorageState, scope: str, path: str, sha256: str) -> Path:
    """Equal files share no copy: a link would show one's later edits to the other's reader."""
    return folder(system) / hashlib.sha256(f"{scope}/{path}/{sha256}".encode()).hexdigest()


def hash_of(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def keep(
    system: StorageState, scope: str, path: str, job: int, sha256: str, content: bytes | None
) -> None:
    """`content` is that of a small file."""
    system.db.run("INSERT OR IGNORE INTO file_reads VALUES (?,?,?,?)", (scope, path, job, sha256))
    system.has_copies = True
    _store(system, scope, path, sha256, content)


def _store(system: StorageState, scope: str, path: str, sha256: str, content: bytes | None) -> None:
    copy = _copy_of(system, scope, path, sha256)
    # A backup fails if a file that it has listed goes away, so then there is no draft.
    draft = copy if system.backup else copy.with_suffix(".new")
    # Without a copy the reader gets the file itself, and checks its hash.
    with suppress(OSError):
        copy.parent.mkdir(exist_ok=True)
        if draft is not copy:
            draft.unlink(missing_ok=True)
        if content is None:
            *folders, name = path.split("/")
            with paths.opened_folder(paths.folder_of(system.root, scope), folders) as parent:
                os.link(name, draft, src_dir_fd=parent, follow_symlinks=False)
        elif copy.exists():
            return
        else:
            draft.write_bytes(content)
        draft.rename(copy)


def open_kept(
    system: StorageState, scope: str, path: str, job: int, sha256: str
) -> BufferedReader | None:
    """Knowing a hash gives nothing: the job must have read that content at that path."""
    sql = "SELECT 1 FROM file_reads WHERE scope = ? AND path = ? AND job = ? AND sha256 = ?"
    if system.db.value(sql, (scope, path, job, sha256)):
        with suppress(FileNotFoundError):
            return _copy_of(system, scope, path, sha256).open("rb")
    return None


def make_durable(system: StorageState, scope: str, path: str) -> None:
    """The file is about to be replaced, so its copies can no longer be made again."""
    sql = "SELECT DISTINCT sha256 FROM file_reads WHERE scope = ? AND path = ?"
    for sha256 in system.db.column(sql, (scope, path)):
        with suppress(FileNotFoundError):
            disk.sync(_copy_of(system, scope, path, sha256))
            disk.sync(folder(system))


def repair(system: StorageState) -> None:
    """At a start: a power cut may have lost or emptied a copy, so make it again if we can."""
    for scope, path, sha256 in system.db.rows(_ALL_READS):
        copy = _copy_of(system, scope, path, sha256)
        with suppress(OSError):
            if copy.stat().st_size > SMALL or _has(copy.read_bytes(), sha256):
                continue
            copy.unlink()
        base = paths.folder_of(system.root, scope)
        with suppress(OSError), paths.open_for_reading(base, path.split("/")) as file:
            if len(content := file.read(SMALL + 1)) > SMALL:
                _store(system, scope, path, sha256, None)
            elif _has(content, sha256):
                _store(system, scope, path, sha256, content)
    drop_unneeded(system)


def _has(content: bytes, sha256: str) -> bool:
    return hashlib.sha256(content).hexdigest() == sha256


def drop_unneeded(system: StorageState) -> None:
    needed = [_copy_of(system, *read).name for read in system.db.rows(_ALL_READS)]
    system.has_copies = bool(needed)
    disk.keep_only(folder(system), needed)
