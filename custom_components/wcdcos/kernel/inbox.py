"""Acts on what workers say, and on their deaths."""

import time
from collections import deque
from collections.abc import Awaitable
from functools import partial
from typing import TYPE_CHECKING

from ..user.wcdcos import abi
from ..user.wcdcos.abi import ProtocolError
from ..user.wcdcos.errors import Error, Invalid, LimitExceeded, PermissionDenied
from ..user.wcdcos.values import MIB, Json
from . import gate
from .apps.describe import broken
from .core.offload import Done, Offload
from .core.request import Kind, Request, Wait
from .core.writer import AT_ONCE, BATCH_SECONDS
from .process.jobs import executions
from .process.jobs.executions import Execution, Worker
from .process.journal import host, notes, records, replays
from .process.workers import crashes, outcomes, trials
from .process.workers.launch import LaunchError
from .process.workers.wire import parse
from .security import narrowing
from .syscalls import SYSCALLS

if TYPE_CHECKING:
    from .system import System

MOST_CALLS = 250_000
MOST_RECORD = 128 * MIB
_ADVICE = "A loop that runs for long should call ctx.start_over."
_MOST_BYTES_A_TURN = 4 * MIB

type Backlog = deque[bytes | list[Json]]


def hear(system: System, worker: Worker, backlog: Backlog) -> object:
    """Take messages off `backlog` for one turn. What is left waits, so that others get theirs."""
    deadline = time.perf_counter() + BATCH_SECONDS
    results: dict[Execution, Json] = {}
    size = 0
    try:
        while backlog and not worker.gone:
            message = backlog.popleft()
            if isinstance(message, bytes):
                backlog.extendleft(reversed(parse(message)))
                continue
            sent = len(system.outgoing)
            _handle(system, worker, message, results)
            size += sum(len(text) for _, text in system.outgoing[sent:])
            if size > _MOST_BYTES_A_TURN or system.after_commit:
                break
            if system.threaded and time.perf_counter() > deadline:
                break
    except (ProtocolError, Error) as error:
        outcomes.succeed(system, results)
        crashes.worker_died(system, worker, f"it broke the wire format: {error}")
    else:
        outcomes.succeed(system, results)
    if worker.gone:
        backlog.clear()
    # A worker is heard no faster than it is answered.
    return None if system.commit_first or system.after_commit else AT_ONCE


def _handle(
    system: System, worker: Worker, message: list[Json], results: dict[Execution, Json]
) -> None:
    kind, *fields = message
    if kind == "retire":
        executions.retire(system, worker)
    elif kind in ("ready", "broken"):
        if worker.ready:
            raise ProtocolError("it loaded twice")
        system.expected.discard(worker)
        if kind == "ready":
            crashes.worker_started(system, worker)
        else:
            crashes.start_failed(system, worker, broken(fields[0]))
    # A job's identity comes from our own records: a worker speaks only for the jobs it was given.
    elif (process := worker.jobs.get(fields[0])) and process not in results:
        if not _has_more_to_say(process, kind, fields[1]):
            system.expected.discard(process)
        if kind == "fetch":
            replays.send_answers(system, process, fields[1])
        elif worker.trial:
            _in_trial(system, process, kind, fields[1:])
        elif kind == "call":
            _call(system, process, *fields[1:])
        elif kind == "done":
            results[process] = fields[1]
        elif kind == "parked":
            process.parked_at = fields[1]
            system.parking.append(process)
        elif kind == "abandon":
            if 0 < fields[1] <= MOST_CALLS * 100:
                runs_on = fields[2] in SYSCALLS and SYSCALLS[fields[2]].runs_on
                records.abandon(system, process, tuple(fields[1:]), runs_on)
        elif kind == "failed":
            outcomes.reported_failure(system, process, fields[1])
        elif kind == "again":
            outcomes.start_over(system, process, *fields[1:])


def _has_more_to_say(process: Execution, kind: str, first_field: Json) -> bool:
    if kind == "parked":
        # An answer has crossed this on the way.
        return bool(first_field != process.sent)
    return kind == "abandon" or (kind == "call" and first_field is None)


