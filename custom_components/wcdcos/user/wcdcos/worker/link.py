"""The worker's end of the stream: loads the app, starts jobs and hands them their answers."""

import asyncio
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from pathlib import Path

from .. import abi
from ..errors import NotFound
from ..functions import Runnable
from ..values import MIB, Json, dumps
from ..yamlfile import DefinitionError
from .loader import runnable_for
from .process import Process
from .replay import Record
from .tracking import KernelFuture, observe
from .trial import Trial

type Loader = Callable[[str, Path | None, bool], Mapping[str, Runnable]]

_THREADS = 32
_BEAT_SECONDS = 0.5
# Any frame is a sign of life, so a busy loop that prints must soon fall silent.
_EAGER_SECONDS = 0.1
# Half of the kernel's window, so that it stores the outcomes of one half while the other runs.
_MESSAGES_A_TURN = 128


class Link:
    def __init__(self, writer: asyncio.StreamWriter, load: Loader) -> None:
        self.loop = asyncio.get_running_loop()
        self.app = ""
        self.folder: Path | None = None
        self.processes: dict[int, Process] = {}
        self.awake: set[Process] = set()
        self.threads = ThreadPoolExecutor(_THREADS, "step")
        self.free_threads = asyncio.Semaphore(_THREADS)
        self.outside_jobs = Context()
        self.spent = KernelFuture()
        """Stands for each future whose answer has been handed over."""
        self.spent.set_result(None)
        self._writer = writer
        self._load = load
        self._runnables: Mapping[str, Runnable] = {}
        self._records: list[Record] = []
        self._outgoing: list[str] = []
        self._eager_until: float | None = None
        self._beat: asyncio.TimerHandle | None = None

    def send(self, message: str) -> None:
        if not self._outgoing:
            self.loop.call_soon(self.flush, context=self.outside_jobs)
        self._outgoing.append(message)

    def send_now(self, message: str) -> None:
        """For a log line, as the code that follows may never give the loop another turn."""
        self.send(message)
        now = self.loop.time()
        self._eager_until = self._eager_until or now + _EAGER_SECONDS
        if now < self._eager_until:
            self._write()

    def flush(self) -> None:
        self._eager_until = None
        if self._outgoing:
            self._write()

    def _write(self) -> None:
        if not self._writer.is_closing():
            self._writer.write(b"".join(abi.frames(self._outgoing)))
        self._outgoing.clear()

    def _keep_beating(self) -> None:
        self._beat = None
        if self.awake and not self._writer.is_closing():
            self._writer.write(abi.frame([]))
            self.expect_work()

    def expect_work(self) -> None:
        if self._beat is None:
            self._beat = self.loop.call_later(
                _BEAT_SECONDS, self._keep_beating, context=self.outside_jobs
            )

    def handle(self, kind: str, *fields: Json) -> None:
        if kind == "start":
            self._start(*fields)
        elif kind == "record":
            self._records.append(Record(*fields[1:]))
        elif kind == "load":
            self._load_app(*fields)
        elif process := self.processes.get(fields[0]):
            process.receive(kind, *fields[1:])

    def _load_app(self, app: str, folder: str | None, describe: bool) -> None:
        self.app = app
        self.folder = Path(folder) if folder else None
        try:
            self._runnables = self._load(app, self.folder, describe)
        except DefinitionError as error:
            self.send(dumps(["broken", error.details]))
            return
        described = {name: it.describe() for name, it in self._runnables.items() if describe}
        self.send(dumps(["ready", described]))

    def _start(self, job: int, start: dict[str, Json]) -> None:
        records, self._records = self._records, []
        start = abi.FIRST_START | start
        if runnable := runnable_for(start, self._runnables):
            kind = Trial if start["trial"] else Process
            process = self.processes[job] = kind(self, job, start, runnable, records)
            process.begin()
            return
        cause = f'The app "{self.app}" no longer has a function "{start["function"]}".'
        error = NotFound(cause, code="unknown_function").to_wire()
        self.send(dumps(["failed", job, {"error": error, "retryable": False}]))

    def close(self) -> None:
        for process in self.processes.values():
            process.freeze()
        if self._beat:
            self._beat.cancel()
        self.threads.shutdown(wait=False, cancel_futures=True)
        self._writer.close()


async def serve(reader: asyncio.StreamReader, link: Link) -> None:
    """Run jobs until the kernel closes the stream. Unfinished jobs are left, not unwound."""
    observe(link.loop)
    frames = abi.FrameReader()
    try:
        while data := await reader.read(MIB):
            messages = (it for body in frames.feed(data) for it in json.loads(body))
            for count, message in enumerate(messages, 1):
                link.handle(*message)
                if count % _MESSAGES_A_TURN == 0:
                    await asyncio.sleep(0)
                    link.flush()
    except ConnectionError:
        pass
    finally:
        link.close()
