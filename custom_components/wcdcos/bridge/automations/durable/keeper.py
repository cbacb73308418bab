"""What a durable run does before each kind of step: waits for devices, and stores its place."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import probatio
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import service
from homeassistant.helpers.service import ServiceParams
from homeassistant.util import dt as dt_util
from homeassistant.util import slugify
from homeassistant.util.ulid import ulid_now

from ....user.wcdcos.errors import Unavailable
from ....user.wcdcos.values import Json
from ...actions.fields import duration
from ...compat import script_runs
from ...compat.script_entities import Source
from ...compat.script_runs import Frame, Run
from ...host.devices import targets
from ...host.devices.acting import superseded_note
from ...host.devices.ordering import ORDERING, Command, digest_of
from ...host.devices.targets import is_available
from ...setup.runtime import DOMAIN
from . import checkpoints, effects, lateness, loading, outline, trigger_waits
from .checkpoints import now
from .job import Job

if TYPE_CHECKING:
    from .engine import Engine


class Keeper(Job):
    def __init__(self, engine: Engine, source: Source, root: Frame, token: str = "") -> None:
        super().__init__(engine, source, root, token)
        self._numbers: WeakKeyDictionary[Frame, int] = WeakKeyDictionary()
        """For a resumed run's current steps, their places among all calls."""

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
            self.engine.overdue.give_way(self)
            await loading.until_none(self.hass, lacking, until - now(), run.stopping)
            await self.gate.passed()

    async def _wait_for_start(self, run: Run) -> None:
        if not (started := self.engine.started).done():
            await asyncio.wait([started, run.stopping], return_when=asyncio.FIRST_COMPLETED)

    async def _wait_for_reads(self, run: Run, until: float | None = None) -> None:
        hass = self.hass
        named = loading.read_by(hass, run.config, run.variables) if self.is_loading else set()
        names = sorted(named & self.present)
        await self._wait_for(run, lambda: [it for it in names if not is_available(hass, it)], until)
        soon = min(loading.doubts_end(self.loads_until), until or self.loads_until)
        awaited: set[str] = set()
        # With one entity back, a template may go on to read the next.
        while now() < soon and (found := self._in_doubt(run, named) - awaited):
            awaited |= found
            await self._wait_for(run, partial(loading.away_of, hass, found), soon)

    def _in_doubt(self, run: Run, named: set[str]) -> set[str]:
        """What the step reads that may be loading, though it may as well stay as it is."""
        hass = self.hass
        read = loading.rendered_from(hass, run.config, run.variables)
        if not loading.is_effect(run.config):
            read |= named
        # Of one whose name is put together, we cannot tell how it was before the restart.
        unnamed = {it for it in read - self._names if hass.states.is_state(it, STATE_UNAVAILABLE)}
        return set(loading.away_of(hass, (read & self.known) | (unnamed - self.orphans)))

    async def _wait_for_targets(
        self, run: Run, action: str | None, aimed: Callable[[], set[str]]
    ) -> None:
        def lacking() -> list[str]:
            entities = loading.with_members(self.hass, action, aimed()) - self.orphans
            return loading.lacking_for(self.hass, action, entities, self.present)

        await self._wait_for(run, lacking)

    def _take_number(self, run: Run) -> None:
        if ordering := self.hass.data.get(ORDERING):
            self._numbers[run.frame] = ordering.next_order()

    def _superseded(self, run: Run, action: str, data: Any, aimed: set[str]) -> set[str]:
        """The targets on which a newer call has set the same thing while this one waited."""
        if (number := self._numbers.pop(run.frame, None)) is None:
            return set()
        ordering = self.hass.data[ORDERING]
        command = Command(action, number, digest_of(action, data))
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
        await self._wait_for_targets(run, name, partial(loading.targets_of, hass, name, data))
        if awaited := outline.awaited_by(hass, name, sorted(aimed)):
            # Its steps are stored as ours, so the call itself needs no commit.
            run.awaited = [source.script for source in awaited if self.engine.follow(source)]
            self._show(run, "script", awaited[0].name, None)
            return None if run.stopping.done() else call
        if stale := self._superseded(run, name, data, aimed):
            if not (aimed := aimed - stale):
                return None
            call = {**call, "service_data": targets.narrowed(data, aimed), "target": {}}
        if awaits := name == outline.CONFIRM or outline.awaits_job(name, run.config):
            self.stores = True
            # By this, the action finds its job again when it is repeated.
            step.setdefault("job_key", f"step {ulid_now()}")
        if name == outline.WAIT_FOR_JOB and "timeout" in data:
            # The action itself says what is wrong with a timeout.
            with suppress(probatio.Invalid):
                until = step.setdefault("until", now() + duration(data["timeout"]))
                call = {**call, "service_data": data | {"timeout": max(until - now(), 0)}}
        elif name == "scene.create":
            self._names.add(f"scene.{slugify(str(data.get('scene_id')))}")
        before = [hass.states.get(it) for it in aimed]
        again = call if awaits or effects.can_repeat(hass, name, data, aimed) else None
        if not await self._intend(run, name, again):
            return None
        # A template such as "one more than now" must see what happened during the commit.
        moved = any(old is not hass.states.get(it) for it, old in zip(aimed, before, strict=True))
        return self._render(run) if moved and not (run.resumed or stale) else call

    async def call_failed(self, run: Run, error: HomeAssistantError) -> None:
        """The kernel halts before scripts are stopped, which fails the actions that wait for it."""
        code = error.translation_domain == DOMAIN and (error.translation_placeholders or {}).get(
            "code"
        )
        if self.engine.is_closing and code == Unavailable.code:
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
        await self._wait_for_targets(run, action, lambda: aimed)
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
        if (due := self._overdue_since(run)) is not None:
            await self.engine.overdue.turn_of(run, due)

    def _overdue_since(self, run: Run) -> float | None:
        due = lateness.due_at(run.frame) if run.resumed else None
        return due if due is not None and due <= now() else None

    def watch(self, run: Run) -> AbstractAsyncContextManager[script_runs.Watch]:
        return trigger_waits.watch(self.hass, run, self.save, self.loads_until)

    def waiting(self, run: Run, kind: str) -> None:
        self.stores = True
        self._show(run, kind, kind.replace("_", " "), run.frame.step.get("until"))
        self.save_soon()
        if self._overdue_since(run) is None:
            self.engine.overdue.give_way(self)

    def branch_ended(self) -> None:
        """Its last action would otherwise stay in doubt for as long as another branch waits."""
        self.engine.overdue.give_way(self)
        if self._is_sent and self._stopped_as is None:
            self.save_soon()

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
