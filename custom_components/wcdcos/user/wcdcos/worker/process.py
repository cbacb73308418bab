"""One execution of a job: runs its function, carries its calls, orders their answers, ends it."""

import asyncio
import json
import math
import threading
from collections.abc import Awaitable, Callable
from contextvars import Context as Variables
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..abi import CANCEL_SEQ, MAX_FRAME, WITHDRAWN
from ..context import Context
from ..durations import retry_pause
from ..errors import ActionFailed, Error, TimedOut
from ..functions import Runnable
from ..runtime import RecordKey, StartOver, collected, in_step
from ..values import MIB, Json, checked_json, dumps
from . import internals
from .cancellation import FinallyGuard
from .cleanup import History
from .failures import ReplayDiverged, report, unpack
from .gathering import Gatherings
from .node_steps import run_on_node
from .replay import Record, Replay, renumbered
from .steps import run_step
from .stopwatch import Stopwatch
from .tracking import Activity, KernelFuture, current

if TYPE_CHECKING:
    from .link import Link

_CLEAN_UP_SECONDS = 10
_MOST_REQUEST = MAX_FRAME - 8 * MIB

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


class Process:
    grace_seconds = 120
    """How long a replay waits for a branch that sleeps or does I/O outside `ctx`."""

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
        self.app = link.app
        self.id = f"j{job}"
        self.start = start
        self.runnable = runnable
        self.cursors: dict[str, int] = start.get("cursors") or {}
        self.steps: set[asyncio.Task[Any]] = set()
        self.calls_made = 0
        self._replay = Replay(records, start["trial"], start["reads"])
        self._history = History()
        self._activity = Activity(self, self._advance, self._history.note_raised)
        self._thread = threading.get_ident()
        self._awaited: set[Record] = set()
        self._busy: set[Record] = set()
        self._abandoned: dict[Record, KernelFuture] = {}
        self._requests: dict[int, KernelFuture] = {}
        self._reported = -1
        self._cancelled = False
        self._stop_reason: BaseException | None = None
        self.stopwatch = Stopwatch(self._activity, start["timeout"], self._time_out)
        self._received = 0
        self._counting = False
        self._grace: asyncio.TimerHandle | None = None
        self._fetching = False

    def begin(self) -> None:
        self._set_running(awake=True, counting=True)
        variables = Variables()
        variables.run(current.set, self._activity)
        self._main = self.link.loop.create_task(self._run(), context=variables)

    @property
    def takes_real_time(self) -> bool:
        """Whether it waits for something other than the kernel."""
        activity = self._activity
        return bool(self.steps or activity.outside or activity.has_timers())

    @property
    def is_replaying(self) -> bool:
        return self._replay.active

    # Calls

    async def call(
        self,
        syscall: str,
        arguments: dict[str, Json],
        label: str = "",
        *,
        idle: bool = False,
        identity: dict[str, Json] | None = None,
        outside: bool = False,
    ) -> Json:
        """Make a recorded call. It finds its record by `identity`, by default its arguments.

        One whose effect lies `outside` the database begins only after a commit, as a step does.
        """
        if in_step.get():
            return await self.request(syscall, arguments)
        text = _encoded(arguments)

        async def request() -> str:
            if outside:
                await self.wait_for_commit()
            return text

        return await self.recorded(syscall, label, _canonical(identity or arguments), request, idle)

    async def tell(self, syscall: str, arguments: str, label: str) -> None:
        """Make a recorded call that cannot fail, and go on without its answer.

        Its `arguments` are JSON text, and it finds its record by its label alone.
        """
        self._check_alive()
        record = await self._replay.place(syscall, label, label)
        self._history.note_call(record.seq, self._activity.handling())
        if record.status == "new":
            self._send_call(record, arguments, idle=False)

    async def wait_for_commit(self) -> None:
        """A job may run ahead of the disk, but what it does to the outside may not."""
        await self.request("steps.begin", {})

    def fits_record(self, syscall: str, arguments: dict[str, Json]) -> bool:
        return self._replay.fits(syscall, _canonical(arguments))

    @cached_property
    def _gatherings(self) -> Gatherings:
        return Gatherings(self)

    def gathered(self, job_id: str) -> Awaitable[list[Json]]:
        return self._gatherings.result_of(job_id)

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
        if self._activity.guard and (task := asyncio.current_task()):
            self._activity.guard.before_call(task)
        handling = self._activity.handling()
        if isinstance(self._stop_reason, ReplayDiverged) and handling is None:
            raise self._stop_reason
        if handling is not None:
            # Now, as on a replay other branches may go on before this call has its place.
            self._history.note_raised(handling, asyncio.current_task())
        record = await self._replay.place(syscall, label, content)
        self.calls_made += 1
        if (records := collected.get()) is not None:
            records.append((record.seq, record.digest))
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
        if withdrawn and self._activity.is_guarded(asyncio.current_task()):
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
            # A replay keeps its records to its end, and must not keep their answers with them.
            record.future = self.link.spent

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

    # Retries

    async def step(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if (tag := kwargs.pop("on", None)) is not None:
            return await run_on_node(self, tag, work, args, kwargs)
        return await self.retrying(lambda _: run_step(self, work, args, kwargs))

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
        pause = retry_pause(self.runnable.backoff, tries)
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

    def note_failure(self, error: BaseException) -> None:
        """This branch ends here, and the job will fail with `error` once the others have."""
        self._history.note_raised(error, asyncio.current_task())

    def same_failure(self, recorded: BaseException, live: BaseException) -> None:
        self._history.note_failure(live, self._history.seqs_of(recorded))

    # Answers

    def receive(self, kind: str, seq: int, value: Json) -> None:
        self._received += 1
        if kind == "idle":
            if (record := self._replay.expected.get(seq)) and record.status != "abandoned":
                record.status = "idle" if value else "busy"
                if record in self._awaited:
                    (self._busy.discard if value else self._busy.add)(record)
        elif kind == "refund":
            self.stopwatch.refund(value)
        elif kind == "answers":
            self._fetching = False
            self._replay.fill(value)
        elif seq in self._requests:
            if not self._requests[seq].done():
                self._requests[seq].set_result(value)
        elif seq == CANCEL_SEQ:
            self._replay.answers.append(Record(seq, "", "", "", status="answered", answer=value))
        elif record := self._replay.expected.pop(seq, None):
            record.status, record.answer = "answered", value
            self._replay.answers.append(record)
        self._set_running(awake=True, counting=True)
        if not self._activity.ready:
            self._advance()

    def _advance(self) -> None:
        """The job is blocked: hand it one answer, or note what it waits for."""
        if self._activity.frozen:
            return
        replay, activity = self._replay, self._activity
        # An unrecorded answer comes at any time, so nothing may overtake it on a replay.
        if replay.active and self._requests:
            return
        self._deliver()
        if replay.active or self._abandoned:
            self._free_stuck_calls()
            if activity.frozen:
                return
        counting = bool(
            activity.ready
            or self._busy
            or self._requests
            or activity.outside
            or not (self._awaited or self.steps)
        )
        awake = counting or bool(self.steps or replay.answers or replay.is_stuck())
        awake = awake or activity.has_timers()
        self._set_running(awake, counting)
        if not awake and self._reported != self._received:
            self._reported = self._received
            self._send("parked", self._received)

    def _deliver(self) -> None:
        while record := self._replay.next_answer(self):
            if record.seq == CANCEL_SEQ:
                self._cancelled = True
                self._stop(unpack(record.answer) if record.answer else asyncio.CancelledError())
            elif record.future and not record.future.done():
                record.future.set_result(record.answer)
            record.answer = None
            if self._activity.ready:
                break

    def fetch(self, seqs: list[int]) -> None:
        if not self._fetching:
            self._fetching = True
            self._send("fetch", seqs)

    def _free_stuck_calls(self) -> None:
        replay = self._replay
        if self._activity.ready or (replay.active and (self.is_outside() or replay.answers)):
            return
        if self._abandoned and not (replay.active and self._may_time_out()):
            # Nothing is left that would cancel them again, so they are made anew.
            abandoned, self._abandoned = self._abandoned, {}
            for future in abandoned.values():
                if not future.done():
                    future.set_result(None)
        elif replay.is_stuck() and (error := replay.unstick()):
            self._diverge(error)

    def _may_time_out(self) -> bool:
        return bool(self.start["timeout"]) or self._activity.has_timers()

    def is_outside(self) -> bool:
        expects_cancel = bool(self._abandoned) and self._may_time_out()
        return bool(self._activity.outside or expects_cancel) and self._within_grace()

    def has_timers(self) -> bool:
        return self._activity.has_timers() and self._within_grace()

    def _within_grace(self) -> bool:
        loop = self.link.loop
        if self._grace is None:
            variables = self.link.outside_jobs
            self._grace = loop.call_later(self.grace_seconds, self._advance, context=variables)
        return loop.time() < self._grace.when() - 0.01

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

    def _diverge(self, error: ReplayDiverged) -> None:
        if self.start["unwound"]:
            # Its clean-up ran when it failed, and would now be a new effect.
            self._end(self._failure(error))
            return
        self._stop_reason = error
        self._history.unwinding = True
        self._replay.fail_orphans(error)

    def _stop(self, reason: BaseException) -> None:
        if self._stop_reason is None:
            self._stop_reason = reason
            self._history.unwinding = True
            limit = self.start["timeout"]
            self.stopwatch.restart(limit and max(limit, _CLEAN_UP_SECONDS))
            if self._cancelled:
                self._guard_clean_up()
            self._main.cancel()

    def _guard_clean_up(self) -> None:
        if folder := self.link.folder:
            guard = self._activity.guard = self._activity.guard or FinallyGuard(folder)
            guard.protect(self._activity.tasks)

    def _time_out(self) -> None:
        if self._stop_reason is None:
            self._stop(self._timeout_error())
        else:
            self.link.send('["retire"]')
            self._end(self._failure(self._stop_reason))

    def _timeout_error(self) -> TimedOut:
        return TimedOut(f"The job ran for longer than its timeout of {self.start['timeout']:g} s.")

    async def _run(self) -> None:
        failure: BaseException | None = None
        try:
            result = await self.runnable.run(Context(self), self.start["arguments"])
            self._replay.check_complete()
            ending = f'["done",{self.job},{checked_json(result, "The result")}]'
        except StartOver as over:
            ending = dumps(["again", self.job, over.arguments, self.cursors, {}])
        except GeneratorExit:
            raise
        except BaseException as error:
            failure = error
        self._check_alive()
        if self._stop_reason is None and self.stopwatch.overdue:
            self._stop_reason = self._timeout_error()
        reason = self._stop_reason
        if isinstance(reason, Error):
            # It shows where the job stood, and whether it was cleaning up after another failure.
            reason.__context__ = failure
        elif reason and isinstance(failure, Exception):
            # A cancelled job's error is its cancel, so this would be lost.
            self.log(f"Its clean-up failed: {type(failure).__name__}: {failure}", "error")
        if len(self._activity.tasks) > 1:
            await self._cancel_branches()
        failure = reason or failure
        self._end(ending if failure is None else self._failure(failure))

    async def start_over_keeping(self, kept: list[RecordKey], arguments: dict[str, Json]) -> None:
        """Start over from any branch. Nothing unwinds, and the calls in `kept` stay as they are."""
        if self._stop_reason is None and (task := asyncio.current_task()):
            self._end(dumps(["again", self.job, arguments, self.cursors, renumbered(kept)]))
            internals.discard(task)
            await KernelFuture()

    async def _cancel_branches(self) -> None:
        """Branches that outlive the function are cancelled, and may clean up."""
        if (guard := self._activity.guard) and self._main in guard.owed:
            guard.release(self._main)
        self._history.unwinding = True
        self._stop_reason = self._stop_reason or asyncio.CancelledError()
        # From the top down, as a branch may clean up with tasks of its own.
        while branches := self._activity.loose_tasks(self._main):
            self._guard_clean_up()
            for branch in branches:
                if not branch.cancelling():
                    branch.cancel()
            await asyncio.gather(*branches, return_exceptions=True)
            for branch in branches:
                self._activity.drop_task(branch)

    def _failure(self, error: BaseException) -> str:
        outcome = {
            "error": report(error, self.link.folder),
            "retryable": isinstance(error, Exception) and self._history.may_rerun(error),
        } | self._history.rewind(error)
        return dumps(["failed", self.job, outcome])

    def _end(self, message: str) -> None:
        self.link.send(message)
        self.freeze()
        del self.link.processes[self.job]
        # Without cycles, it is freed at once and not by the garbage collector.
        self._activity.disown()
        self.stopwatch.disown()

    def freeze(self) -> None:
        """Run none of this job's code from here on."""
        self._activity.frozen = True
        self.link.awake.discard(self)
        self.stopwatch.restart(None)
        if self._grace:
            self._grace.cancel()
        for step in self.steps:
            step.cancel()
        for task in self._activity.tasks:
            if task is not asyncio.current_task():
                internals.discard(task)


def _encoded(arguments: dict[str, Json]) -> str:
    # The kernel applies the limit on nesting to each value; the request around it is extra.
    return checked_json(arguments, "The request", _MOST_REQUEST, spare_levels=4)
