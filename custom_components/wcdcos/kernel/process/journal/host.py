"""Calls that the host, Home Assistant, serves. They stay open in the record until it answers."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from ....user.wcdcos.errors import Error, PermissionDenied
from ....user.wcdcos.values import MAX_STEP_RESULT, Json, checked_json, dumps
from ...audit import log as audit
from ...core import rows
from ...core.database import Row
from ...core.identity import Identity
from ...security import narrowing, redaction
from ..jobs.states import wake
from . import models, notes, records
from .state import JournalState, Request

if TYPE_CHECKING:
    from .host_tasks import HostCalls

type HostHandler = Callable[[HostCall], Awaitable[Json]]


@dataclass(eq=False)
class HostCall:
    """One open call. After a restart its handler runs again, unless that could repeat an action."""

    job: int
    seq: int
    handler: str
    arguments: dict[str, Json]
    secrets: dict[str, str]
    """Those in its arguments that the job has read: their names, by value."""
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
    submitted_at: float
    deadline: float | None
    """No attempt at this call is to begin after it."""

    @property
    def job_id(self) -> str:
        return rows.job_id(self.job)

    @property
    def redacted_data(self) -> Json:
        """An action's data, for where it is logged."""
        return redaction.redact(self.secrets, self.arguments.get("data"))

    async def begin(self, *, repeatable: bool, **detail: Json) -> None:
        """Record the intent to act. From here a crash interrupts it, unless `repeatable`."""
        await self._calls.let_earlier_ones_end(self.job)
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
        """From here until `begin`, the job counts as waiting and its timeout is paused."""
        await self._change({}, idle=True)

    async def report(self, saved: Json, *, idle: bool) -> None:
        """For work that is no action and may be broken off: whether it counts as waiting now."""
        await self._change({"saved": saved}, idle=idle)
        self.saved = saved

    async def persist[T](self, work: Callable[[Any], T]) -> T:
        """Do the kernel's own work in a transaction, waiting for as long as storage fails."""
        return await self._calls.persist(work)

    async def log(self, message: str) -> None:
        """Add a warning to the job's log."""

        def add(system: JournalState) -> None:
            if number := system.db.value("SELECT executions FROM jobs WHERE id = ?", (self.job,)):
                notes.add_line(system, self.who.namespace, self.job, number, message, "warning")

        await self._calls.persist(add)

    async def finish(self, value: Json, by: Identity | None = None, **detail: Json) -> bool:
        """Answer now, from anywhere, and tell whether it was still open. `by` is audited."""
        return await self._calls.run(
            partial(finish_call, call=self, outcome=value, by=by, detail=detail)
        )

    async def _change(self, changes: Json, idle: bool | None = None, detail: Json = None) -> None:
        work = partial(_change, call=self, changes=changes, idle=idle, detail=detail)
        if not await self._calls.persist(work):
            raise asyncio.CancelledError


def _request(system: JournalState, call: HostCall, who: Identity, detail: Json) -> Request:
    detail = system.vault.redact(call.who.namespace, detail)
    return Request(system, who, scope=call.who.name, subject=call.job, detail=detail)


def _change(
    system: JournalState, call: HostCall, changes: Json, idle: bool | None, detail: Json
) -> bool:
    key = call.job, call.seq
    system.expected.discard(key)
    sql = "SELECT wait, idle FROM records WHERE job = ? AND seq = ?"
    stored, was_idle = system.db.row(sql, key) or (None, None)
    # Nothing new begins during a shutdown: it would only end as interrupted.
    if stored is None or (detail is not None and not system.active):
        return False
    state = json.loads(stored) | changes
    if "saved" in changes:
        sealed = system.vault.seal(call.who.namespace, dumps(changes["saved"]), call.secrets)
        state["saved"] = json.loads(sealed)
    system.db.run(
        "UPDATE records SET wait = ?, idle = coalesce(?, idle) WHERE job = ? AND seq = ?",
        (dumps(state), idle, *key),
    )
    if detail is not None:
        audit.record(_request(system, call, _actor(system, call), detail), call.handler)
    process = system.executions.get(call.job)
    if process and idle is not None and (idle or was_idle):
        system.outgoing.append((process, dumps(["idle", *key, idle])))
        if idle:
            system.expected.add(process)
    elif idle is False and not process:
        wake(system, [call.job])
    return True


