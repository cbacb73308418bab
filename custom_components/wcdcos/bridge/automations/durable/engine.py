"""Makes the runs of durable automations and scripts jobs, and takes them up after a restart."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from contextvars import Context as TaskContext
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import probatio
from homeassistant.core import CALLBACK_TYPE, CoreState, HassJob, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import trace
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.script import Script, ScriptRunResult
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util
from homeassistant.util.ulid import ulid_now

from ....kernel import Event, Kernel, hosted
from ....user.wcdcos.errors import Error, Unavailable
from ....user.wcdcos.values import Json
from ...compat import scenes, script_entities, script_runs
from ...compat.script_entities import Source
from ...compat.script_runs import ACTING, SCRIPT_RUNS, Frame
from . import checkpoints, labels, lateness, loading, outline, packer, questions
from .checkpoints import now
from .gate import Gate
from .job import EDITED, REPLACED, STOPPED
from .journal import Journal
from .keeper import Keeper
from .overdue import Overdue

_LOGGER = logging.getLogger(__name__)

_WENT_ON = "It went on while wcdcOS could not store it, so it was not taken up again."
_NOTHING_LEFT = "Nothing of it is left to go on from. Run its automation or script again."
_INCOMPATIBLE = "wcdcOS cannot take it up in this release of Home Assistant."


class Engine:
    """One for as long as Home Assistant runs, whatever happens to the config entry."""

    def __init__(self, hass: HomeAssistant) -> None:
        self.hass = hass
        self.journal = Journal(hass)
        self.overdue = Overdue(hass)
        self.is_enabled = True
        self.is_closing = False
        self.started: asyncio.Future[None] = hass.loop.create_future()
        self._gates: WeakKeyDictionary[Script, Gate] = WeakKeyDictionary()
        self._held: dict[Keeper, asyncio.Task[None]] = {}
        hass.async_add_shutdown_job(HassJob(callback(lambda: setattr(self, "is_closing", True))))
        async_at_started(hass, callback(lambda _: self.started.set_result(None)))

    async def open(self, kernel: Kernel, on_close: Callable[[CALLBACK_TYPE], object]) -> None:
        hass, self.is_enabled = self.hass, True
        await self.journal.open(kernel)
        on_close(self.journal.close)
        on_close(async_dispatcher_connect(hass, labels.SIGNAL_DURABLE, self._label_changed))
        on_close(labels.follow(hass))
        on_close(kernel.listen(self._hear))
        stored = await kernel.hosted.unfinished()
        if hass.state is CoreState.not_running:
            # With the arming of triggers, so that a new run finds the stored ones in their places.
            # Any earlier, and Home Assistant would wait for our runs before it starts.
            on_close(hass.async_add_startup_job(HassJob(self._take_up), stored))
        else:
            self._take_up(stored)

    # New runs

    @callback
    def _label_changed(self, entity_id: str) -> None:
        source = script_entities.get(self.hass, entity_id)
        if source and labels.is_durable(self.hass, entity_id):
            self.follow(source)

    def follow(self, source: Source) -> bool:
        if SCRIPT_RUNS.holds and source.script not in self._gates:
            gate = self._gates[source.script] = Gate()
            script_runs.follow(
                source.script,
                partial(gate.passed, in_turn=True),
                partial(self._adopt, source),
                partial(self._drop_held, source),
            )
            if source.domain == "script":
                # Its first quick steps come before the next step of whoever started it.
                source.after_turn_on(partial(gate.passed, in_turn=True))
        return SCRIPT_RUNS.holds

    def gate_of(self, source: Source) -> Gate:
        self.follow(source)
        return self._gates[source.script]

    def _adopt(self, source: Source, new: Any) -> None:
        try:
            self._keep(source, new)
        except Exception:
            _LOGGER.exception("This run of %s will not survive a restart", source.entity_id)

    def _keep(self, source: Source, new: Any) -> None:
        caller = ACTING.get()
        is_awaited = caller is not None and source.script in caller.awaited
        if source.script.script_mode == "restart":
            self._drop_held(source, REPLACED)
        if not (is_awaited or self._has_something_to_lose(source)):
            return
        frame = Frame(origin=checkpoints.origin_of(source, script_runs.context_of(new)))
        if caller and is_awaited and isinstance(caller.keeper, Keeper):
            job = caller.keeper
            job.include(source)
            caller.awaited.remove(source.script)
            caller.frame.called.append(frame)
        else:
            job = Keeper(self, source, frame)
        script_runs.take(new).keep(job, frame, source.entity_id)

    def _has_something_to_lose(self, source: Source) -> bool:
        hass = self.hass
        if not (self.is_enabled and labels.is_durable(hass, source.entity_id)):
            return False
        return bool(outline.waits_of(hass, source)) or outline.may_call_unknown(hass, source)

    # Stored runs

    @callback
    def _hear(self, event: Event) -> None:
        if event.kind == "finished":
            ids = {it.job_id for it in event.data if it.function == hosted.NAME}
            live = self.journal.live.values() if ids else ()
            for entry in [it for it in live if it.id in ids]:
                entry.cancelled()
        elif event.kind == "storage" and not event.data:
            self.journal.catch_up()
        elif event.kind == "hosted":
            self.hass.async_create_task(self._take_up_queued())

    async def _take_up_queued(self) -> None:
        with suppress(Unavailable):
            if kernel := self.journal.kernel:
                self._take_up(await kernel.hosted.unfinished(only_queued=True))

    @callback
    def _take_up(self, found: list[hosted.Stored]) -> None:
        due: dict[Script, float] = {}
        for stored in found:
            if entry := self.journal.live.get(stored.token):
                # A failed commit has the kernel hand over all that were running.
                entry.save()
                continue
            try:
                # So that it inherits nothing of the run or the request that led here.
                why_not = TaskContext().run(self._restore, stored, due)
            except Exception as error:
                _LOGGER.exception("The job %s cannot go on", stored.job_id)
                why_not = f"It could not be taken up: {error}"
            if why_not:
                self.journal.drop(stored.token, why_not)

    def _restore(self, stored: hosted.Stored, due: dict[Script, float]) -> str | None:
        """`due` has the time at which each script's run before this one was to go on."""
        if stored.token in self.journal.ahead:
            return _WENT_ON
        if not SCRIPT_RUNS.holds:
            return _INCOMPATIBLE
        if stored.checkpoint is None:
            return _NOTHING_LEFT
        checkpoint = packer.read(stored.checkpoint)
        root = packer.frame_of(checkpoint["root"])
        if (source := checkpoints.source_of(self.hass, root.origin)) is None:
            return str(EDITED["message"])
        job, script = Keeper(self, source, root, stored.token), source.script
        job.load(stored.job_id, checkpoint)
        began = dt_util.utc_from_timestamp(root.origin["began"])
        script.last_triggered = max(script.last_triggered or began, began)
        if root.has_turn:
            due[script] = lateness.due_at(root) or now()
        late = now() - due.get(script, checkpoint["at"])

        is_retry = bool(checkpoint.get("ended"))
        is_late = late > lateness.limit_of(root.variables) and not (job.acted or job.question)
        if is_retry:
            _forget_failures(root)
        elif is_late and not lateness.only_turns_off(self.hass, source, root):
            job.question = f"question {ulid_now()}"
        if script.is_running and script.script_mode == "restart":
            job.end("cancelled", REPLACED)
        elif job.question:
            self._held[job] = self._start(self._ask_first(job, job.question, late))
        else:
            self._start(self._run(job, is_retry))
        return None

    def _start(self, work: Any) -> asyncio.Task[None]:
        return self.hass.async_create_background_task(work, "wcdcos durable run", eager_start=True)

    async def _run(self, job: Keeper, is_retry: bool = False) -> None:
        job.loads_until = now() + (0 if is_retry else loading.SECONDS)
        for entity_id, states in job.scenes.items():
            self.hass.async_create_task(scenes.restore(self.hass, entity_id, states))
            job.present.add(entity_id)
        # The run has logged it, and its job says it.
        with suppress(Exception):
            await self.go_on(job, job.source, job.root)

    async def go_on(self, job: Keeper, source: Source, frame: Frame) -> ScriptRunResult | None:
        """In a trace of its own, as the one that it began in is over."""
        context = frame.origin["context"]
        source.entity.async_set_context(context)
        with source.open_trace(context) as opened:
            opened.set_trace(trace.trace_get())
            cause = frame.variables.get("trigger")
            if source.domain == "automation" and isinstance(cause, dict):
                opened.set_trigger_description(cause.get("description"))
                path = f"trigger/{cause['idx']}" if "idx" in cause else "trigger"
                trace.trace_append_element(trace.TraceElement(frame.variables, path))
            try:
                with trace.trace_path(source.root_path):
                    script, entity_id = source.script, source.entity_id
                    return await script_runs.resume(script, job, frame, entity_id, context)
            except (probatio.Invalid, HomeAssistantError) as error:
                if source.domain == "script":
                    raise
                # An automation keeps its errors from whoever triggered it.
                opened.set_error(error)
                return None

    # Runs that are too late

    async def _ask_first(self, job: Keeper, key: str, late: float) -> None:
        """Meanwhile it takes no place among the runs, so the next trigger is not dropped."""
        name = job.source.name
        doing = {"kind": "late", "name": name, "source": job.source.entity_id}
        place = f"{job.source.root_path}/{job.root.index}"
        job.root.doing = doing | {"path": place, "until": None}
        if written := job.save():
            await written
        request = {
            "title": name,
            "message": f'"{name}" is {_in_words(late)} late, because Home Assistant was not '
            "running. Should it still run?",
            "notify": [],
        }
        try:
            answer = await questions.ask_for(job, key, request)
            why_not = "It was declined." if answer["user_id"] else "Nobody approved it in time."
        except Error as error:
            answer, why_not = {"approved": False}, error.message
        finally:
            self._held.pop(job, None)
        if job.is_over:
            return
        if not answer["approved"]:
            job.end("cancelled", {"code": "too_late", "message": f"It was too late. {why_not}"})
            return
        job.question = job.root.doing = None
        await self._run(job)

    @callback
    def _drop_held(self, source: Source, why: dict[str, Json] = STOPPED) -> None:
        for job in [it for it in self._held if it.source == source and not self.hass.is_stopping]:
            self._held.pop(job).cancel()
            if not job.is_over:
                job.end("cancelled", why)


def _forget_failures(root: Frame) -> None:
    """A retry takes the step that failed again."""
    for frame in root.walk():
        if frame.step.pop("failure", None) and not (frame.blocks or frame.called):
            frame.step.clear()


def _in_words(seconds: float) -> str:
    units = (86_400, "days"), (3600, "hours"), (60, "minutes")
    size, unit = next((it for it in units if seconds >= 2 * it[0]), (1, "seconds"))
    return f"{seconds / size:.0f} {unit}"
