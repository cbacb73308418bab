"""Copies of apps' folders. Workers run these, so a half-saved or broken edit harms nothing."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ...user.wcdcos.abi import VERSION
from ...user.wcdcos.values import MIB
from ...user.wcdcos.yamlfile import DefinitionError
from ..core import disk

MOST_BYTES = 100 * MIB


def is_source(name: str) -> bool:
    """Not what editors, version control, Python, a Mac's archive or a NAS leave among files."""
    litter = "~", ".swp", "__pycache__", "__MACOSX", "@eaDir"
    return not name.startswith((".", "#")) and not name.endswith(litter)


def app_folders(parent: Path | None) -> dict[str, Path]:
    if parent is None or not parent.is_dir():
        return {}
    return {it.name: it for it in sorted(parent.iterdir()) if it.is_dir() and is_source(it.name)}


def files_of(folder: Path) -> Iterator[tuple[str, bytes]]:
    folder = folder.resolve()
    size = 0
    for parent, folders, names in folder.walk():
        folders[:] = sorted(filter(is_source, folders))
        within = parent.relative_to(folder)
        for name in sorted(filter(is_source, names)):
            file, relative = parent / name, (within / name).as_posix()
            # A link could hand the app a file that its sandbox is there to keep from it. The walk
            # follows none, and lists those to folders as files.
            if file.is_symlink() and not file.resolve().is_relative_to(folder):
                raise DefinitionError(relative, None, "It links to a place outside the app.")
            if file.is_file():
                size += file.stat().st_size
                if size > MOST_BYTES:
                    limit = f"An app's folder may hold at most {MOST_BYTES // MIB} MiB."
                    raise DefinitionError(relative, None, limit)
                yield relative, file.read_bytes()


def digest_of(folder: Path) -> str:
    return _digest(files_of(folder))


def _digest(files: Iterable[tuple[str, bytes]]) -> str:
    digest = hashlib.sha256(str(VERSION).encode())
    for relative, content in files:
        digest.update(f"{len(content)}:{relative}\0".encode(errors="surrogateescape") + content)
    return digest.hexdigest()[:16]


def find(store: Path, digest: str) -> Path | None:
    """A whole copy. One that a power cut damaged does not count."""
    copy = store / digest
    return copy if copy.is_dir() and digest_of(copy) == digest else None


def take(folder: Path, store: Path) -> Path:
    """The copy of a folder as it is now. Its name is its digest."""
    if copy := find(store, digest_of(folder)):
        return copy
    return store_files(dict(files_of(folder)), store)


def store_files(by_path: Mapping[str, bytes], store: Path) -> Path:
    def as_walked(file: tuple[str, bytes]) -> tuple[list[str], str]:
        *folders, name = file[0].split("/")
        return folders, name

    files = sorted(by_path.items(), key=as_walked)
    copy = store / _digest(files)
    if find(store, copy.name):
        return copy
    # Written in place, as a backup fails if a file goes away. `find` tells a part from a whole.
    shutil.rmtree(copy, ignore_errors=True)
    copy.mkdir(parents=True)
    for relative, content in files:
        (copy / relative).parent.mkdir(parents=True, exist_ok=True)
        (copy / relative).write_bytes(content)
    disk.sync_all((*copy.rglob("*"), copy, *copy.parents[:3]))
    return copy


def keep_only(root: Path, copies: set[Path]) -> None:
    for copy in root.glob("*/*"):
        if copy not in copies:
            shutil.rmtree(copy, ignore_errors=True)
