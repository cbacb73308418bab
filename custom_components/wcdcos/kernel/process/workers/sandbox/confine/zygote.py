"""The process that has loaded the SDK, and forks each worker.

It is told nothing about any app. A request is one byte and a few descriptors, and a new worker
reads its plan from its own socket, so nothing passes through here from one app to another.
"""

import gc
import json
import os
import select
import signal
import socket
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from . import imports, sharing, start
from .plan import NUMBER, Preload, Setup


class _Zygote:
    def __init__(self, control: int, setup: Setup) -> None:
        self._control = socket.socket(fileno=control)
        self._setup = setup
        self._loaded = Preload.NOTHING
        self._reports: dict[int, int] = {}
        """For each worker's pid, where to say how it ended."""
        self._ended, self._alarm = os.pipe()
        os.set_blocking(self._alarm, False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(self._alarm, warn_on_full_buffer=False)

    def serve(self) -> None:
        """Until the launcher, or Home Assistant with it, has gone, and the last worker too."""
        sources = [self._ended, self._control.fileno()]
        while len(sources) > 1 or self._reports:
            if self._ended in select.select(sources, [], [])[0]:
                os.read(self._ended, 4096)
                self._reap()
                continue
            request, descriptors, _, _ = socket.recv_fds(self._control, 1, 4)
            if request:
                self._load(Preload(request[0]))
                self._fork(*descriptors)
            else:
                sources.pop()

    def _load(self, wanted: Preload) -> None:
        if wanted <= self._loaded:
            return
        self._loaded = wanted
        # The worker meets the same fault, and can report it.
        with suppress(Exception):
            entry = import_module(self._setup["entry"])
            if wanted >= Preload.WARMED:
                entry.preload(everything=wanted is Preload.EVERYTHING)
        if wanted >= Preload.WARMED:
            sharing.seal()
        # A collection in a worker would write to every object, and so copy every shared page.
        gc.freeze()

    def _fork(self, report: int, stream: int, last_words: int, watch: int | None = None) -> None:
        try:
            pid = os.fork()
        except OSError as error:
            _tell(report, -(error.errno or 1))
            os.close(report)
        else:
            if pid == 0:
                try:
                    self._leave(report)
                    start.run(self._setup, stream, last_words, watch)
                finally:
                    os._exit(1)
            self._reports[pid] = report
            _tell(report, pid)
        for descriptor in filter(None, (stream, last_words, watch)):
            os.close(descriptor)

    def _leave(self, report: int) -> None:
        """In a new worker: give up all that is the zygote's, or another worker's."""
        os.setsid()
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self._control.close()
        for descriptor in (report, self._ended, self._alarm, *self._reports.values()):
            os.close(descriptor)
        self._reports.clear()

    def _reap(self) -> None:
        while self._reports and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            report = self._reports.pop(ended[0])
            _tell(report, os.waitstatus_to_exitcode(ended[1]))
            os.close(report)


def _tell(report: int, number: int) -> None:
    with suppress(ConnectionError):
        os.write(report, NUMBER.pack(number))


def run(control: int, setup: str) -> NoReturn:
    parsed: Setup = json.loads(setup)
    imports.offer(parsed)
    _Zygote(control, parsed).serve()
    os._exit(0)
