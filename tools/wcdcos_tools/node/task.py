"""The one function that a kernel's client submits. Any Dask worker with this package can run it."""

import asyncio
import base64
import json
import time
import uuid
from collections import deque
from concurrent.futures import CancelledError
from functools import cache
from typing import Any

import dask.config
from distributed import Reschedule, WorkerPlugin, get_worker

from wcdcos.cluster import TOPIC
from wcdcos.errors import Error
from wcdcos.values import MAX_STEP_RESULT, MIB, Json, checked_json

from .sandboxes import Sandboxes

# Dask batches its messages, so news of a short step would only delay its result.
_NEWS_SECONDS = 0.1
_ASK_SECONDS = 5
_LOST_SECONDS = 25
_LINES_A_MESSAGE = 1000
_LINE_LENGTH = 8000


@cache
def sandboxes(slots: int) -> Sandboxes:
    return Sandboxes(slots, confined=not dask.config.get("wcdcos.no-sandbox", False))


def run(order: bytes, parts: dict[str, bytes]) -> bytes:
    """Its thread holds one of the worker's slots, while the event loop does the work."""
    worker: Any = get_worker()
    step = _Step(worker, worker.get_current_task())
    working = step.perform(json.loads(order), parts)
    try:
        ending = asyncio.run_coroutine_threadsafe(working, worker.loop.asyncio_loop).result()
    except CancelledError:
        raise Reschedule from None
    return json.dumps(ending, ensure_ascii=False).encode(errors="replace")


class _Stopper(WorkerPlugin):
    """Dask lets a task that nobody wants run to its end. This ends it."""

    name = "wcdcos"

    def __init__(self) -> None:
        self.steps: dict[Any, asyncio.Task[Any]] = {}
        self.is_closed = False
        self._watching: asyncio.Task[None] | None = None

    def add(self, worker: Any, key: str) -> None:
        if step := asyncio.current_task():
            self.steps[key] = step
        if self._watching is None or self._watching.done():
            self._watching = asyncio.create_task(self._watch(worker))

    async def _watch(self, worker: Any) -> None:
        """A scheduler that has frozen keeps its connections, so Dask would never notice."""
        heard = time.monotonic()
        while await asyncio.sleep(_ASK_SECONDS, self.steps):
            try:
                await asyncio.wait_for(worker.scheduler.echo(), _ASK_SECONDS)
                heard = time.monotonic()
            except OSError, RuntimeError:
                if time.monotonic() - heard > _LOST_SECONDS:
                    self._stop_all()

    def transition(self, key: Any, start: str, finish: str, **_: Any) -> None:
        if finish == "released" and key in self.steps:
            self.steps[key].cancel()

    def teardown(self, worker: Any) -> None:
        self.is_closed = True
        self._stop_all()

    def _stop_all(self) -> None:
        for step in self.steps.values():
            step.cancel()


class _Step:
    def __init__(self, worker: Any, key: str) -> None:
        self._worker = worker
        self._key = key
        self._node = str(dask.config.get("wcdcos.name", worker.name))
        self._run = uuid.uuid4().hex
        self._began: float | None = None
        self._lines: deque[list[str]] = deque(maxlen=_LINES_A_MESSAGE)
        self._telling: asyncio.TimerHandle | None = None

    async def perform(self, order: dict[str, Json], parts: dict[str, bytes]) -> dict[str, Json]:
        worker = self._worker
        stopper = worker.plugins.setdefault(_Stopper.name, _Stopper())
        is_unwanted = worker.state.tasks[self._key].state == "cancelled"
        if is_unwanted or stopper.is_closed or worker.status.name.startswith("clos"):
            raise asyncio.CancelledError
        stopper.add(worker, self._key)
        try:
            outcome = await self._outcome(order, parts)
        except Error as error:
            outcome = {"error": error.to_wire()}
        except OSError as error:
            failure = Error(f'The node "{self._node}" failed: {error}', code="node_failed")
            outcome = {"error": failure.to_wire()}
        finally:
            del stopper.steps[self._key]
            if self._telling:
                self._telling.cancel()
        if outcome is None:
            return {"needs_code": True}
        seconds = self._began and round(time.monotonic() - self._began, 3)
        return {"node": self._node, "seconds": seconds, "lines": self._take(), "outcome": outcome}

    async def _outcome(self, order: dict[str, Json], parts: dict[str, bytes]) -> Json:
        pool = sandboxes(self._worker.state.nthreads)
        if not pool.has_code(order["spec"]):
            if "code" not in parts:
                return None
            await pool.store_code(order["spec"], parts["code"])
        files = [
            base64.b64decode(it["data"]) if it["data"] else parts.get(str(index), b"")
            for index, it in enumerate(order["files"])
        ]
        outcome = await pool.run(order, files, self._hear)
        # What the client could not pass on would end it, and with it the steps of other apps.
        checked_json(outcome, "The step's outcome", MAX_STEP_RESULT + MIB, spare_levels=3)
        return outcome

    def _hear(self, kind: str, level: Json = "", text: Json = "") -> None:
        if kind == "loaded":
            self._began = time.monotonic()
        else:
            line = str(level)[:20], str(text)[:_LINE_LENGTH]
            self._lines.append([it.encode(errors="replace").decode() for it in line])
        if self._telling is None:
            self._telling = asyncio.get_running_loop().call_later(_NEWS_SECONDS, self._tell)

    def _tell(self) -> None:
        news = {"key": self._key, "node": self._node, "address": self._worker.address}
        self._worker.log_event(TOPIC, news | {"run": self._run, "lines": self._take()})
        self._telling = None

    def _take(self) -> list[list[str]]:
        """The newest lines, as many as fit into a message."""
        size = sum(len(text) for _, text in self._lines)
        while size > MIB:
            size -= len(self._lines.popleft()[1])
        lines = list(self._lines)
        self._lines.clear()
        return lines
