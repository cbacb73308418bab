"""One durable run, with the scripts that it waits for: when it is stored, and what with."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from homeassistant.core import State
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import service
from homeassistant.helpers.script import ScriptRunResult
from homeassistant.helpers.service import ServiceParams
from homeassistant.util import dt as dt_util
from homeassistant.util import slugify
from homeassistant.util.ulid import ulid_now

from ....kernel import AUTOMATIONS, hosted
from ....user.wcdcos.errors import LimitExceeded
from ....user.wcdcos.values import MIB, Json, dumps
from ...compat import scenes, script_runs
from ...compat.script_entities import Source
from ...compat.script_runs import Frame, Run
from ...host.devices import targets
from ...host.devices.acting import superseded_note
from ...host.devices.observing import as_json
from ...host.devices.ordering import ORDERING, Command, digest_of
from ...host.devices.targets import is_available
from ...setup.runtime import DOMAIN
from ..sequences.packing import pack, unpack
from . import checkpoints, effects, loading, outline, trigger_waits
from .checkpoints import now
from .gate import Gate

if TYPE_CHECKING:
    from .engine import Engine

_MOST_BYTES = 4 * MIB
_WAITS = ("delay", "wait_template", "wait_for_trigger", "confirm", "devices", "turn", "script")

REPLACED = {"code": "replaced", "message": "A newer run replaced it."}
STOPPED = {"code": "cancelled", "message": "It was stopped, or its automation was turned off."}
EDITED = {"code": "cancelled", "message": "Its automation or script was edited or removed."}


class Job:
    def __init__(self, engine: Engine, source: Source, root: Frame, token: str = "") -> None:
        self.engine = engine
        self.hass = engine.hass
        self.source = source
        self.root = root
        self.token = token or ulid_now()
        self.id: str | None = None
        self.gate = engine.gate_of(source)
        self.gates: set[Gate] = {self.gate}
        """Its commits close these: of all its scripts, and of the run that started it."""
        self.stores = False
        """Whether it may come to a wait. Until then there is nothing to lose."""
        self.acted = False
        self.question: str | None = None
        """The key of the job that asks whether it should still run."""
        self.present: set[str] = set()
        """The entities that were available when it was stored before a restart."""
        self.scenes: dict[str, dict[str, State]] = {}
        self.loads_until = 0.0
        self.is_over = False
        self._run: Run | None = None
        self._names: set[str] = set()
        self._notes: list[str] = []
        self._numbers: WeakKeyDictionary[Frame, int] = WeakKeyDictionary()
        """For a resumed run's current steps, their places among all calls."""
        self._is_sent = self._is_resumed = self._is_frozen = self._is_cancelled = False
        self._stopped_as: dict[str, Json] | None = None
        self._ending: asyncio.Future[None] | None = None
        engine.journal.live[self.token] = self
        self.include(source)

    def include(self, source: Source) -> None:
        self.gates.add(self.engine.gate_of(source))
        self.stores = self.stores or bool(outline.waits_of(self.hass, source))
        for owner in {source, *(it for it, _ in outline.reachable(self.hass, source))}:
            self._names |= loading.mentioned_by(self.hass, owner)

    def load(self, job_id: str, stored: Json) -> None:
        self.id, self.acted, self.question = job_id, stored["acted"], stored.get("question")
        self.present, self.scenes = set(stored["present"]), unpack(stored["scenes"])
        self._names |= self.present
        self.stores = self._is_sent = self._is_resumed = True

    # Storing

    def save(self) -> asyncio.Future[None] | None:
        if self.is_over or self._is_frozen or not self.stores:
            return None
        return self.engine.journal.save(self)

    def snapshot(self) -> hosted.Snapshot:
        position = list(self._position(self.root))
        state: hosted.State = (
            "waiting" if all(it["kind"] in _WAITS for it in position) else "running"
        )
        snapshot = hosted.Snapshot(
            self.token,
            "blocked" if self.question else state,
            self._checkpoint(),
            dumps(position),
            self._notes,
            is_resumed=self._is_resumed,
            new=self._description,
        )
        self._notes, self._is_resumed, self._is_sent = [], False, True
        return snapshot

    def _checkpoint(self, **more: Json) -> str:
        hass, frames = self.hass, json.dumps(checkpoints.frame_as_json(self.root))
        if len(frames) > _MOST_BYTES:
            raise LimitExceeded(f"The variables of {self.source.entity_id} take over 4 MiB.")
        names = self._names | loading.mentioned(hass, frames)
        present = {it for it in names if is_available(hass, it)}
        made = {it: scenes.states_of(hass, it) for it in present if it.startswith("scene.")}
        rest = {
            "at": now(),
            "acted": self.acted,
            "question": self.question,
            "present": sorted(present | (self.present if self.is_loading else set())),
            "scenes": pack(self.scenes | {it: states for it, states in made.items() if states}),
        }
        return f'{json.dumps(rest | more)[:-1]}, "root": {frames}}}'

    @cached_property
    def _description(self) -> hosted.NewJob:
        source, context = self.source, self.root.origin["context"]
        steps = outline.steps_of(self.hass, source)
        reached = [step for _, step in outline.reachable(self.hass, source)]
        arguments = {"source": source.entity_id, "name": source.name, "item_id": source.item_id}
        return hosted.NewJob(
            f"user:{context.user_id}" if context.user_id else AUTOMATIONS.name,
            context.id,
            source.name[:255],
            dumps(as_json(arguments | {"steps": steps, "entities": outline.entities_of(reached)})),
        )

    def _position(self, frame: Frame) -> Iterator[Json]:
        return (it.doing for it in frame.walk() if it.doing)

    def _show(self, run: Run, kind: str, name: str, until: float | None, **more: Json) -> None:
        run.frame.doing = {
            "kind": kind,
            "name": str(run.config.get("alias", name)),
            "source": run.entity_id,
            "path": run.path,
            "until": until and dt_util.utc_from_timestamp(min(until, 2**37)).isoformat(),
        } | more

    def note(self, run: Run, message: str) -> None:
        run.note(message)
        self._notes.append(message)

    # Devices that are still loading

    @property
    def is_loading(self) -> bool:
        return bool(self.loads_until) and now() < self.loads_until

    async def _wait_for(
        self, run: Run, lacking: Callable[[], list[str]], until: float | None = None
    ) -> None:
        if not self.loads_until:
            return
        await self._wait_for_start(run)
        until = min(until or self.loads_until, self.loads_until)
        if now() < until and not run.stopping.done() and (missing := lacking()):
            self._show(run, "devices", ", ".join(missing[:20]), until, entities=missing[:20])
            self.save()
            await loading.until_none(self.hass, lacking, until - now(), run.stopping)
            await self.gate.passed()

    async def _wait_for_start(self, run: Run) -> None:
        if not (started := self.engine.started).done():
            await asyncio.wait([started, run.stopping], return_when=asyncio.FIRST_COMPLETED)

    async def _wait_for_reads(self, run: Run, until: float | None = None) -> None:
        reads = loading.read_by(self.hass, run.config, run.variables) if self.is_loading else set()
        names = sorted(reads & self.present)
        await self._wait_for(
            run, lambda: [it for it in names if not is_available(self.hass, it)], until
        )

    def _take_number(self, run: Run) -> None:
        if ordering := self.hass.data.get(ORDERING):
            self._numbers[run.frame] = ordering.next_order()

    def _superseded(self, run: Run, action: str, data: Any, aimed: set[str]) -> set[str]:
        """The targets on which a newer call has set the same thing while this one waited."""
        if (number := self._numbers.pop(run.frame, None)) is None:
            return set()
        ordering, command = (
            self.hass.data[ORDERING],
            Command(action, number, digest_of(action, data)),
        )
        if stale := ordering.superseded(command, aimed):
            self.note(run, superseded_note(action, stale))
        ordering.sending(command, aimed - stale, run.context)
        return stale

    # What the run tells us

    async def before_start(self, run: Run) -> None:
        if run.frame is self.root:
            self._run = run
        if run.is_in_line:
            doing = {"kind": "turn", "name": run.script.name, "source": run.entity_id}
            run.frame.doing = doing | {"path": None, "until": None}
            self.save()
        if self.loads_until and not run.frame.has_turn:
            # The stored run whose turn it is goes first.
            await self._wait_for_start(run)

    async def before_step(self, run: Run) -> None:
        await self.gate.passed()
        if self._is_frozen:
            await asyncio.wait([run.stopping])
        elif self.loads_until and run.config.get("enabled") is not False:
            self._take_number(run)
            await self._wait_for_reads(run)

    async def before_call(self, run: Run) -> ServiceParams | None:
        hass, step = self.hass, run.frame.step
        if run.resumed:
            self._take_number(run)
        if "acting" in step and not await self._may_repeat(run):
            return None
        call: ServiceParams = step.get("again") or self._render(run)
        name = f"{call['domain']}.{call['service']}"
        data = call["service_data"] | dict(call["target"] or {})
        aimed = loading.targets_of(hass, name, data)
        await self._wait_for(
            run,
            lambda: loading.lacking_for(
                hass, name, loading.targets_of(hass, name, data), self.present
            ),
        )
        if awaited := outline.awaited_by(hass, name, sorted(aimed)):
            # Its steps are stored as ours, so the call itself needs no commit.
            run.awaited = [source.script for source in awaited if self.engine.follow(source)]
            self._show(run, "script", awaited[0].name, None)
            return None if run.stopping.done() else call
        if stale := self._superseded(run, name, data, aimed):
            if not (aimed := aimed - stale):
                return None
            call = {**call, "service_data": targets.narrowed(data, aimed), "target": {}}
        if name == outline.CONFIRM:
            self.stores = True
            step.setdefault("question", f"question {ulid_now()}")
        elif name == "scene.create":
            self._names.add(f"scene.{slugify(str(data.get('scene_id')))}")
        before = [hass.states.get(it) for it in aimed]
        again = call if effects.can_repeat(hass, name, data, aimed) else None
        if not await self._intend(run, name, again):
            return None
        # A template such as "one more than now" must see what happened during the commit.
        moved = any(old is not hass.states.get(it) for it, old in zip(aimed, before, strict=True))
        return self._render(run) if moved and not (run.resumed or stale) else call

    async def call_failed(self, run: Run) -> None:
        """The kernel halts before scripts are stopped, which fails the actions that wait for it."""
        if self.engine.is_closing and run.config["action"].startswith(f"{DOMAIN}."):
            await asyncio.wait([run.stopping])
            raise asyncio.CancelledError

    def _render(self, run: Run) -> ServiceParams:
        return service.async_prepare_call_from_config(self.hass, run.config, run.variables)

    async def before_effect(self, run: Run, kind: str) -> bool:
        hass, config = self.hass, run.config
        if run.resumed:
            self._take_number(run)
        if "acting" in run.frame.step and not await self._may_repeat(run):
            return False
        if kind == "event":
            return await self._intend(run, f"the event {config['event']}", None)
        action = "scene.turn_on" if kind == "scene" else None
        name = action or f"{config['domain']}.{config.get('type', 'device')}"
        aimed = loading.mentioned(hass, str(config.get("scene", config.get("entity_id"))))
        await self._wait_for(run, lambda: loading.lacking_for(hass, action, aimed, self.present))
        if self._superseded(run, name, {}, aimed):
            return False
        return await self._intend(run, name, effects.can_repeat(hass, name, config, aimed))

    async def _may_repeat(self, run: Run) -> bool:
        """A crash has hidden whether the step acted."""
        step = run.frame.step
        await self._wait_for_start(run)
        if not step["again"]:
            message = f"A restart hid whether {step['acting']} ran. It was not repeated."
            self.note(run, message)
        return bool(step["again"])

    async def _intend(self, run: Run, name: str, again: Any) -> bool:
        """Store that the step is about to act, and tell whether it still should."""
        if run.stopping.done():
            return False
        frame, before, acted = run.frame, dict(run.frame.step), self.acted
        frame.step |= {"acting": name, "again": again}
        self.acted = acted or name != outline.CONFIRM
        self._show(run, "confirm" if name == outline.CONFIRM else "action", name, None)
        if written := self.save():
            with ExitStack() as stack:
                for gate in self.gates:
                    stack.enter_context(gate.closed())
                await self.engine.journal.wait_for(written)
        if self._is_frozen and written:
            # Home Assistant stops, and we know that the step has not acted.
            frame.step, self.acted = before, acted
            self.engine.journal.save(self)
        return not (run.stopping.done() or self._is_frozen or self._is_cancelled)

    async def before_wait(self, run: Run, kind: str) -> None:
        if run.resumed and kind == "wait_template":
            await self._wait_for_reads(run, run.frame.step.get("until"))
        elif run.resumed:
            await self._wait_for_start(run)

    def watch(self, run: Run) -> AbstractAsyncContextManager[script_runs.Watch]:
        return trigger_waits.watch(self.hass, run, self.save, self.loads_until)

    def waiting(self, run: Run, kind: str) -> None:
        self.stores = True
        self._show(run, kind, kind.replace("_", " "), run.frame.step.get("until"))
        self.save()

    def branch_ended(self) -> None:
        """Its last action would otherwise stay in doubt for as long as another branch waits."""
        if self._is_sent and self._stopped_as is None:
            self.save()

    async def rejoin(self, run: Run) -> Any:
        async def go_on(frame: Frame) -> Any:
            if (source := checkpoints.source_of(self.hass, frame.origin)) is None:
                self.note(run, f"{frame.origin['entity_id']} was edited, so its run has stopped.")
                return None
            self._show(run, "script", source.name, None)
            self.include(source)
            result = await self.engine.go_on(self, source, frame)
            return result and result.service_response

        tasks = [asyncio.create_task(go_on(it), eager_start=True) for it in run.frame.called]
        return (await asyncio.gather(*tasks))[0] or {}

    # Endings

    async def stop(self, run: Run, stop: Callable[[], Awaitable[None]]) -> None:
        if self.hass.is_stopping:
            self._is_frozen = True
        elif run is self._run or (self._run is None and run.frame is self.root):
            why = EDITED if run.is_edited else REPLACED if run.is_replaced else STOPPED
            self._stopped_as = self._stopped_as or why
        if run.frame.has_turn and not (self._is_frozen or self._is_cancelled):
            await self.gate.passed()
        await stop()
        if self._ending:
            await self.engine.journal.wait_for(self._ending)

    def cancelled(self) -> None:
        if not (self.is_over or self._is_cancelled):
            self._is_cancelled = True
            if self._run:
                self.hass.async_create_task(self._run.cancel(), eager_start=True)
            else:
                self.end("cancelled", STOPPED)

    def ended(self, run: Run, result: ScriptRunResult | None, error: BaseException | None) -> None:
        broken_off = isinstance(error, asyncio.CancelledError)
        if self._is_frozen or (broken_off and self.hass.is_stopping):
            self._is_frozen = True
        elif run.frame is not self.root:
            if run.stopping.done() and self._stopped_as is None:
                run.frame.move(len(run.script.sequence))
        elif self._stopped_as or broken_off or run.stopping.done():
            self.end("cancelled", self._stopped_as or STOPPED)
        elif error is None or script_runs.is_timeout(error):
            self.end("succeeded", result=result and result.service_response)
        else:
            self.end(*_outcome_of(error))

    def end(
        self, state: hosted.State, error: dict[str, Json] | None = None, result: Any = None
    ) -> None:
        journal, self.is_over, self.question = self.engine.journal, True, None
        if not self._is_sent:
            journal.forget(self)
            return
        outcome = hosted.Outcome(state, error, notes=self._notes)
        try:
            outcome.result = dumps(as_json(result))
            if state != "succeeded" and error is not REPLACED:
                outcome.checkpoint = self._checkpoint(ended=True)
        except Exception as cause:
            outcome.notes.append(f"Its last state could not be stored: {cause}")
        self._ending = journal.end(self, outcome, wait=error is REPLACED)


def _outcome_of(error: BaseException) -> tuple[hosted.State, dict[str, Json]]:
    cause = error.__cause__ if script_runs.is_abort(error) and not str(error) else error
    message = str(cause or "It stopped with an error.") or type(cause).__name__
    if isinstance(error, HomeAssistantError) and error.translation_key == "not_approved":
        return "cancelled", {"code": "cancelled", "message": message}
    code = "stopped" if script_runs.is_abort(error) else "action_failed"
    return "failed", {"code": code, "message": message[:4000]}
