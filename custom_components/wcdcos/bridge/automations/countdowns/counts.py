"""Carries the count of a trigger's `for` over a restart.

Home Assistant's own trigger stays attached and does the counting. A copy without `for` tells when a
count begins, and its deadline is on disk until it is met or the state breaks. Only a count that was
found there at a start is ours to fire.
"""

import logging
from contextlib import suppress
from datetime import timedelta
from typing import Any

import probatio
from homeassistant.core import CALLBACK_TYPE, Context, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import event as events
from homeassistant.helpers.template import render_complex
from homeassistant.helpers.trigger import async_initialize_triggers
from homeassistant.util import dt as dt_util

from ....user.wcdcos.values import Json
from ...compat import scenes
from ...compat import triggers as compat
from ...setup.runtime import DOMAIN
from ..sequences.packing import pack, unpack
from .holding import Hold, hold_of
from .keeper import LOADING, Config, Keeper, Owner, is_away, is_loaded

_LOGGER = logging.getLogger(__name__)


def period_of(config: Config) -> Any:
    """The `for` of a trigger or a condition. The editor writes one of zero for none."""
    period = config.get("for") or (config.get("options") or {}).get("for")
    with suppress(probatio.Invalid, TypeError):
        return cv.positive_time_period(period)
    return period


def _without_for(config: Config) -> Config:
    copy = {key: it for key, it in config.items() if key not in ("for", "variables")}
    if "options" in config:
        copy["options"] = {key: it for key, it in config["options"].items() if key != "for"}
    return copy


def _now() -> float:
    return dt_util.utcnow().timestamp()


def _began(cause: Config) -> float:
    if state := cause.get("to_state"):
        return float(state.last_updated_timestamp)
    # A template that the time made true. Timers are never quite punctual.
    return _now() - float((cause.get("for") or timedelta()).total_seconds()) - 1


class Counts:
    """The counts of one trigger: one for each entity, or one for all."""

    def __init__(self, keeper: Keeper, owner: Owner, name: str, index: int, config: Config) -> None:
        self.keeper = keeper
        self.owner = owner
        self.prefix = f"for/{name}/"
        self.config = config
        self.running: dict[str, _Count] = {}
        self.taken_over: dict[str, float] = {}
        """A device that comes back after a start begins a second count in Home Assistant. Those
        that began up to this time are the one that we have taken over."""
        self._index = index
        self._rule: compat.EntityTrigger | None = None
        self._detach: CALLBACK_TYPE | None = None

    async def attach(self) -> None:
        hass, config = self.keeper.hass, self.config
        self._rule = await compat.entity_trigger(hass, config)
        copy = {"id": str(self._index)} | _without_for(config)
        self._detach = await async_initialize_triggers(
            hass, [copy], self._begin, DOMAIN, self.owner.name, _log, variables=self.owner.variables
        )

    def resume(self) -> None:
        for name, note in self.keeper.notes.read(self.owner.name, self.prefix).items():
            slot = name.removeprefix(self.prefix)
            if note["due"] <= self.owner.last_run:
                self.keeper.notes.drop(self.owner.name, name)
            elif slot not in self.running:
                self._watch(slot, note, ours=True)

    def close(self) -> None:
        if self._detach:
            self._detach()
            self._detach = None
        for count in list(self.running.values()):
            count.close()

    def admits(self, cause: Config) -> bool:
        """Home Assistant's own count is over. Whether it is not one that we fire instead."""
        slot = self._slot(cause)
        if self._is_taken_over(slot, cause):
            return False
        if count := self.running.get(slot):
            count.close()
        self.keeper.notes.drop(self.owner.name, self.prefix + slot)
        return True

    def _slot(self, cause: Config) -> str:
        together = self.config["platform"] == "template" or (self._rule and self._rule.together)
        return "" if together else str(cause.get("entity_id"))

    def _is_taken_over(self, slot: str, cause: Config) -> bool:
        return _began(cause) <= self.taken_over.get(slot, 0)

    @callback
    def _begin(self, variables: Config, context: Context | None = None) -> None:
        cause = variables["trigger"] | {"idx": str(self._index)}
        slot, name = self._slot(cause), self.owner.name
        if slot not in self.running and (
            note := self.keeper.notes.read(name).get(self.prefix + slot)
        ):
            self._watch(slot, note, ours=True)
        if count := self.running.get(slot):
            count.check()
        if slot in self.running or self._is_taken_over(slot, cause) or not self.owner.begins:
            return
        try:
            given = self.owner.variables | {"trigger": cause}
            cause["for"] = cv.positive_time_period(render_complex(period_of(self.config), given))
        except HomeAssistantError, probatio.Invalid:
            return  # Home Assistant's own trigger logs it.
        if not cause["for"]:
            return
        reads = self._hold(cause).reads()
        states = {it: self.keeper.hass.states.get(it) for it in reads}
        note = {
            "due": _now() + cause["for"].total_seconds(),
            "cause": pack(cause),
            "context": pack(context),
            "was_away": {it: is_away(state) for it, state in states.items() if is_loaded(state)},
        }
        # An earlier run's snapshot is often what this trigger is to put back.
        made = {it: scenes.states_of(self.keeper.hass, it) for it in self.owner.devices}
        if made := {it: members for it, members in made.items() if members}:
            note["scenes"] = pack(made)
        self.keeper.notes.put(name, self.prefix + slot, note)
        self._watch(slot, note, ours=False)

    def _hold(self, cause: Config) -> Hold:
        return hold_of(self.keeper.hass, self.config, self._rule, cause, self.owner.variables)

    def _watch(self, slot: str, note: Json, ours: bool) -> None:
        hass = self.keeper.hass
        for entity_id, members in unpack(note.get("scenes", {})).items() if ours else ():
            hass.async_create_task(scenes.restore(hass, entity_id, members))
        count = _Count(self, slot, note, self._hold(unpack(note["cause"])), ours)
        self.running[slot] = count
        count.watch()


