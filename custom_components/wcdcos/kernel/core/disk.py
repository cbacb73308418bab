"""Writes that survive a power cut."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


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
