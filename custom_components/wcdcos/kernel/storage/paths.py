"""Where a scope's files lie, and how to reach them without following a link."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path

from ...user.wcdcos.errors import Invalid, NotFound, PermissionDenied, Unavailable

MOST_PARTS = 64
FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_CLOEXEC


def folder_of(root: Path, scope: str) -> Path:
    kind, _, name = scope.partition(":")
    return root / "files" / name if kind == "app" else root / "scratch" / name


def parts_of(path: str, allow_empty: bool = False) -> list[str]:
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if path.startswith("/") or ".." in parts:
        raise PermissionDenied(f"The path {path[:200]!r} leads out of its scope.")
    too_long = len(parts) > MOST_PARTS or any(len(part.encode()) > 255 for part in parts)
    if "\0" in path or too_long or not (parts or allow_empty):
        raise Invalid(f"{path[:200]!r} is no file name.")
    return parts


def normal(path: str) -> str:
    return "/".join(parts_of(path))


@contextmanager
def opened_folder(folder: Path, parts: list[str], create: bool = False) -> Iterator[int]:
    """A descriptor of the folder at `parts`, reached one step at a time."""
    if create:
        folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, FOLDER)
    try:
        for part in parts:
            if create:
                with suppress(FileExistsError):
                    os.mkdir(part, dir_fd=descriptor)
                    os.fsync(descriptor)
            if stat.S_ISLNK(os.lstat(part, dir_fd=descriptor).st_mode):
                raise OSError(errno.ELOOP, "link")
            inner = os.open(part, FOLDER | os.O_NOFOLLOW, dir_fd=descriptor)
            os.close(descriptor)
            descriptor = inner
        yield descriptor
    finally:
        os.close(descriptor)


def open_for_reading(folder: Path, parts: list[str]) -> BufferedReader:
    # Without O_NONBLOCK, opening a named pipe would hold up the kernel for good.
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_CLOEXEC
    with opened_folder(folder, parts[:-1]) as parent:
        descriptor = os.open(parts[-1], flags, dir_fd=parent)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise IsADirectoryError(errno.EISDIR, "It is not a file")
    return open(descriptor, "rb")


@contextmanager
def explained(path: str) -> Iterator[None]:
    """Turn the system's errors into ours, which name no place on the machine."""
    try:
        yield
    except FileNotFoundError:
        raise NotFound(f'There is no file "{path}".') from None
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise PermissionDenied(f'"{path}" is, or lies behind, a link.') from None
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Unavailable(
                f'The disk is full, so "{path}" was not stored.', code="disk_full"
            ) from None
        raise Invalid(f'"{path}" cannot be used: {error.strerror}.', code="file_error") from None
