"""Fires a time or sun trigger that fell while Home Assistant was down.

Its next time is on disk. If that has passed at a start, nobody was there to fire it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import partial
from typing import Any

from homeassistant.const import EVENT_CORE_CONFIG_UPDATE, WEEKDAYS
from homeassistant.core import CALLBACK_TYPE, Context, HomeAssistant, callback, valid_entity_id
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import event as events
from homeassistant.helpers.template import Template
from homeassistant.util import dt as dt_util

from ...compat import triggers as compat
from .counts import with_variables
from .keeper import Config, Keeper, Owner, is_away


@dataclass(frozen=True)
class _Rule:
    after: Callable[[datetime], datetime | None]
    cause: Config
    entity_id: str | None = None


def is_moment(config: Config) -> bool:
    kind = config["platform"]
    return bool(kind == "time" or (kind.partition(".")[0] == "sun" and "elevation" not in kind))


async def rules_of(hass: HomeAssistant, config: Config, variables: Config) -> list[_Rule]:
    if config["platform"] == "time":
        return list(_of_time(hass, config, variables))
    return [_Rule(*await compat.sun_trigger(hass, config))]


class Moments:
    """The coming times of one trigger."""

    def __init__(self, keeper: Keeper, owner: Owner, name: str, index: int, config: Config) -> None:
        self._keeper = keeper
        self._owner = owner
        self.prefix = f"at/{name}/"
        self._config = config
        self._about = {
            "id": config.get("id", str(index)),
            "idx": str(index),
            "alias": config.get("alias"),
            "platform": config["platform"],
        }
        self._rules: dict[str, _Rule] = {}
        self._missed: dict[str, float] = {}
        self._timers: dict[str, CALLBACK_TYPE] = {}
        self._stops: list[CALLBACK_TYPE] = []

    async def attach(self) -> None:
        hass, config, variables = self._keeper.hass, self._config, self._owner.variables
        enabled = config.get("enabled", True)
        if isinstance(enabled, Template):
            enabled = enabled.async_render(variables, limited=True)
        if not enabled:
            return
        rules = await rules_of(hass, config, variables)
        self._rules = {f"{self.prefix}{number}": rule for number, rule in enumerate(rules)}

    def resume(self) -> None:
        hass, owner, now = self._keeper.hass, self._owner, dt_util.utcnow().timestamp()
        for name, due in self._keeper.notes.read(owner.name, self.prefix).items():
            if name in self._rules and max(owner.last_run, now - owner.most_late) < due <= now:
                self._missed[name] = due
                self._keeper.in_turn(owner, due, partial(self._claim, name))
        entities = {rule.entity_id for rule in self._rules.values() if rule.entity_id}
        self._stops = [
            events.async_track_state_change_event(hass, entities, self._plan),
            hass.bus.async_listen(EVENT_CORE_CONFIG_UPDATE, self._plan),
        ]
        self._plan()

    def close(self) -> None:
        self._missed.clear()
        for stop in (*self._stops, *self._timers.values()):
            stop()
        self._stops, self._timers = [], {}

    def admits(self, cause: Config) -> bool:
        """Home Assistant fired it, perhaps before we had attached."""
        now = dt_util.utcnow().timestamp()
        for name, due in self._keeper.notes.read(self._owner.name, self.prefix).items():
            if now - 5 < due <= now + 1 and name not in self._missed and not self._stops:
                self._keeper.notes.drop(self._owner.name, name)
        return True

    @callback
    def _plan(self, *_: object) -> None:
        hass, notes, now = self._keeper.hass, self._keeper.notes, dt_util.utcnow()
        for name, rule in self._rules.items():
            if stop := self._timers.pop(name, None):
                stop()
            away = rule.entity_id and is_away(hass.states.get(rule.entity_id))
            if name in self._missed or (away and self._keeper.loading):
                continue
            if due := rule.after(now):
                notes.put(self._owner.name, name, due.timestamp())
                self._timers[name] = events.async_track_point_in_utc_time(hass, self._plan, due)
            else:
                notes.drop(self._owner.name, name)

    def _claim(self, name: str) -> tuple[Config, Context | None] | None:
        if self._keeper.hass.is_stopping or (due := self._missed.pop(name, None)) is None:
            return None
        self._keeper.notes.drop(self._owner.name, name)
        self._plan()
        cause = self._about | self._rules[name].cause
        if self._config["platform"] == "time":
            cause["now"] = dt_util.as_local(dt_util.utc_from_timestamp(due))
        return with_variables(self._keeper, self._config, {"trigger": cause}), None


def _of_time(hass: HomeAssistant, config: Config, variables: Config) -> Iterator[_Rule]:
    days = cv.ensure_list(config.get("weekday")) or WEEKDAYS
    for at in config["at"]:
        if isinstance(at, Template):
            at = str(at.async_render(variables, limited=True, parse_result=False))
            at = at if valid_entity_id(at) else cv.time(at)
        if isinstance(at, time):
            yield _Rule(partial(_daily, at, days), {"description": "time", "entity_id": None})
            continue
        given: Any = at if isinstance(at, dict) else {"entity_id": at}
        entity_id, offset = given["entity_id"], given.get("offset", timedelta())
        cause = {"description": f"time set in {entity_id}", "entity_id": entity_id}
        yield _Rule(partial(_set_in, hass, entity_id, offset, days), cause, entity_id)


def _daily(at: time, days: list[str], now: datetime) -> datetime:
    while True:
        start = dt_util.as_local(now + timedelta(seconds=1))
        now = dt_util.find_next_time_expression_time(start, [at.second], [at.minute], [at.hour])
        if WEEKDAYS[now.weekday()] in days:
            return now


def _set_in(
    hass: HomeAssistant, entity_id: str, offset: timedelta, days: list[str], now: datetime
) -> datetime | None:
    """The next time of an `input_datetime`, or of a sensor that holds a timestamp."""
    state = hass.states.get(entity_id)
    if state is None:
        return None
    if moment := dt_util.parse_datetime(state.state):
        due = dt_util.as_local(moment) + offset
        return due if due > now and WEEKDAYS[due.weekday()] in days else None
    at = dt_util.parse_time(state.state)
    return _daily((datetime.combine(now, at) + offset).time(), days, now) if at else None
