"""Calls that the host, Home Assistant, serves. They stay open in the record until it answers."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from ...user.wcdcos.abi import (
    MAX_STEP_RESULT,
    ActionFailed,
    Error,
    Interrupted,
    Json,
    PermissionDenied,
    Unavailable,
    checked_json,
    dumps,
)
from ..audit import log as audit
from ..clock import Clock
from ..request import Name, Request, Seconds, Wait
from ..security.identity import Identity
from . import cancel, records, rows
from .readiness import wake

if TYPE_CHECKING:
    from ..system import System
    from .pool import Run

_LOGGER = logging.getLogger(__name__)

type HostHandler = Callable[[HostCall], Awaitable[Json]]


def _open(request: Request, handler: str, arguments: dict[str, Json], **wait: Any) -> Wait:
    checked_json(arguments, "The request", spare_levels=2)
    if not request.has_seen_cancel and cancel.pending(request.system, request.job.job):
        raise records.withdrawn()
    state = {"handler": handler, "arguments": arguments, "created_at": request.system.now}
    return Wait(state, topic=records.HOST_TOPIC, **{"idle": False} | wait)


def action(
    request: Request,
    name: Name,
    data: dict[str, Any],
    expect: dict[str, str | list[str]],
    repeatable: bool,
    available_within: Seconds,
    expect_within: Seconds,
    reached: list[str],
) -> Wait:
    arguments = {"name": name, "data": data, "expect": expect, "repeatable": repeatable}
    arguments |= {"available_within": available_within, "expect_within": expect_within}
    return _open(request, "ha.action", arguments | {"reached": reached})


def state(request: Request, entity_id: Name) -> Wait:
    return _open(request, "ha.state", {"entity_id": entity_id})


def states(request: Request, patterns: list[Name]) -> Wait:
    """The handler leaves out the entities that the app may not read."""
    for pattern in patterns:
        if "*" not in pattern or not request.who.grants.get("states"):
            request.who.require("states", pattern)
    return _open(request, "ha.states", {"patterns": patterns})


def describe_action(request: Request, name: Name) -> Wait:
    return _open(request, "ha.describe_action", {"name": name})


def wait_for_event(
    request: Request, event_type: Name, data: dict[str, Any], timeout: Seconds | None
) -> Wait:
    arguments = {"event_type": event_type, "data": data}
    return _open(request, "ha.wait_for_event", arguments, timeout=timeout, idle=True)


def ask(
    request: Request,
    prompt: str,
    output: dict[str, Any],
    model: Name | None = None,
    timeout: Seconds | None = None,
    check: bool = True,
) -> Wait:
    request.detail = {"model": model}
    arguments = {"prompt": prompt, "output": output, "model": model, "check": check}
    return _open(request, "ha.ask", arguments, timeout=timeout)


def confirm(
    request: Request,
    message: str,
    title: str | None,
    notify: list[Name],
    users: list[Name],
    timeout: Seconds,
) -> Wait:
    arguments = {"message": message, "title": title, "notify": notify, "users": users}
    return _open(
        request, "ha.confirm", arguments | {"timeout": timeout}, timeout=timeout, idle=True
    )


def for_home(
    request: Request,
    handler: Name,
    arguments: dict[str, Any],
    timeout: Seconds | None = None,
    idle: bool = False,
) -> Wait:
    """Any of the host's handlers, for the interpreter of sequences."""
    return _open(request, handler, arguments, timeout=timeout, idle=idle)


@dataclass(eq=False)
class HostCall:
    """One open call. After a restart its handler runs again, unless that could repeat an action."""

    job: int
    seq: int
    handler: str
    arguments: dict[str, Json]
    who: Identity
    """The job's app, with its grants."""
    function: str
    caller: str
    origin: str
    context: str | None
    created_at: float
    expires_at: float | None
    saved: Json
    """What an earlier run of the handler gave to `save`."""
    begun: bool
    _calls: HostCalls = field(repr=False)

    @property
    def job_id(self) -> str:
        return rows.job_id(self.job)

    async def begin(self, *, repeatable: bool, **detail: Json) -> None:
        """Record the intent to act. From here a crash interrupts it, unless `repeatable`."""
        await self._change({"begun": True, "repeatable": repeatable}, idle=False, detail=detail)
        self.begun = True

    async def save(self, saved: Json) -> None:
        await self._change({"saved": saved})
        self.saved = saved

    async def acted(self, saved: Json) -> None:
        """The action is over, so after a crash the handler goes on from `saved`."""
        await self._change({"saved": saved, "begun": False})
        self.saved, self.begun = saved, False

    async def idle(self) -> None:
        """From here until `begin`, the job counts as waiting and its timeout rests."""
        await self._change({}, idle=True)

    async def finish(self, value: Json, by: Identity | None = None, **detail: Json) -> bool:
        """Answer now, from anywhere, and tell whether it was still open. `by` is audited."""
        return await self._calls.run(
            partial(_finish, call=self, outcome=value, by=by, detail=detail)
        )

    async def _change(self, changes: Json, idle: bool | None = None, detail: Json = None) -> None:
        work = partial(_change, call=self, changes=changes, idle=idle, detail=detail)
        if not await self._calls.persist(work):
            raise asyncio.CancelledError


def _request(system: System, call: HostCall, who: Identity, detail: Json) -> Request:
    detail = system.vault.redact(call.who.namespace, detail)
    return Request(system, who, scope=call.who.name, subject=call.job, detail=detail)


