"""Carries a job's calls to the kernel, or finds their answers in its record."""

import asyncio
import json
import threading
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING

from ..abi import MAX_FRAME, WITHDRAWN
from ..values import MIB, Json, checked_json, dumps
from .cleanup import History
from .failures import ReplayDiverged, unpack
from .replay import Record, Replay
from .steps import run_detached
from .tracking import Activity, KernelFuture

if TYPE_CHECKING:
    from .link import Link

_MOST_REQUEST = MAX_FRAME - 8 * MIB

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode

collected: ContextVar[list[Record] | None] = ContextVar("collected", default=None)
"""A branch that sets this to a list finds the records of its calls in it."""


class Calls:
    """The asking half of a `Process`."""

    def __init__(
        self, link: Link, job: int, records: list[Record], on_rest: Callable[[], None]
    ) -> None:
        self.link = link
        self.job = job
        self.calls_made = 0
        self._replay = Replay(records)
        self._history = History()
        self._activity = Activity(self, on_rest, self._history.note_raised)
        self._thread = threading.get_ident()
        self._awaited: set[Record] = set()
        self._busy: set[Record] = set()
        self._abandoned: dict[Record, KernelFuture] = {}
        self._requests: dict[int, KernelFuture] = {}
        self._reported = -1
        self._cancelled = False
        self._verdict: BaseException | None = None

    @property
    def is_replaying(self) -> bool:
        return self._replay.active

    async def call(
        self,
        syscall: str,
        arguments: dict[str, Json],
        label: str = "",
        *,
        idle: bool = False,
        identity: dict[str, Json] | None = None,
    ) -> Json:
        """Make a recorded call. It finds its record by `identity`, by default its arguments."""
        if run_detached.get():
            return await self.request(syscall, arguments)
        text = _encoded(arguments)

        async def request() -> str:
            return text

        return await self.recorded(syscall, label, _canonical(identity or arguments), request, idle)

    async def recorded(
        self,
        syscall: str,
        label: str,
        content: str,
        request: Callable[[], Awaitable[str]],
        idle: bool = False,
    ) -> Json:
        """Give the recorded answer, or else send what `request` makes and await the kernel's."""
        self._check_alive()
        if self._activity.shelter and (task := asyncio.current_task()):
            self._activity.shelter.before_call(task)
        handling = self._activity.handling()
        if isinstance(self._verdict, ReplayDiverged) and handling is None:
            raise self._verdict
        if handling is not None:
            # Now, as on a replay other branches may go on before this call has its place.
            self._history.note_raised(handling, asyncio.current_task())
        record = await self._replay.place(syscall, label, content)
        self.calls_made += 1
        if (records := collected.get()) is not None:
            records.append(record)
        self._history.note_call(record.seq, handling)
        try:
            if record.status == "abandoned":
                # Whatever cancelled this call the first time is expected to do so again.
                self._abandoned[record] = KernelFuture()
                await self._abandoned[record]
            if record.status in ("new", "abandoned"):
                self._send_call(record, await request(), idle)
            answer = await self._answer_to(record)
        except asyncio.CancelledError:
            self._abandoned.pop(record, None)
            if record.status != "answered":
                self._send("abandon", record.seq, record.syscall, record.label, record.digest)
            raise
        self._history.note_answer(record.seq)
        if "error" not in answer:
            return answer["value"]
        withdrawn = answer["error"].get("code") == WITHDRAWN
        if withdrawn and self._activity.is_sheltered(asyncio.current_task()):
            self._history.note_call(record.seq, handling)
            return await self.recorded(syscall, label, content, request, idle)
        error = unpack(answer["error"])
        self._history.note_failure(error, [record.seq])
        raise error

    def _send_call(self, record: Record, arguments: str, idle: bool) -> None:
        self._check_alive()
        record.status, record.future = "idle" if idle else "busy", KernelFuture()
        self._replay.expected[record.seq] = record
        tail = dumps([record.label, record.digest, self._cancelled])[1:]
        self.link.send(
            f'["call",{self.job},{record.seq},{dumps(record.syscall)},{arguments},{tail}'
        )
        self._reported = -1

    async def _answer_to(self, record: Record) -> Json:
        self._awaited.add(record)
        if record.status != "idle":
            self._busy.add(record)
        try:
            assert record.future is not None
            return await record.future
        finally:
            self._awaited.discard(record)
            self._busy.discard(record)

    async def request(self, syscall: str, arguments: dict[str, Json]) -> Json:
        """Make a call that leaves no record, and so is made again on every replay."""
        self._check_alive()
        text, seq = _encoded(arguments), self._replay.new_seq()
        future = self._requests[seq] = KernelFuture()
        self.link.send(f'["call",{self.job},{seq},{dumps(syscall)},{text},"",null,false]')
        self._reported = -1
        try:
            answer = await future
        finally:
            del self._requests[seq]
        if "error" in answer:
            raise unpack(answer["error"])
        return answer["value"]

    def notify(self, syscall: str, arguments: dict[str, Json]) -> None:
        """Make a call that needs no answer. Safe from a step's thread."""
        message = dumps(["call", self.job, None, syscall, arguments, "", None, False])
        if threading.get_ident() != self._thread:
            self.link.loop.call_soon_threadsafe(self.link.send, message)
        elif not self._activity.frozen:
            (self.link.send_now if syscall == "jobs.log" else self.link.send)(message)

    def log(self, text: str, level: str) -> None:
        if not self._replay.active:
            self.notify("jobs.log", {"message": text[:100_000], "level": level})

    def _check_alive(self) -> None:
        if self._activity.frozen:
            # The garbage collector is closing a coroutine of a job that has left this worker.
            raise GeneratorExit

    def _send(self, kind: str, *fields: Json) -> None:
        self.link.send(dumps([kind, self.job, *fields]))


def _encoded(arguments: dict[str, Json]) -> str:
    # The kernel applies the limit on nesting to each value; the request around it is extra.
    return checked_json(arguments, "The request", _MOST_REQUEST, spare_levels=4)