class _Count:
    def __init__(self, counts: Counts, slot: str, note: Json, hold: Hold, ours: bool) -> None:
        self._counts = counts
        self._keeper = counts.keeper
        self._slot = slot
        self._note = note
        self._hold = hold
        self._ours = ours
        self._confirmed = False
        self._stops: list[CALLBACK_TYPE] = []

    def watch(self) -> None:
        hass, hold = self._keeper.hass, self._hold
        reads = {*self._note["was_away"], *hold.reads()}
        self._stops.append(events.async_track_state_change_event(hass, reads, self.check))
        if hold.template:
            tracked = [events.TrackTemplate(hold.template, self._counts.owner.variables)]
            info = events.async_track_template_result(hass, tracked, self.check, log_fn=_log)
            self._stops.append(info.async_remove)
        if self._ours:
            due = dt_util.utc_from_timestamp(self._note["due"])
            for moment in (due, self._keeper.began + LOADING):
                self._stops.append(events.async_track_point_in_utc_time(hass, self.check, moment))
        self.check()

    def close(self) -> None:
        self._counts.running.pop(self._slot, None)
        while self._stops:
            self._stops.pop()()

    def end(self) -> None:
        self.close()
        self._keeper.notes.drop(self._counts.owner.name, self._counts.prefix + self._slot)

    @callback
    def check(self, *_: object) -> None:
        if self._holds() and self._ours and _now() >= self._note["due"]:
            self._keeper.in_turn(self._counts.owner, self._note["due"], self._claim)

    def _holds(self) -> bool:
        """It ends the count if the state has broken, and leaves it while that is not known."""
        if not self._stops:
            return False
        if self._is_unknown():
            self._confirmed = False
            return False
        if not self._hold.holds():
            self._counts.taken_over.pop(self._slot, None)
            self.end()
            return False
        if self._ours and not self._confirmed:
            self._confirmed = True
            self._counts.taken_over[self._slot] = _now()
        return True

    def _is_unknown(self) -> bool:
        hass = self._keeper.hass
        if not (hass.is_stopping or (self._ours and self._keeper.loading)):
            return False
        return any(
            not is_loaded(state := hass.states.get(entity_id)) or (is_away(state) and not was_away)
            for entity_id, was_away in self._note["was_away"].items()
        )

    def _claim(self) -> tuple[Config, Context | None] | None:
        if self._keeper.hass.is_stopping or not self._holds():
            return None
        self.end()
        cause = {"trigger": unpack(self._note["cause"])}
        return with_variables(self._keeper, self._counts.config, cause), unpack(
            self._note["context"]
        )


def with_variables(keeper: Keeper, config: Config, cause: Config) -> Config:
    """With the `variables` that a trigger sets when it fires."""
    if "variables" not in config:
        return cause
    return cause | dict(config["variables"].async_render(keeper.hass, cause))


def _log(level: int, message: str, **_: Any) -> None:
    """Home Assistant's own trigger has said the same."""
    _LOGGER.debug("%s", message)