def _change(system: System, call: HostCall, changes: Json, idle: bool | None, detail: Json) -> bool:
    key = call.job, call.seq
    stored = system.db.value("SELECT wait FROM records WHERE job = ? AND seq = ?", key)
    # Nothing new begins during a shutdown: it would only end as interrupted.
    if stored is None or (detail is not None and not system.active):
        return False
    state = json.loads(stored) | system.vault.mask(call.who.namespace, changes)
    system.db.run(
        "UPDATE records SET wait = ?, idle = coalesce(?, idle) WHERE job = ? AND seq = ?",
        (dumps(state), idle, *key),
    )
    if detail is not None:
        audit.record(_request(system, call, _actor(call), detail), call.handler)
    if idle is not None and (process := system.executions.get(call.job)):
        system.outgoing.append((process, dumps(["idle", *key, idle])))
    elif idle is False:
        wake(system, call.job)
    return True


def _actor(call: HostCall) -> Identity:
    """A sequence acts as whoever submitted it."""
    return Identity(call.caller) if call.who.app == "home" else call.who


def _finish(
    system: System, call: HostCall, outcome: Json, by: Identity | None = None, detail: Json = None
) -> bool:
    if not isinstance(outcome, Error):
        try:
            checked_json(outcome, "The answer", MAX_STEP_RESULT)
        except Error as error:
            outcome = error
    if not records.answer(system, call.job, call.seq, outcome):
        return False
    if isinstance(outcome, PermissionDenied):
        audit.record_denial(_request(system, call, _actor(call), {}), call.handler, outcome)
    elif by is not None:
        audit.record(_request(system, call, by, detail), call.handler)
    return True


def launch(system: System, job: int, seq: int) -> None:
    """Have the host serve an open call, or answer it as interrupted."""
    [row] = system.db.rows(
        "SELECT wait, app, function, caller, origin, context, expires_at FROM records"
        " JOIN jobs ON jobs.id = job WHERE job = ? AND seq = ?",
        (job, seq),
    )
    app = system.apps.get(row["app"])
    state = system.vault.unmask(row["app"], json.loads(row["wait"]))
    call = HostCall(
        *(job, seq, state["handler"], state["arguments"]),
        app.identity if app else Identity(f"app:{row['app']}"),
        *(rows.name_of(row), row["caller"], row["origin"], row["context"], state["created_at"]),
        *(row["expires_at"], state.get("saved"), False, system.host),
    )
    interrupted = state.get("begun", False) and not state["repeatable"]
    system.on_loop.append(partial(system.host.start, call, interrupted))


def relaunch(system: System, jobs: list[int] | None = None) -> None:
    """Serve the open calls of these jobs again, or those of all that are not held."""
    wanted = None if jobs is None else set(jobs)
    for job, seq in system.db.rows(
        "SELECT job, seq FROM records JOIN jobs ON jobs.id = job"
        " WHERE topic = ? AND +state != 'blocked'",
        (records.HOST_TOPIC,),
    ):
        if wanted is None or job in wanted:
            launch(system, job, seq)


class HostCalls:
    """The event loop's side: a task for each open call."""

    def __init__(self, run: Run, clock: Clock) -> None:
        self.run = run
        self._clock = clock
        self.handlers: dict[str, HostHandler] = {}
        self.calls: dict[tuple[int, int], tuple[HostCall, asyncio.Task[None]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def start(self, call: HostCall, interrupted: bool) -> None:
        if (call.job, call.seq) in self.calls or self._closed:
            return
        task = asyncio.create_task(self._serve(call, interrupted), name=f"wcdcos {call.handler}")
        self.calls[call.job, call.seq] = call, task
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def stop(self, job: int, seq: int) -> None:
        if entry := self.calls.pop((job, seq), None):
            entry[1].cancel()

    async def persist[T](self, work: Callable[[System], T]) -> T:
        """Keep trying while storage fails: an action's outcome cannot be had again."""
        while True:
            try:
                return await self.run(work)
            except Unavailable as error:
                if error.code == Unavailable.code:
                    raise asyncio.CancelledError from None
            due = asyncio.Event()
            disarm = self._clock.call_at(self._clock.time() + 5, due.set)
            try:
                await due.wait()
            finally:
                disarm()

    async def close(self, grace: float) -> None:
        self._closed = True
        if acting := [task for call, task in self.calls.values() if call.begun]:
            await asyncio.wait(acting, timeout=grace)
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=1)

    async def _serve(self, call: HostCall, interrupted: bool) -> None:
        outcome: Json
        try:
            if interrupted:
                raise Interrupted(
                    f"wcdcOS stopped during {call.arguments.get('name', 'an action')}, so it is "
                    "not known whether that ran. Check, and retry the job if it did not."
                )
            if call.handler not in self.handlers:
                raise Unavailable(f"Nothing serves {call.handler} here.")
            outcome = await self.handlers[call.handler](call)
        except Error as error:
            outcome = error
        except asyncio.CancelledError:
            task = asyncio.current_task()
            if self._closed or (task and task.cancelling()) or not call.begun:
                raise
            outcome = Interrupted("The action was cancelled, so it is not known whether it ran.")
        except Exception as error:
            _LOGGER.error("%s failed with %s", call.handler, type(error).__name__)
            outcome = ActionFailed(f"{type(error).__name__}: {error}")
        await self.persist(partial(_finish, call=call, outcome=outcome))
