"""Remembers since when a condition with `for` has held, which a restart makes HA forget."""

import logging
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any

import probatio
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, State, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util import dt as dt_util

from ...compat import conditions as compat
from ..sequences.packing import pack, unpack
from .counts import period_of
from .keeper import Config, Keeper, is_away, is_loaded
from .notes import digest

_LOGGER = logging.getLogger(__name__)
_PREFIX = "since/"


def conditions_with_for(config: Any) -> Iterator[Config]:
    """Those of an automation or a script as it was written, wherever they stand."""
    if isinstance(config, Mapping):
        if isinstance(config.get("condition"), str) and period_of(dict(config)):
            yield dict(config)
        config = list(config.values())
    if isinstance(config, list):
        for item in config:
            yield from conditions_with_for(item)


class KeptConditions:
    def __init__(self, keeper: Keeper, owner: str, config: Any) -> None:
        self._keeper = keeper
        self._owner = owner
        self._written = {f"{_PREFIX}{digest(it)}/": it for it in conditions_with_for(config)}
        keeper.notes.forget(
            owner, lambda name: name.startswith(_PREFIX) and not name.startswith((*self._written,))
        )
        self._tests: dict[str, list[tuple[str, compat.Test]]] = {}
        self._inherited = set(keeper.notes.read(owner, _PREFIX))
        self._stop: CALLBACK_TYPE = lambda: None

    def __bool__(self) -> bool:
        return bool(self._written)

    async def attach(self) -> None:
        """It may be called again, when more entities have loaded."""
        tests: dict[str, list[tuple[str, compat.Test]]] = {}
        for prefix, config in list(self._written.items()):
            try:
                entities, test = await self._test_of(unpack(pack(config)))
            except (HomeAssistantError, probatio.Invalid, KeyError) as error:
                _LOGGER.debug("A condition of %s is not kept: %s", self._owner, error)
                continue
            for entity_id in entities:
                tests.setdefault(entity_id, []).append((prefix + entity_id, test))
        self._stop()
        if self._written:
            self._tests = tests
            self._stop = async_track_state_change_event(self._keeper.hass, tests, self._follow)
            for entity_id in tests:
                self._note(entity_id, self._keeper.hass.states.get(entity_id))

    def close(self) -> None:
        self._stop()
        self._stop, self._written, self._tests = lambda: None, {}, {}

    def since(self, kind: object, state: State) -> datetime | None:
        """Of several conditions of one kind that hold, the latest is right for all."""
        self._note(state.entity_id, state)
        notes = self._keeper.notes.read(self._owner, _PREFIX)
        times = [
            notes[name]["since"]
            for name, test in self._tests.get(state.entity_id, ())
            if test.kind == kind and name in notes and notes[name]["mark"] == test.mark(state)
        ]
        return dt_util.utc_from_timestamp(max(times)) if times else None

    async def _test_of(self, config: Config) -> tuple[set[str], compat.Test]:
        hass = self._keeper.hass
        if config["condition"] not in ("state", "device"):
            return await compat.entity_condition(hass, config)
        given = cv.entity_ids_or_uuids(config["entity_id"])
        entities = set(er.async_validate_entity_ids(er.async_get(hass), given))
        return entities, compat.Test(compat.STATE, _marker(config), lambda it: it.last_changed)

    @callback
    def _follow(self, event: Event[EventStateChangedData]) -> None:
        entity_id, state = event.data["entity_id"], event.data["new_state"]
        self._note(entity_id, state)

    def _note(self, entity_id: str, state: State | None) -> None:
        keeper, notes = self._keeper, self._keeper.notes
        for name, test in self._tests.get(entity_id, ()):
            note = notes.owners.get(self._owner, {}).get(name)
            mark = test.mark(state) if state else None
            if note and note["mark"] == mark:
                continue
            loading = keeper.hass.is_stopping or (name in self._inherited and keeper.loading)
            if note and loading and (is_away(state) or not is_loaded(state)):
                continue
            self._inherited.discard(name)
            if state and mark is not None:
                since = test.since(state).timestamp()
                notes.put(self._owner, name, {"mark": mark, "since": since})
            else:
                notes.drop(self._owner, name)


def _marker(config: Config) -> Callable[[State], str | None]:
    """Only the states that it asks for are noted, so that a busy sensor writes nothing."""
    named = [str(it) for it in cv.ensure_list(config.get("state"))]
    if not named or "attribute" in config or any(map(cv.INPUT_ENTITY_ID.match, named)):
        return lambda state: state.state
    return lambda state: state.state if state.state in named else None
