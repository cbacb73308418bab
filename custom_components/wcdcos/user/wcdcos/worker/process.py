"""One execution of a job: runs its function, and carries its calls to the kernel and back."""

import asyncio
import json
import math
import threading
from collections.abc import Awaitable, Callable
from contextvars import Context as Variables
from typing import TYPE_CHECKING, Any

from ..abi import CANCEL_SEQ, MAX_FRAME
from ..context import Context
from ..errors import ActionFailed, Error, TimedOut
from ..functions import Runnable
from ..values import MIB, Json, checked_json, dumps
from .cleanup import History
from .failures import ReplayDiverged, StartOver, report, unpack
from .replay import Record, Replay
from .steps import run_detached
from .stopwatch import Stopwatch
from .tracking import Activity, KernelFuture, current

if TYPE_CHECKING:
    from .link import Link

_LONGEST_BACKOFF = 300
_CLEAN_UP_SECONDS = 10
# How long a replay waits for a branch that sleeps or does I/O outside `ctx`.
_PATIENCE_SECONDS = 120
_MOST_REQUEST = MAX_FRAME - 8 * MIB

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Process:
    def __init__(
        self,
        link: Link,
        job: int,
        start: dict[str, Json],
        runnable: Runnable,
        records: list[Record],
    ) -> None:
        self.link = link
        self.job = job
        self.id = f"j{job}"
        self.start = start
        self.runnable = runnable
        self.cursors: dict[str, int] = start.get("cursors") or {}
        self.steps: set[asyncio.Task[Any]] = set()
        self._replay = Replay(records)
        self._history = History()
        self._activity = Activity(self, self._advance)
        self.stopwatch = Stopwatch(self._activity, start["timeout"], self._time_out)
        self._thread = threading.get_ident()
        self._awaited: set[Record] = set()
        self._busy: set[Record] = set()
        self._abandoned: dict[Record, KernelFuture] = {}
        self._requests: dict[int, KernelFuture] = {}
        self._heard = 0
        self._reported = -1
        self._counting = False
        self._cancelled = False
        self._verdict: BaseException | None = None
        self._patience: asyncio.TimerHandle | None = None
        self._set_running(awake=True, counting=True)
        variables = Variables()
        variables.run(current.set, self._activity)
        self._main = link.loop.create_task(self._run(), context=variables)

    @property
    def takes_real_time(self) -> bool:
        """Whether it waits for something other than the kernel."""
        activity = self._activity
        return bool(self.steps or activity.outside or activity.has_timers(self.link.loop.time()))

    # Calls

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
        handling = self._activity.handling()
        if isinstance(self._verdict, ReplayDiverged) and handling is None:
            raise self._verdict
        record = await self._replay.place(syscall, label, content)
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
        if "error" not in answer:
            return answer["value"]
        error = unpack(answer["error"])
        self._history.note_failure(error, [record.seq])
        raise error

    def _send_call(self, record: Record, arguments: str, idle: bool) -> None:
        self._check_alive()
        record.status, record.future = "idle" if idle else "busy", KernelFuture()
        self._replay.expected[record.seq] = record
        tail = dumps([record.label[:200], record.digest, self._cancelled])[1:]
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
            self.link.send(message)

    def log(self, text: str, level: str) -> None:
        if not self._replay.active:
            self.notify("jobs.log", {"message": text[:100_000], "level": level})

    async def retrying(self, attempt: Callable[[Exception | None], Awaitable[Json]]) -> Json:
        """Try a step or action again in place, so that nothing around it unwinds."""
        last: Exception | None = None
        seqs: list[int] = []
        tries = 0
        while True:
            try:
                return await attempt(last)
            except Exception as error:
                last = error
                seqs += self._history.seqs_of(error)
                final = isinstance(error, Error) and not error.retryable
                until = error.details.get("deadline") if isinstance(error, ActionFailed) else None
                if final or not await self.back_off(tries, repr(error), until, seqs):
                    self._history.note_failure(error, seqs)
                    self._history.note_given_up(error)
                    raise
            tries += 1

    async def back_off(
        self, tries: int, cause: str, deadline: float | None, seqs: list[int]
    ) -> bool:
        """Pause before another attempt, or give False if there is to be none."""
        left = await self._time_until(deadline) if tries < self.start["retries"] else 0
        if left <= 0:
            return False
        pause = min(self.runnable.backoff * 2 ** min(tries, 30), _LONGEST_BACKOFF)
        if pause >= left:
            await self.call("time.sleep", {"seconds": left}, idle=True)
            return False
        self.log(f"Trying again in {pause:g} s after: {cause}", "warning")
        seqs.append(await self.call("jobs.back_off", {"seconds": pause}, idle=True))
        # Home Assistant may have been down meanwhile.
        return await self._time_until(deadline) > 0

    async def _time_until(self, deadline: float | None) -> float:
        if deadline is None:
            return math.inf
        now, _ = await self.call("time.now", {}, identity={"deadline": deadline})
        return float(deadline - now)

    def same_failure(self, recorded: BaseException, live: BaseException) -> None:
        self._history.note_failure(live, self._history.seqs_of(recorded))

    def _check_alive(self) -> None:
        if self._activity.frozen:
            # The garbage collector is closing a coroutine of a job that has left this worker.
            raise GeneratorExit

    def _send(self, kind: str, *fields: Json) -> None:
        self.link.send(dumps([kind, self.job, *fields]))

    # Answers

    def hear(self, kind: str, seq: int, value: Json) -> None:
        self._heard += 1
        if kind == "idle":
            if (record := self._replay.expected.get(seq)) and record.status != "abandoned":
                record.status = "idle" if value else "busy"
                if record in self._awaited:
                    (self._busy.discard if value else self._busy.add)(record)
        elif seq in self._requests:
            if not self._requests[seq].done():
                self._requests[seq].set_result(value)
        elif seq == CANCEL_SEQ:
            self._replay.answers.append(Record(seq, "", "", "", status="answered"))
        elif record := self._replay.expected.pop(seq, None):
            record.status, record.answer = "answered", value
            self._replay.answers.append(record)
        self._set_running(awake=True, counting=True)
        if not self._activity.ready:
            self._advance()

    def _advance(self) -> None:
        """The job is at rest: hand it one answer, or note what it waits for."""
        if self._activity.frozen:
            return
        replay, activity = self._replay, self._activity
        # An unrecorded answer comes at any time, so nothing may overtake it on a replay.
        if replay.active and self._requests:
            return
        while record := replay.next_answer(self._may_still_claim):
            if record.seq == CANCEL_SEQ:
                self._stop(asyncio.CancelledError())
            elif record.future and not record.future.done():
                record.future.set_result(record.answer)
            record.answer = None
            if activity.ready:
                break
        if not replay.active and self._abandoned:
            self._revive_abandoned()
        elif not activity.ready and replay.is_stuck() and not self._may_still_claim():
            replay.unstick(self._diverge)
        counting = bool(
            activity.ready
            or self._busy
            or self._requests
            or activity.outside
            or not (self._awaited or self.steps)
        )
        awake = counting or bool(self.steps or replay.answers or replay.is_stuck())
        awake = awake or activity.has_timers(self.link.loop.time())
        self._set_running(awake, counting)
        if not awake and self._reported != self._heard:
            self._reported = self._heard
            self._send("parked", self._heard)

    def _revive_abandoned(self) -> None:
        abandoned, self._abandoned = self._abandoned, {}
        for future in abandoned.values():
            if not future.done():
                future.set_result(None)

    def _may_still_claim(self) -> bool:
        if not (self._activity.outside or self._abandoned):
            return False
        loop = self.link.loop
        if self._patience is None:
            variables = self.link.outside_jobs
            self._patience = loop.call_later(_PATIENCE_SECONDS, self._advance, context=variables)
        return loop.time() < self._patience.when() - 0.01

    def _set_running(self, awake: bool, counting: bool) -> None:
        if awake:
            self.link.awake.add(self)
            self.link.expect_work()
        else:
            self.link.awake.discard(self)
        if counting != self._counting:
            self._counting = counting
            (self.stopwatch.hold if counting else self.stopwatch.release)()

    # Ending

    def _diverge(self, message: str) -> BaseException:
        self._verdict = ReplayDiverged(message)
        self._history.unwinding = True
        self._replay.end()
        return self._verdict

    def _stop(self, verdict: BaseException) -> None:
        self._cancelled |= isinstance(verdict, asyncio.CancelledError)
        if self._verdict is None:
            self._verdict = verdict
            self._history.unwinding = True
            limit = self.start["timeout"]
            self.stopwatch.restart(limit and max(limit, _CLEAN_UP_SECONDS))
            self._main.cancel()

    def _time_out(self) -> None:
        if self._verdict is None:
            self._stop(self._timeout_error())
        else:
            self.link.send('["retire"]')
            self._end(self._failure(self._verdict))

    def _timeout_error(self) -> TimedOut:
        return TimedOut(f"The job ran for longer than its timeout of {self.start['timeout']:g} s.")

    async def _run(self) -> None:
        failure: BaseException | None = None
        try:
            result = await self.runnable.run(Context(self), self.start["arguments"])
            ending = f'["done",{self.job},{checked_json(result, "The result")}]'
        except StartOver as over:
            ending = dumps(["again", self.job, over.arguments, self.cursors])
        except GeneratorExit:
            raise
        except BaseException as error:
            failure = error
        self._check_alive()
        if self._verdict is None and self.stopwatch.overdue:
            self._verdict = self._timeout_error()
        verdict = self._verdict
        if len(self._activity.tasks) > 1:
            await self._cancel_branches()
        failure = verdict or failure
        self._end(ending if failure is None else self._failure(failure))

    async def _cancel_branches(self) -> None:
        """Branches that outlive the function are cancelled, and may clean up."""
        self._history.unwinding = True
        self._verdict = self._verdict or asyncio.CancelledError()
        while branches := [it for it in self._activity.tasks if it is not self._main]:
            for branch in branches:
                if not branch.cancelling():
                    branch.cancel()
            await asyncio.gather(*branches, return_exceptions=True)
            for branch in branches:
                self._activity.tasks.pop(branch, None)

    def _failure(self, error: BaseException) -> str:
        outcome = {
            "error": report(error, self.link.folder),
            "retryable": isinstance(error, Exception) and self._history.may_rerun(error),
            "forget": self._history.to_forget(error),
        }
        return dumps(["failed", self.job, outcome])

    def _end(self, message: str) -> None:
        self.link.send(message)
        self.freeze()
        del self.link.processes[self.job]

    def freeze(self) -> None:
        """Run none of this job's code from here on."""
        self._activity.frozen = True
        self.link.awake.discard(self)
        self.stopwatch.restart(None)
        if self._patience:
            self._patience.cancel()
        for step in self.steps:
            step.cancel()
        for task in self._activity.tasks:
            if task is not asyncio.current_task():
                # This marks it as done. `Task.cancel` would throw into its coroutine.
                asyncio.Future.cancel(task)


def _encoded(arguments: dict[str, Json]) -> str:
    # The kernel applies the limit on nesting to each value; the request around it is extra.
    return checked_json(arguments, "The request", _MOST_REQUEST, spare_levels=4)
