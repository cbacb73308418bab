"""Where a file waits to be previewed. No sync reads it."""

import time
from collections.abc import Container
from datetime import timedelta
from itertools import count
from pathlib import PurePosixPath

from wcdcos import Context

UPLOADS = "uploads"
_KEPT_WAITING = timedelta(days=1)


def free_path(folder: str, path: str, taken: Container[str]) -> str:
    """Where in the folder the file can go, under a name that no sync passes over."""
    wanted = PurePosixPath(folder, PurePosixPath(path).name.lstrip(".~$") or "file")
    paths = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
    return next(it for it in map(str, paths) if it not in taken)


async def clear_uploads(ctx: Context) -> None:
    """A browser that was closed during a preview leaves its file behind."""
    waiting = await ctx.app.files.list(UPLOADS)
    oldest = await ctx.step(time.time) - _KEPT_WAITING.total_seconds()
    for file in waiting:
        if file.modified < oldest:
            await ctx.app.files.delete(file.path)
