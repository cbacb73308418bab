"""Lists the files of a scope, a page at a time."""

import os
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import islice

from ...user.wcdcos.values import Json
from ..core import offload
from . import paths
from .state import Request

PAGE = 5000


def list_files(request: Request, scope: str, folder: str = "", cursor: str | None = None) -> Json:
    """The files in a folder and below it, by path. Links are left out."""
    parts = paths.parts_of(folder, allow_empty=True)
    base = paths.folder_of(request.system.root, scope)

    def walk() -> list[Json]:
        with (
            paths.explained(folder),
            suppress(FileNotFoundError),
            paths.opened_folder(base, parts) as top,
            closing(_walk(top, "".join(f"{part}/" for part in parts), cursor or "")) as files,
        ):
            return list(islice(files, PAGE + 1))
        return []

    found = offload.result_of(request, walk)
    return {"files": found[:PAGE], "cursor": found[PAGE - 1]["path"] if found[PAGE:] else None}


def _walk(folder: int, prefix: str, after: str) -> Generator[Json]:
    """With a slash after their names, folders sort where their files do, so none is read twice."""
    with os.scandir(folder) as entries:
        listed = {prefix + it.name + "/" * it.is_dir(follow_symlinks=False): it for it in entries}
    for path, entry in sorted(listed.items()):
        # A name that is not UTF-8 cannot be put into JSON.
        with suppress(FileNotFoundError, UnicodeEncodeError):
            path.encode()
            if entry.is_file(follow_symlinks=False):
                if path > after:
                    info = entry.stat(follow_symlinks=False)
                    yield {"path": path, "size": info.st_size, "modified": info.st_mtime}
            elif path.endswith("/") and path >= after[: len(path)] and _within_depth(path):
                inner = os.open(entry.name, paths.FOLDER | os.O_NOFOLLOW, dir_fd=folder)
                try:
                    yield from _walk(inner, path, after)
                finally:
                    os.close(inner)


def _within_depth(folder: str) -> bool:
    return folder.count("/") < paths.MOST_PARTS
