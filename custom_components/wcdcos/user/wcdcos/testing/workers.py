"""Workers that run on the test's own event loop, so that it can tell when all is idle."""

import asyncio
import sys
from collections.abc import Mapping
from contextvars import Context
from pathlib import Path
from typing import Any, cast

from ..functions import Runnable
from ..worker.link import Link, serve
from ..worker.loader import load_app


class _Pipe:
    """The part of `StreamWriter` that the two sides use."""

    def __init__(self) -> None:
        self.reader = asyncio.StreamReader()
        self._closed = False

    def write(self, data: bytes) -> None:
        if not self._closed:
            self.reader.feed_data(data)

    async def drain(self) -> None:
        pass

    def is_closing(self) -> bool:
        return self._closed

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.reader.feed_eof()


class InlineWorker:
    def __init__(self, launcher: InlineLauncher) -> None:
        self.writer, answers = _Pipe(), _Pipe()
        self.reader = answers.reader
        self._left = launcher.left
        self.link = Link(cast(asyncio.StreamWriter, answers), launcher.load)
        self.task = asyncio.create_task(serve(self.writer.reader, self.link), context=Context())

    def kill(self) -> None:
        # Collecting a parked coroutine would run its `finally` blocks.
        self._left += self.link.processes.values()
        self.link.close()
        self.task.cancel()

    async def wait(self) -> str:
        await asyncio.wait([self.task])
        return "killed" if self.task.cancelled() else repr(self.task.exception())


class InlineLauncher:
    """No sandbox and no environments: an app's requirements must be installed beside pytest."""

    def __init__(self, left: list[object]) -> None:
        self.left = left
        self.workers: list[InlineWorker] = []
        self._loaded: dict[Path | None, Mapping[str, Runnable]] = {}

    async def launch(self, spec: Any) -> InlineWorker:
        self.workers = [*(it for it in self.workers if not it.task.done()), InlineWorker(self)]
        return self.workers[-1]

    def load(self, app: str, folder: Path | None, thorough: bool) -> Mapping[str, Runnable]:
        if folder not in self._loaded:
            self.forget_imports()
            self._loaded[folder] = {}
            try:
                self._loaded[folder] = load_app(app, folder, thorough)
            except BaseException:
                self.forget_imports()
                del self._loaded[folder]
                raise
        return self._loaded[folder]

    def forget_imports(self) -> None:
        """`import helpers` in one app must not find another app's module."""
        for folder in filter(None, self._loaded):
            if str(folder) in sys.path:
                sys.path.remove(str(folder))
                for entry in folder.iterdir() if folder.is_dir() else ():
                    file = getattr(sys.modules.get(entry.stem), "__file__", None) or ""
                    if file.startswith(str(folder)):
                        del sys.modules[entry.stem]

    @property
    def busy(self) -> bool:
        """Whether a job is in a step, or waits for something that takes real time."""
        return any(
            process.takes_real_time
            for worker in self.workers
            if not worker.task.done()
            for process in worker.link.awake
        )
