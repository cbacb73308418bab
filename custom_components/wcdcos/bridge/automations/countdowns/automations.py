"""Keeps the countdowns of each durable automation and script, for as long as it stays as it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from homeassistant.const import EVENT_STATE_CHANGED, STATE_ON
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.exceptions import TemplateError
from homeassistant.helpers import condition
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util

from ...compat import conditions, script_entities
from ...compat import triggers as compat
from ...compat.script_entities import Source
from ...setup.runtime import DOMAIN
from ..durable import labels, lateness, outline
from .conditions import KeptConditions
from .keeper import Keeper, Owner, is_loaded
from .triggers import KeptTriggers

_PREFIXES = tuple(f"{domain}." for domain in script_entities.DOMAINS)


def wraps(hass: HomeAssistant, source: Source) -> bool:
    """Whether it hands steps to `submit_sequence`."""
    steps = outline.flatten(outline.steps_of(hass, source))
    return any(step.get("action") == f"{DOMAIN}.submit_sequence" for step in steps)


def awaited_scripts(hass: HomeAssistant, source: Source) -> list[Source]:
    return list({it for it, _ in outline.reachable(hass, source)} - {source})


@dataclass
class _Kept:
    source: Source
    owner: str
    wraps: bool
    setting: tuple[bool, bool, bool] | None = None
    """Whether it is durable, is called by one that is, and is on."""
    calls: set[str] = field(default_factory=set)
    triggers: KeptTriggers | None = None
    conditions: KeptConditions | None = None
    stops: list[CALLBACK_TYPE] = field(default_factory=list)

    def close(self) -> None:
        while self.stops:
            self.stops.pop()()
        self.triggers = self.conditions = None


class KeptAutomations:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._hass = keeper.hass
        self._kept: dict[str, _Kept] = {}
        self._started = False
        self._since = dt_util.utcnow()

    def follow(self) -> CALLBACK_TYPE:
        hass = self._hass

        @callback
        def is_ours(data: Mapping[str, Any]) -> bool:
            return bool(data["entity_id"].startswith(_PREFIXES))

        @callback
        def changed(event: Event[Any]) -> None:
            self._check(event.data["entity_id"])

        self._check_all()
        stops = [
            conditions.backdate(self._memory_of),
            hass.bus.async_listen(EVENT_STATE_CHANGED, changed, is_ours),
            async_dispatcher_connect(hass, labels.SIGNAL_DURABLE, self._check),
            async_at_started(hass, self._start),
        ]

        def stop() -> None:
            for each in (*stops, *(kept.close for kept in self._kept.values())):
                each()

        return stop

    def _memory_of(self, entity_id: str) -> conditions.Memory | None:
        kept = self._kept.get(entity_id)
        return kept.conditions.since if kept and kept.conditions else None

    async def _start(self, hass: HomeAssistant) -> None:
        self._keeper.began = dt_util.utcnow()
        self._check_all()
        for kept in list(self._kept.values()):
            self._follow_calls(kept)
        self._started = True
        await self._attach(*self._kept.values())
        present = {kept.owner for kept in self._kept.values()}
        for owner in self._keeper.notes.owners.keys() - present:
            if owner.startswith(_PREFIXES):
                self._keeper.notes.forget(owner)

    def _check_all(self) -> None:
        for entity_id in self._hass.states.async_entity_ids(script_entities.DOMAINS):
            self._check(entity_id)

    @callback
    def _check(self, entity_id: str) -> None:
        hass, kept = self._hass, self._kept.get(entity_id)
        if hass.is_stopping:
            return
        source = script_entities.get(hass, entity_id)
        if kept and kept.source != source:
            self._kept.pop(entity_id).close()
            self._keeper.notes.forget(kept.owner)
            kept = None
        # Until its first state, an automation that is being added only seems to be off.
        if source is None or not is_loaded(hass.states.get(entity_id)):
            return
        if kept is None:
            owner = f"{source.domain}.{source.item_id}" if source.item_id else entity_id
            kept = self._kept[entity_id] = _Kept(source, owner, wraps(hass, source))
        is_script = source.domain == "script"
        setting = (
            labels.is_durable(hass, entity_id),
            is_script and any(entity_id in it.calls for it in self._kept.values()),
            not is_script and hass.states.is_state(entity_id, STATE_ON),
        )
        if setting != kept.setting:
            self._keep(kept, setting)

    def _keep(self, kept: _Kept, setting: tuple[bool, bool, bool]) -> None:
        keeper, source = self._keeper, kept.source
        durable, called, on = setting
        before, kept.setting = kept.setting, setting
        kept.close()
        wanted = durable or called or kept.wraps
        # A label reaches the disk ten seconds late, so a count may outlive it.
        left_over = before is None and bool(keeper.notes.read(kept.owner, "for/"))
        if wanted and conditions.CONDITIONS.holds:
            kept.conditions = KeptConditions(keeper, kept.owner, source.config)
            kept.stops.append(kept.conditions.close)
        elif self._started:
            keeper.notes.forget(kept.owner, lambda name: name.startswith("since/"))
        if on and (wanted or left_over) and (owner := self._owner(kept, wanted)):
            configs = compat.triggers_of(source.entity)
            written = source.config.get("triggers", source.config.get("trigger"))
            kept.triggers = KeptTriggers(keeper, owner, configs, written, with_times=durable)
            kept.stops.append(kept.triggers.close)
            if kept.triggers:
                kept.stops.append(compat.filter_triggers(source.entity, kept.triggers.admits))
        else:
            keeper.notes.forget(kept.owner, lambda name: not name.startswith("since/"))
        self._follow_calls(kept)
        if kept.triggers or kept.conditions:
            self._hass.async_create_task(self._attach(kept), "wcdcos countdowns")

    def _follow_calls(self, kept: _Kept) -> None:
        durable = kept.setting and kept.setting[0]
        called = awaited_scripts(self._hass, kept.source) if durable else []
        before, kept.calls = kept.calls, {it.entity_id for it in called}
        for entity_id in before ^ kept.calls:
            self._check(entity_id)

    def _owner(self, kept: _Kept, begins: bool) -> Owner | None:
        entity, script = kept.source.entity, kept.source.script
        if not compat.TRIGGERS.holds:
            return None
        try:
            variables = compat.trigger_variables(self._hass, entity)
        except TemplateError:
            return None  # Home Assistant has logged it, and attaches no trigger either.
        tested = map(condition.async_extract_entities, compat.conditions_of(entity))
        ran = script.last_triggered
        return Owner(
            kept.owner,
            partial(compat.fire, entity),
            variables,
            devices=set(script.referenced_entities).union(*tested),
            last_run=ran.timestamp() if ran and ran < self._since else 0,
            most_late=lateness.limit_of(kept.source.config.get("variables")),
            begins=begins,
        )

    async def _attach(self, *kept: _Kept) -> None:
        triggers = [it.triggers for it in kept if it.triggers and self._started]
        for each in kept:
            if each.conditions:
                await each.conditions.attach()
        for part in triggers:
            await part.attach()
        for part in triggers:
            part.resume()
