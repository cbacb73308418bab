"""One durable run, with the scripts that it waits for, as a job: what is stored, and its end."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from homeassistant.core import State
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.script import ScriptRunResult
from homeassistant.util.ulid import ulid_now

from ....kernel import AUTOMATIONS, hosted
from ....user.wcdcos.errors import LimitExceeded
from ....user.wcdcos.values import MIB, Json, checked_json, dumps
from ...compat import scenes, script_runs
from ...compat.script_entities import Source
from ...compat.script_runs import Frame, Run
from ...host.devices.observing import as_json
from ...host.devices.targets import is_available
from ..countdowns.keeper import is_away
from ..sequences.packing import pack, unpack
from . import loading, outline
from .checkpoints import now
from .gate import Gate
from .packer import Packer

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
        """Those of all its scripts, which its commits close."""
        self.stores = False
        """Whether it may come to a wait. Until then there is nothing to lose."""
        self.acted = False
        self.question: str | None = None
        """The key of the job that asks whether it should still run."""
        self.present: set[str] = set()
        """The entities that it names, and that have been available during the run."""
        self.known: set[str] = set()
        """Those of them whose state was not `unknown` either, when it was last stored."""
        self.orphans: set[str] = set()
        """Those that no integration had loaded before the restart either."""
        self.scenes: dict[str, dict[str, State]] = {}
        self.loads_until = 0.0
        self.is_over = False
        self._run: Run | None = None
        self._names: set[str] = set()
        self._packer: Packer | None = None
        self._notes: list[str] = []
        self._is_sent = self._is_resumed = self._is_frozen = self._is_cancelled = False
        self._stopped_as: dict[str, Json] | None = None
        self._saving: asyncio.Handle | None = None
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
        self.orphans = set(stored["orphans"]) - self.present
        self.known = set(stored["known"])
        self.stores = self._is_sent = self._is_resumed = True

    # Storing

    def save_soon(self) -> None:
        """Parallel branches that begin to wait, or to act, then share one commit."""
        self._saving = self._saving or self.hass.loop.call_soon(self.save)

    def save(self) -> asyncio.Future[None] | None:
        if self._saving:
            self._saving.cancel()
            self._saving = None
        if self.is_over or self._is_frozen or not self.stores:
            return None
        return self.engine.journal.save(self)

    def snapshot(self) -> hosted.Snapshot:
        position = [it.doing for it in self.root.walk() if it.doing]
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

    def _checkpoint(self, **more: Json) -> hosted.Checkpoint:
        hass, packer = self.hass, Packer(self.hass, self._packer)
        root, self._packer = packer.frame(self.root), packer
        names = loading.with_members(hass, "scene.turn_on", self._names | packer.names)
        self.present |= (present := {it for it in names if is_available(hass, it)})
        orphans = self.orphans if self.is_loading else loading.placeholders(hass, names)
        known = {it for it in present if not is_away(hass.states.get(it))}
        self.known = known | self.known if self.is_loading else known
        made = {it: scenes.states_of(hass, it) for it in present if it.startswith("scene.")}
        rest = {
            "at": now(),
            "acted": self.acted,
            "question": self.question,
            "present": sorted(self.present),
            "known": sorted(self.known),
            "orphans": sorted(orphans),
            "scenes": pack(self.scenes | {it: states for it, states in made.items() if states}),
        }
        checkpoint = packer.checkpoint(root, rest | more)
        if sum(map(len, (checkpoint.text, *checkpoint.parts.values()))) > _MOST_BYTES:
            raise LimitExceeded(f"The variables of {self.source.entity_id} take over 4 MiB.")
        return checkpoint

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

    @property
    def is_loading(self) -> bool:
        return bool(self.loads_until) and now() < self.loads_until

    # Endings

    async def stop(self, run: Run, stop: Callable[[], Awaitable[None]]) -> None:
        if self.hass.is_stopping:
            if self._saving:
                self.save()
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
        self.engine.overdue.give_way(self)
        if not self._is_sent:
            journal.forget(self)
            return
        outcome = hosted.Outcome(state, error, notes=self._notes)
        try:
            outcome.result = checked_json(as_json(result), "Its response")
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
    return "failed", {"code": code, "message": message[:4000].encode(errors="replace").decode()}
