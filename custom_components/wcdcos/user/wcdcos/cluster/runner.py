"""Runs an app's steps, one at a time, in the sandbox on a node.

In:   a line of JSON, {app, folder, function, arguments, places, sizes}, and then the files.
Out:  frames (see `abi`) of ["loaded"], ["log", level, text] and ["outcome", {value} or {error}].
"""

import asyncio
import inspect
import io
import json
import logging
import os
import socket
import sys
import threading
from pathlib import Path
from typing import Any, NoReturn

from .. import abi
from ..hints import encode
from ..values import MAX_STEP_RESULT, Json, checked_json, dumps
from ..worker import portable
from ..worker.failures import NETWORK_ADVICE, lacked_network, pack, report
from ..worker.loader import load_app


class _Output(io.TextIOBase):
    def __init__(self, runner: _Runner, level: str) -> None:
        self._runner = runner
        self._level = level
        self._partial = ""

    def write(self, text: str) -> int:
        lines, newline, self._partial = (self._partial + text).rpartition("\n")
        if newline:
            self._runner.log(self._level, lines)
        return len(text)


class _Runner(logging.Handler):
    def __init__(self, stream: socket.socket) -> None:
        super().__init__()
        self._stream = stream
        self._sending = threading.Lock()
        self._is_loaded = False
        self._is_running = False

    def emit(self, record: logging.LogRecord) -> None:
        self.log(record.levelname.lower(), self.format(record))

    def log(self, level: str, text: str) -> None:
        if self._is_running:
            self._send(dumps(["log", level, text[:100_000]]))

    def _send(self, message: str) -> None:
        with self._sending:
            self._stream.sendall(abi.frame([message]))

    def serve(self) -> None:
        source = self._stream.makefile("rb")
        while line := source.readline():
            order = json.loads(line)
            outcome = self._outcome(order, [source.read(size) for size in order["sizes"]])
            self._send(f'["outcome",{outcome}]')

    def _outcome(self, order: dict[str, Json], files: list[bytes]) -> str:
        folder = Path(order["folder"])
        try:
            if not self._is_loaded:
                load_app(order["app"], folder, thorough=False)
                self._is_loaded = True
            work = portable.find(*order["function"])
            placed = zip(order["places"], files, strict=True)
            args, kwargs = portable.put_together(work, order["arguments"], placed)
            result = encode(self._call(work, args, kwargs), portable.return_hint(work))
            text = checked_json(result, f"The result of {work.__name__}", MAX_STEP_RESULT)
            return f'{{"value":{text}}}'
        except Exception as error:
            return dumps({"error": _packed(error, folder)})

    def _call(self, work: portable.Work, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self._send('["loaded"]')
        self._is_running = True
        try:
            result = work(*args, **kwargs)
            return asyncio.run(result) if inspect.iscoroutine(result) else result
        except (SystemExit, StopIteration) as error:
            raise RuntimeError(f"The step raised {error!r}.") from error
        finally:
            self._is_running = False


def _packed(error: Exception, folder: Path) -> dict[str, Json]:
    """A note carries what only this side can tell into the job's traceback."""
    packed, trace = pack(error), report(error, folder)["traceback"]
    notes = [f"On the node:\n{trace[-20_000:].rstrip()}"]
    packed["fields"]["__notes__"] = notes + [NETWORK_ADVICE] * lacked_network(error)
    return packed


def main(descriptor: int) -> NoReturn:
    threading.stack_size(2 * 1024 * 1024)
    stream = socket.socket(fileno=descriptor)
    stream.setblocking(True)
    runner = _Runner(stream)
    sys.stdout, sys.stderr = _Output(runner, "info"), _Output(runner, "error")
    logging.basicConfig(level=logging.INFO, format="%(name)s: %(message)s", handlers=[runner])
    runner.serve()
    os._exit(0)