def _actor(system: JournalState, call: HostCall) -> Identity:
    app = system.apps.get(call.who.namespace)
    return Identity(call.caller) if app and app.run_grant else call.who


def finish_call(
    system: JournalState,
    call: HostCall,
    outcome: Json,
    by: Identity | None = None,
    detail: Json = None,
) -> bool:
    system.expected.discard((call.job, call.seq))
    if not isinstance(outcome, Error):
        try:
            checked_json(outcome, "The answer", MAX_STEP_RESULT)
        except Error as error:
            outcome = error
    if call.handler in models.HANDLERS:
        outcome = models.settle(system, call, outcome)
    if not records.answer(system, call.job, call.seq, outcome):
        return False
    if isinstance(outcome, PermissionDenied):
        audit.record_denial(_request(system, call, _actor(system, call), {}), call.handler, outcome)
    elif by is not None:
        audit.record(_request(system, call, by, detail), call.handler)
    return True


def launch(system: JournalState, job: int, seq: int, ahead: bool = False) -> None:
    """Have the host serve an open call, or answer it as interrupted.

    A handler that acts only after `begin` may start `ahead` of the commit, and so share it.
    """
    [row] = system.db.rows(
        "SELECT wait, idle, app, function, caller, origin, context, expires_at, created_at, grants,"
        " coalesce(jobs.due_at, created_at) AS due_at FROM records"
        " JOIN jobs ON jobs.id = job WHERE job = ? AND seq = ?",
        (job, seq),
    )
    app = system.apps.get(row["app"])
    state = json.loads(row["wait"])
    try:
        arguments, secrets = system.vault.unseal(row["app"], dumps(state["arguments"]))
        saved, _ = system.vault.unseal(row["app"], dumps(state.get("saved")))
    except Error as error:
        records.answer(system, job, seq, error)
        return
    call = HostCall(
        *(job, seq, state["handler"], json.loads(arguments), secrets),
        narrowing.identity_of_job(row["app"], app, row["grants"]),
        *(rows.name_of(row), row["caller"], row["origin"], row["context"], state["created_at"]),
        *(row["expires_at"], json.loads(saved), False, system.host),
        *(row["created_at"], _deadline(system, job, row, state["created_at"])),
    )
    interrupted = state.get("begun", False) and not state["repeatable"]
    start = partial(system.host.start, call, interrupted)
    (system.ahead if ahead else system.on_loop).append(start)
    if ahead:
        system.served_ahead.append((job, seq))
        if not row["idle"]:
            system.expected.add((job, seq))


def _deadline(system: JournalState, job: int, row: Row, made_at: float) -> float | None:
    expires_at: float | None = row["expires_at"]
    if expires_at is None or made_at < expires_at:
        return expires_at
    # A job that has opened a valve in time must still close it after a long delay.
    acted = "SELECT 1 FROM audit WHERE job = ? AND at < ? AND detail ->> 'context' IS NOT NULL"
    if system.db.value(f"{acted} AND detail ->> 'action' IS NOT NULL", (job, expires_at)):
        return None
    return made_at + expires_at - float(min(row["due_at"], expires_at))


def relaunch(system: JournalState, jobs: list[int] | None = None) -> None:
    """Serve the open calls of these jobs again, or those of all that are not held."""
    wanted = None if jobs is None else set(jobs)
    for job, seq in system.db.rows(
        "SELECT job, seq FROM records JOIN jobs ON jobs.id = job"
        " WHERE topic = ? AND +state != 'blocked'",
        (records.HOST_TOPIC,),
    ):
        if wanted is None or job in wanted:
            launch(system, job, seq)