def _call(
    system: System,
    process: Execution,
    seq: int | None,
    name: str,
    arguments: dict[str, Json],
    label: str,
    digest: str | None,
    has_seen_cancel: bool,
    offloaded: Done | None = None,
) -> None:
    if seq == abi.CANCEL_SEQ or (seq is None and digest is not None):
        raise ProtocolError("a call has no number")
    app = system.apps.get(process.app)
    who = narrowing.identity_of_job(process.app, app, process.narrowed)
    request = Request(system, who, process, seq, has_seen_cancel, recorded=digest is not None)
    request.offloaded = offloaded
    kind = Kind.READ
    outcome: Json
    try:
        syscall = gate.find(name)
        kind = syscall.kind
        if digest is None and kind in (Kind.EFFECT, Kind.KEPT) and not syscall.in_steps:
            raise Invalid(f"{name} cannot be called inside a step, which may run twice.")
        if digest is not None and kind is Kind.DIRECT:
            raise Invalid(f"{name} cannot be recorded.")
        outcome = gate.invoke(request, name, syscall, arguments)
    except Error as error:
        outcome = error
    if seq is None:
        return
    executions.resume(system, process)
    if isinstance(outcome, Offload):
        again = partial(
            _call, system, process, seq, name, arguments, label, digest, has_seen_cancel
        )
        _offload(system, process, outcome, again)
        return
    if digest is None:
        if isinstance(outcome, Wait):
            outcome = Invalid(f"{name} cannot be called inside a step.")
        records.send_unrecorded(system, process, seq, outcome)
        return
    refused = isinstance(outcome, Error) and outcome.code in (
        PermissionDenied.code,
        abi.WITHDRAWN,
    )
    is_effect = kind is not Kind.READ and not refused
    records.add(system, process, (seq, name, label, digest), is_effect, outcome)
    if isinstance(outcome, Wait) and outcome.topic == records.HOST_TOPIC:
        # An effect, such as a model call or a question, is itself the intent.
        host.launch(system, process.job, seq, ahead=kind is not Kind.EFFECT)
    process.count_calls(1)
    _keep_in_bounds(system, process, request)


def _in_trial(system: System, process: Execution, kind: str, fields: list[Json]) -> None:
    """Whatever the worker says, nothing but the trial's own outcome changes."""
    if kind == "tried":
        trials.replayed(system, process, fields[0])
    elif kind == "call" and fields[4] is None and gate.find(fields[1]).in_trials:
        _call(system, process, *fields)
    elif kind != "abandon":
        trials.replayed(system, process, "The new code does not run as far as the job has come.")


def _keep_in_bounds(system: System, process: Execution, request: Request[System]) -> None:
    if process.calls == MOST_CALLS // 10:
        used = f"The job has made a tenth of the {MOST_CALLS:,} recorded calls that it may make."
        notes.log(request, f"{used} {_ADVICE}", "warning")
    share = max(process.calls / MOST_CALLS, process.size / MOST_RECORD)
    if share <= 1:
        return
    limit = f"{MOST_CALLS:,} calls" if process.calls > MOST_CALLS else f"{MOST_RECORD // MIB} MiB"
    error = LimitExceeded(f"The job's record has passed the limit of {limit}. {_ADVICE}")
    # Its clean-up has as much room again.
    if not records.add_stop(system, [process.job], error) and share > 2:
        executions.retire(system, process.worker)
        outcomes.fail(system, process, {"code": error.code, "message": error.message}, False)


def _offload(system: System, process: Execution, slow: Offload, call: partial[None]) -> None:
    def call_again(system: System, done: Done) -> None:
        if system.executions.get(process.job) is process:
            call(offloaded=done)

    def then(done: Done) -> Awaitable[None]:
        return system.run(partial(call_again, done=done))

    system.on_loop.append(partial(system.offloader.start, f"app:{process.app}", slow.work, then))


def exited(system: System, worker: Worker, reason: str, hung: bool) -> None:
    if not worker.gone:
        crashes.worker_died(system, worker, reason, hung)


def not_launched(system: System, worker: Worker, error: LaunchError) -> None:
    if not worker.gone:
        crashes.start_failed(system, worker, error)
