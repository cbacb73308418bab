"""Compiles Python files ahead of time, because a worker cannot write next to its code."""

import asyncio
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path
from subprocess import DEVNULL, PIPE

# In a process of its own, since a stranger's source can exhaust or crash the compiler.
_COMPILE = """
import os, py_compile, resource, sys
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (600, 600))
for source in sys.stdin.buffer.read().split(b"\\0"):
    try:
        py_compile.compile(os.fsdecode(source), quiet=2)
    except OSError:
        pass
"""


class Bytecode:
    """Keeps `__pycache__` folders current. A file that fails is left for the worker to report."""

    def __init__(self) -> None:
        self._tried: dict[Path, int] = {}

    async def refresh(self, *folders: Path) -> None:
        stale = await asyncio.to_thread(_stale, folders)
        if untried := [path for path, changed in stale.items() if self._tried.get(path) != changed]:
            await run_python("-IS", "-c", _COMPILE, feed=b"\0".join(map(bytes, untried)))
            failed = await asyncio.to_thread(_stale, folders)
            self._tried.update(failed)


async def run_python(
    *arguments: str, feed: bytes = b"", env: Mapping[str, str] | None = None
) -> tuple[int, str]:
    """Run HA's Python, and return its exit code and error output. Cancelling ends it."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, *arguments, stdin=PIPE, stdout=DEVNULL, stderr=PIPE, env=env
    )
    try:
        _, errors = await process.communicate(feed)
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
        raise
    return await process.wait(), errors.decode(errors="replace")


def _stale(folders: Iterable[Path]) -> dict[Path, int]:
    """The sources without current bytecode, and when each was changed."""
    stale = {}
    for folder in folders:
        for source in folder.rglob("*.py"):
            cached = Path(cache_from_source(str(source)))
            # A link could have us copy a file that the app may not read, or write outside.
            if source.is_symlink() or cached.parent.is_symlink():
                continue
            changed = source.stat().st_ctime_ns
            with suppress(OSError):
                if (status := cached.stat()).st_size and status.st_mtime_ns >= changed:
                    continue
            stale[source] = changed
    return stale
