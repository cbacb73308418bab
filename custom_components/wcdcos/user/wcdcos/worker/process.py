"""One execution of a job: runs its function, hands it its answers in order, and ends it."""

import asyncio
from contextvars import Context as Variables
from typing import TYPE_CHECKING, Any

from ..abi import CANCEL_SEQ
from ..context import Context
from ..errors import TimedOut
from ..functions import Runnable
from ..values import Json, checked_json, dumps
from .cancellation import Shelter
from .failures import ReplayDiverged, StartOver, report
from .replay import Record, renumbered
from .retrying import RetryingCalls
from .stopwatch import Stopwatch
from .tracking import KernelFuture, current

if TYPE_CHECKING:
    from .link import Link

_CLEAN_UP_SECONDS = 10
# How long a replay waits for a branch that sleeps or does I/O outside `ctx`.
_PATIENCE_SECONDS = 120


class Process(RetryingCalls):
    def __init__(
        self,
        link: Link,
        job: int,
        start: dict[str, Json],
        runnable: Runnable,
        records: list[Record],
    ) -> None:
        super().__init__(link, job, records, self._advance)
        self.id = f"j{job}"
        self.start = start
        self.runnable = runnable
        self.cursors: dict[str, int] = start.get("cursors") or {}
        self.steps: set[asyncio.Task[Any]] = set()
        self.stopwatch = Stopwatch(self._activity, start["timeout"], self._time_out)
        self._heard = 0
        self._counting = False
        self._patience: asyncio.TimerHandle | None = None
        self._set_running(awake=True, counting=True)
        variables = Variables()
        variables.run(current.set, self._activity)
        self._main = link.loop.create_task(self._run(), context=variables)

    @property
    def takes_real_time(self) -> bool:
        """Whether it waits for something other than the kernel."""
        activity = self._activity
        return bool(self.steps or activity.outside or activity.has_timers())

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
        while record := replay.next_answer(self):
            if record.seq == CANCEL_SEQ:
                self._stop(asyncio.CancelledError())
            elif record.future and not record.future.done():
                record.future.set_result(record.answer)
            record.answer = None
            if activity.ready:
                break
        if replay.active or self._abandoned:
            self._free_stuck_calls()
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
        if not awake and self._reported != self._heard:
            self._reported = self._heard
            self._send("parked", self._heard)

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
        elif replay.is_stuck():
            replay.unstick(self._diverge)

    def _may_time_out(self) -> bool:
        return bool(self.start["timeout"]) or self._activity.has_timers()

    def is_outside(self) -> bool:
        expects_cancel = bool(self._abandoned) and self._may_time_out()
        return bool(self._activity.outside or expects_cancel) and self._has_patience()

    def has_timers(self) -> bool:
        return self._activity.has_timers() and self._has_patience()

    def _has_patience(self) -> bool:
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
            if self._cancelled:
                self._shelter_clean_up()
            self._main.cancel()

    def _shelter_clean_up(self) -> None:
        if folder := self.link.folder:
            shelter = self._activity.shelter = self._activity.shelter or Shelter(folder)
            shelter.take_in(self._activity.tasks)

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
            ending = dumps(["again", self.job, over.arguments, self.cursors, {}])
        except GeneratorExit:
            raise
        except BaseException as error:
            failure = error
        self._check_alive()
        if self._verdict is None and self.stopwatch.overdue:
            self._verdict = self._timeout_error()
        verdict = self._verdict
        if isinstance(verdict, TimedOut):
            # It shows where the job stood, and whether it was cleaning up after another failure.
            verdict.__context__ = failure
        if len(self._activity.tasks) > 1:
            await self._cancel_branches()
        failure = verdict or failure
        self._end(ending if failure is None else self._failure(failure))

    async def start_over_keeping(self, kept: list[Record], arguments: dict[str, Json]) -> None:
        """Start over from any branch. Nothing unwinds, and the calls in `kept` stay as they are."""
        if self._verdict is None and (task := asyncio.current_task()):
            self._end(dumps(["again", self.job, arguments, self.cursors, renumbered(kept)]))
            asyncio.Future.cancel(task)
            await KernelFuture()

    async def _cancel_branches(self) -> None:
        """Branches that outlive the function are cancelled, and may clean up."""
        if (shelter := self._activity.shelter) and self._main in shelter.owed:
            shelter.let_out(self._main)
        self._history.unwinding = True
        self._verdict = self._verdict or asyncio.CancelledError()
        # From the top down, as a branch may clean up with tasks of its own.
        while branches := self._activity.loose_tasks(self._main):
            self._shelter_clean_up()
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
