"""Carries the kernel's events to triggers, in order, as far as automations may see them.

It outlives the config entry, and keeps events while automations cannot hear them yet.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from homeassistant.core import CALLBACK_TYPE, Context, CoreState, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.singleton import singleton
from homeassistant.helpers.start import async_at_started

from ...kernel import AUTOMATIONS, Event, Finished
from ...user.wcdcos.errors import Error, NotFound, Unavailable
from ..host.approvals import SIGNAL_APPROVAL_REQUESTED
from ..setup.runtime import SIGNAL_KERNEL_EVENT, get_runtime
from .backlog import Backlog, Occurrence, Payload

_LOGGER = logging.getLogger(__name__)

EVENT_JOB_FAILED = "wcdcos_job_failed"

_AT_ONCE = 50


@dataclass(frozen=True, eq=False)
class Listener:
    kind: str
    """job, document, message or approval."""
    wants: Callable[[Payload], bool]
    hear: Callable[[Payload, Context], object]


class Relay:
    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._listeners: list[Listener] = []
        self.backlog = Backlog(hass)
        self._allowed: dict[tuple[str, str], bool] = {}
        self._task: asyncio.Task[None] | None = None
        async_dispatcher_connect(hass, SIGNAL_KERNEL_EVENT, self._hear)
        async_dispatcher_connect(hass, SIGNAL_APPROVAL_REQUESTED, partial(self.add, "approval"))
        async_at_started(hass, self.resume)

    @property
    def _is_ready(self) -> bool:
        """Earlier no automation listens, and later one that starts is broken off."""
        return self._hass.state is CoreState.running

    @callback
    def listen(self, listener: Listener) -> CALLBACK_TYPE:
        self._listeners.append(listener)
        return partial(self._listeners.remove, listener)

    @callback
    def add(
        self, kind: str, payload: Payload, context: str | None = None, is_own_job: bool = False
    ) -> None:
        occurrence = Occurrence(kind, payload, context, is_own_job)
        if not self._is_ready:
            self.backlog.pending.append(occurrence)
            self.backlog.keep()
        elif _is_failure(occurrence) or self._audience(occurrence):
            self.backlog.pending.append(occurrence)
            self.resume()

    @callback
    def resume(self, _: object = None) -> None:
        idle = self._task is None or self._task.done()
        if idle and self.backlog.pending and self._is_ready:
            self._task = self._hass.async_create_task(self._drain(), eager_start=False)

    @callback
    def _hear(self, event: Event) -> None:
        if event.kind == "finished":
            is_heard = not self._is_ready or any(it.kind == "job" for it in self._listeners)
            for job in event.data:
                if is_heard or job.state == "failed":
                    is_own = job.caller == AUTOMATIONS.name
                    self.add("job", _job_payload(job, is_own), job.context, is_own)
        elif event.kind == "document":
            # An automation's own `trigger.id` must stay.
            payload = {"document_id" if key == "id" else key: it for key, it in event.data.items()}
            self.add("document", payload)
        elif event.kind == "message":
            self.add("message", event.data)
        elif event.kind in ("grants", "apps"):
            self._allowed = {}
        elif event.kind == "storage":
            self.resume()

    def _audience(self, occurrence: Occurrence) -> list[Listener]:
        kind, payload, *_ = occurrence
        return [it for it in self._listeners if it.kind == kind and it.wants(payload)]

    async def _drain(self) -> None:
        pending = self.backlog.pending
        # The next set-up resumes this, or storage that works again.
        with suppress(Unavailable):
            while self._is_ready and (batch := list(islice(pending, _AT_ONCE))):
                payloads = await self._prepare(batch)
                await self.backlog.release()
                for payload in payloads:
                    if self._is_ready and pending:
                        self._deliver(pending.popleft(), payload)
                        await asyncio.sleep(0)
        if pending:
            self.backlog.keep()

    def _deliver(self, occurrence: Occurrence, payload: Payload | None) -> None:
        context = Context(parent_id=occurrence.context)
        if _is_failure(occurrence):
            public = {key: occurrence.payload[key] for key in ("job_id", "function", "error")}
            self._hass.bus.async_fire(EVENT_JOB_FAILED, public, context=context)
        if payload is not None:
            for listener in self._audience(occurrence):
                listener.hear(payload, context)

    async def _prepare(self, batch: list[Occurrence]) -> list[Payload | None]:
        """What triggers are told of each, or None if nothing."""
        heard = [it for it in batch if self._audience(it)]
        allowed = [it for it in heard if await self._may_see(it)]
        payloads = await asyncio.gather(*map(self._completed, allowed))
        by_identity = dict(zip(map(id, allowed), payloads, strict=True))
        return [by_identity.get(id(it)) for it in batch]

    async def _may_see(self, occurrence: Occurrence) -> bool:
        if occurrence.kind == "document":
            capability, target = "documents.read", occurrence.payload["scope"]
        elif occurrence.kind == "message":
            capability, target = "receive", occurrence.payload["channel"]
        else:
            return True
        known = self._allowed
        if (capability, target) not in known:
            if len(known) > 1000:
                known.clear()
            kernel = get_runtime(self._hass).kernel
            try:
                await kernel.call(AUTOMATIONS, "access.check", capability=capability, target=target)
                known[capability, target] = True
            except Unavailable:
                raise
            except Error as denial:
                _LOGGER.warning("A trigger was not set off. %s", denial.message)
                known[capability, target] = False
        return known[capability, target]

    async def _completed(self, occurrence: Occurrence) -> Payload:
        payload = occurrence.payload
        if not occurrence.is_own_job:
            return payload
        kernel = get_runtime(self._hass).kernel
        try:
            job = await kernel.call(AUTOMATIONS, "jobs.get", job_id=payload["job_id"])
        except NotFound:
            return payload
        # It may have been retried since.
        if job["state"] != payload["state"]:
            return payload
        return payload | {"result": job["result"], "error": job["error"]}


def _is_failure(occurrence: Occurrence) -> bool:
    return occurrence.kind == "job" and occurrence.payload["state"] == "failed"


def _job_payload(job: Finished, is_own: bool) -> Payload:
    return {
        "job_id": job.job_id,
        "function": job.function,
        "state": job.state,
        "error": job.error_code and {"code": job.error_code},
        "result": None,
        "parent_id": job.parent_id,
        "pipeline_id": job.pipeline_id,
        "awaited": job.awaited,
        "key": job.key if is_own else None,
        "label": job.label if is_own else None,
    }


@singleton("wcdcos_relay")
def get_relay(hass: HomeAssistant) -> Relay:
    return Relay(hass)
