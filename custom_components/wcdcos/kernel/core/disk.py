"""Writes that survive a power cut, and room that is there when the disk is full."""

import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_SYNCS_AT_ONCE = 16


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sync_all(paths: Iterable[Path]) -> None:
    """Side by side, so that they share the file system's flushes. On an SD card each is slow."""
    with ThreadPoolExecutor(_SYNCS_AT_ONCE, "wcdcos sync") as pool:
        list(pool.map(sync, paths))


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file whole. Only its owner can read it."""
    draft = path.with_name(f".{path.name}.new")
    draft.touch(0o600)
    draft.write_bytes(content)
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def keep_only(folder: Path, names: list[str]) -> None:
    with suppress(FileNotFoundError):
        for name in set(os.listdir(folder)).difference(names):
            (folder / name).unlink()


def failure(code: int, message: str) -> sqlite3.DatabaseError:
    """An error that the writer takes as SQLite's own, so that jobs pause and a Repair says why."""
    error = sqlite3.DatabaseError(message)
    error.sqlite_errorcode = code
    return error


class Reserve:
    """Disk space kept by a file without a name, which no backup sees and no crash leaves."""

    def __init__(self) -> None:
        self._file: BinaryIO | None = None
        self.size = 0

    @property
    def is_open(self) -> bool:
        return self._file is not None

    def open(self, folder: Path) -> None:
        self._file = self._file or tempfile.TemporaryFile(dir=folder)  # noqa: SIM115

    def resize(self, size: int) -> None:
        if self._file and sys.platform == "linux":
            if size > self.size:
                os.posix_fallocate(self._file.fileno(), 0, size)
            self.size = self._file.truncate(size)

    def close(self) -> None:
        if self._file:
            self._file.close()
