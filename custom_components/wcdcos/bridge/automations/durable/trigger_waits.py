"""What a `wait_for_trigger` has missed while Home Assistant was down.

The engine's own triggers stay in charge. Beside them we note, for each entity, whether the trigger
is ready to fire and when its `for` is over. A run that has resumed is judged by those notes too.
"""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from homeassistant.components.binary_sensor.device_trigger import TURNED_ON
from homeassistant.const import MATCH_ALL
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, State, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import event as events
from homeassistant.helpers.template import Template, render_complex
from homeassistant.util import dt as dt_util

from ...compat import triggers as compat
from ...compat.script_runs import Run
from ..countdowns.counts import period_of
from ..countdowns.holding import Hold, hold_of
from ..countdowns.keeper import is_away
from ..countdowns.moments import is_moment, rules_of
from ..sequences.catching_up import fits
from .checkpoints import now

_LOGGER = logging.getLogger(__name__)

type Config = dict[str, Any]

# Other types of device triggers, such as "locked", are named as their state is.
_STATES = {"turned_on": "on", "turned_off": "off", "opened": "open", "changed_states": None}
_MOST_STATES = 20


@dataclass
class _Line:
    """One trigger on one entity, or a template."""

    config: Config
    rule: compat.EntityTrigger | None
    cause: Config
    note: Config
    """`seen`, `there` and `ready`, and while a `for` counts, `due` and `cause`."""
    is_loading: bool = False

    @property
    def is_on_state(self) -> bool:
        return bool(self.config["platform"] == "state")


class _Watch:
    def __init__(
        self, hass: HomeAssistant, run: Run, save: Callable[[], object], loads_until: float
    ) -> None:
        self._hass = hass
        self._step = run.frame.step
        self._variables = dict(run.variables)
        self._save = save
        self._is_ours = run.resumed
        self._loads_until = loads_until
        self._notes: dict[str, Config] = self._step.setdefault("watch", {})
        self._lines: list[_Line] = []
        self._moments: list[tuple[Config, Any]] = []
        self._arrivals: list[State] = []
        self._stops: list[CALLBACK_TYPE] = []
        self._timer: CALLBACK_TYPE | None = None
        self.caught = hass.loop.create_future()

    async def attach(self, triggers: list[Config]) -> None:
        hass = self._hass
        for index, config in enumerate(triggers):
            enabled = config.get("enabled", True)
            if isinstance(enabled, Template):
                enabled = enabled.async_render(self._variables, limited=True)
            if enabled:
                await self._add(index, config)
        holds = [self._hold(line) for line in self._lines]
        entities = {it for hold in holds for it in hold.reads()}
        entities |= {rule.entity_id for _, rule in self._moments if rule.entity_id}
        self._stops.append(events.async_track_state_change_event(hass, entities, self._changed))
        for hold in holds:
            if hold.template:
                tracked = [events.TrackTemplate(hold.template, self._variables)]
                info = events.async_track_template_result(
                    hass, tracked, self._changed, log_fn=_ignore
                )
                self._stops.append(info.async_remove)
        self._look()

    async def _add(self, index: int, config: Config) -> None:
        hass, kind, rule = self._hass, config["platform"], None
        about = {"id": config.get("id", str(index)), "idx": str(index), "platform": kind}
        about["alias"] = config.get("alias")
        entities: list[Any] = []
        if is_moment(config):
            for number, moment in enumerate(await rules_of(hass, config, self._variables)):
                note = self._notes.setdefault(f"{index} {number}", {})
                note["cause"] = about | moment.cause
                self._moments.append((note, moment))
        elif kind == "template":
            entities = [None]
        elif kind in ("state", "numeric_state"):
            entities = config["entity_id"]
        elif kind == "device" and "entity_id" in config:
            entity_id = er.async_resolve_entity_id(er.async_get(hass), config["entity_id"])
            entities = [entity_id] if entity_id else []
            if not config.keys() & {"above", "below"}:
                config = config | {"platform": "state", "to": _state_of(config)}
        elif rule := await compat.entity_trigger(hass, config):
            entities = sorted(rule.entities())
        for entity_id in entities:
            cause = about | {"entity_id": entity_id, "description": f"state of {entity_id}"}
            if config.keys() & {"above", "below"}:
                cause |= {"above": config.get("above"), "below": config.get("below")}
            elif config["platform"] == "state":
                cause["attribute"] = config.get("attribute")
            note = self._notes.setdefault(f"{index} {entity_id}", {})
            self._lines.append(_Line(config, rule, cause, note, is_loading=self._is_ours))

    def close(self) -> None:
        for stop in (*self._stops, self._timer):
            if stop:
                stop()

    def is_false_alarm(self, trigger: Config | None) -> bool:
        """A device has only come back after the start. We judge that by its state before."""
        return any(state is (trigger or {}).get("to_state") for state in self._arrivals)

    def _hold(self, line: _Line) -> Hold:
        cause = line.note.get("cause", line.cause)
        return hold_of(self._hass, line.config, line.rule, cause, self._variables)

    @callback
    def _changed(self, event: Any = None, *_: object) -> None:
        data = getattr(event, "data", {})
        entity_id, state = data.get("entity_id"), data.get("new_state")
        if state and any(it.is_loading and entity_id in it.note["there"] for it in self._lines):
            self._arrivals.append(state)
        # Devices that go away as Home Assistant stops have not changed.
        if not self._hass.is_stopping and self._look():
            self._save()

    def _look(self) -> bool:
        """Bring the notes up to date, and tell whether that is worth a commit."""
        before = [(note.get("ready"), note.get("due")) for note in self._notes.values()]
        for line in self._lines:
            self._follow(line)
        for note, rule in self._moments:
            away = rule.entity_id and is_away(self._hass.states.get(rule.entity_id))
            if not (away or (note.get("due") or float("inf")) <= now()):
                moment = rule.after(dt_util.utcnow())
                note["due"] = moment and moment.timestamp()
        if self._is_ours:
            self._fire_when_due()
        return before != [(note.get("ready"), note.get("due")) for note in self._notes.values()]

    def _follow(self, line: _Line) -> None:
        hass, note, config = self._hass, line.note, line.config
        awaited = note.setdefault("there", []) if line.is_loading else []
        if now() < self._loads_until and any(is_away(hass.states.get(it)) for it in awaited):
            return
        line.is_loading = False
        old, new = (
            note.get("seen"),
            line.cause["entity_id"] and hass.states.get(line.cause["entity_id"]),
        )
        if note.get("due") and not self._hold(line).holds():
            del note["due"], note["cause"]
        if line.is_on_state:
            was, value = _value(config, old), _value(config, new)
            comes = "seen" in note and was != value and fits(config, "from", was)
            comes = comes and fits(config, "to", value)
            named = config.get("to") not in (None, MATCH_ALL)
            ready = fits(config, "from", value) and not (named and fits(config, "to", value))
        else:
            ready = not self._hold(line).holds()
            comes = note.get("ready", False) and not ready
        if comes and not note.get("due") and (self._is_ours or period_of(config)):
            cause = line.cause | {"from_state": old, "to_state": new}
            if not line.cause["entity_id"]:
                cause |= self._change_behind(line)
            given = self._variables | {"trigger": cause}
            period = cv.positive_time_period(
                render_complex(period_of(config) or timedelta(), given)
            )
            note |= {
                "due": now() + period.total_seconds(),
                "cause": cause | {"for": period or None},
            }
        elif comes and not self._is_ours:
            # The engine's trigger ends the wait.
            return
        there = [it for it in sorted(self._hold(line).reads()) if not is_away(hass.states.get(it))]
        note |= {"seen": new, "ready": ready, "there": there}
        if not line.cause["entity_id"]:
            note["states"] = {it: hass.states.get(it) for it in there[:_MOST_STATES]}

    def _change_behind(self, line: _Line) -> Config:
        """A template's trigger names the entity whose change has made it true."""
        before = line.note.get("states", {})
        for entity_id in sorted(self._hold(line).reads()):
            old, new = before.get(entity_id), self._hass.states.get(entity_id)
            if old and new and (old.state, old.attributes) != (new.state, new.attributes):
                return {"entity_id": entity_id, "from_state": old, "to_state": new}
        return {}

    def _fire_when_due(self) -> None:
        if self._timer:
            self._timer()
            self._timer = None
        loading = [line.note for line in self._lines if line.is_loading]
        notes = [it for it in self._notes.values() if it.get("due") and it not in loading]
        first = min(notes, key=lambda note: note["due"], default=None)
        # A change that nobody saw may have come before the timeout. A `for` after it has not.
        counted = first and (first["cause"].get("for") or "from_state" not in first["cause"])
        if first and counted and first["due"] > self._step.get("until", float("inf")):
            first = None
        times = [first["due"]] if first else []
        if loading:
            times.append(self._loads_until)
        if first and first["due"] <= now():
            if not self.caught.done():
                self.caught.set_result(_with_time(first))
        elif times:
            moment = dt_util.utc_from_timestamp(min(times))
            self._timer = events.async_track_point_in_utc_time(self._hass, self._changed, moment)


def _with_time(note: Config) -> Config:
    is_time = note["cause"]["platform"] == "time"
    moment = {"now": dt_util.as_local(dt_util.utc_from_timestamp(note["due"]))} if is_time else {}
    return dict(note["cause"] | moment)


def _state_of(config: Config) -> str | None:
    if config["domain"] == "binary_sensor":
        return "on" if config["type"] in TURNED_ON else "off"
    return _STATES.get(config["type"], str(config["type"]))


def _value(config: Config, state: State | None) -> Any:
    attribute = config.get("attribute")
    return state and (state.attributes.get(attribute) if attribute else state.state)


def _ignore(level: int, message: str) -> None:
    """The engine's own trigger logs the same."""


@asynccontextmanager
async def watch(
    hass: HomeAssistant, run: Run, save: Callable[[], object], loads_until: float
) -> AsyncIterator[_Watch]:
    watching = _Watch(hass, run, save, loads_until)
    try:
        if compat.TRIGGERS.holds:
            await watching.attach(run.config["wait_for_trigger"])
    except Exception as error:
        _LOGGER.warning("%s would miss a trigger during a restart: %r", run.entity_id, error)
    try:
        yield watching
    finally:
        watching.close()
