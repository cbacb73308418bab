"""Tells Home Assistant's conditions since when a state has really held.

They read `last_changed`, which a restart resets. They stand at any depth of a run that may be Home
Assistant's own, so the two places where all of them are judged are wrapped. Only runs whose `this`
has a memory see any difference.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, State
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import condition
from homeassistant.helpers import config_validation as cv

from . import Reliance
from .triggers import targeted

type Memory = Callable[[object, State], datetime | None]
"""Since when conditions of a kind have held for a state."""

STATE = "state"


def _check(hass: HomeAssistant) -> bool:
    base: Any = condition.EntityConditionBase
    takes = ["hass", "entity", "req_state", "for_period", "attribute", "variables"]
    return (
        list(inspect.signature(condition.state).parameters) == takes
        and condition.state_from_config.__globals__ is vars(condition)
        and {"_matcher", "_valid_since", "_duration", "_target"} <= set(base.__static_attributes__)
        and all(
            hasattr(base, it) for it in ("_async_check", "_should_include", "_state_valid_since")
        )
    )


CONDITIONS = Reliance("conditions", _check, "A condition's `for` counts anew after a restart.")


@dataclass(frozen=True)
class Test:
    kind: object
    mark: Callable[[State], str | None]
    """The count goes on while this stays the same, and is not None."""
    since: Callable[[State], datetime]


async def entity_condition(hass: HomeAssistant, written: dict[str, Any]) -> tuple[set[str], Test]:
    """The entities and the test of a condition such as `door.is_open`."""
    period = cv.positive_time_period(written["options"].pop("for"))
    config = await condition.async_validate_condition_config(hass, cv.CONDITION_SCHEMA(written))
    checker: Any = await condition.async_from_config(hass, config)
    checker.async_unload()
    if not isinstance(checker, condition.EntityConditionBase):
        raise HomeAssistantError("It does not count by entity")

    def mark(state: State) -> str | None:
        return "holds" if checker._should_include(state) and checker.is_valid_state(state) else None

    return targeted(hass, checker), Test((type(checker), period), mark, checker._state_valid_since)


def backdate(memory_of: Callable[[str], Memory | None]) -> CALLBACK_TYPE:
    """`memory_of` takes the entity id of an automation or a script. Call the result to undo it."""
    if not CONDITIONS.holds:
        return lambda: None
    module: Any = condition
    base: Any = condition.EntityConditionBase
    judge_state, judge_entities = module.state, base._async_check

    def memory_for(variables: Any) -> Memory | None:
        this = (variables or {}).get("this")
        return memory_of(str(this.get("entity_id"))) if isinstance(this, dict) else None

    def state(
        hass: HomeAssistant,
        entity: Any,
        req_state: Any,
        for_period: Any = None,
        attribute: str | None = None,
        variables: Any = None,
    ) -> Any:
        if for_period is not None and (memory := memory_for(variables)):
            current = hass.states.get(entity) if isinstance(entity, str) else entity
            entity = _since(current, memory(STATE, current)) if current else entity
        return judge_state(hass, entity, req_state, for_period, attribute, variables)

    def check(self: Any, **kwargs: Any) -> Any:
        if not (self._duration and (memory := memory_for(kwargs.get("variables")))):
            return judge_entities(self, **kwargs)
        match, valid_since = self._matcher, self._valid_since

        def match_backdated(states: list[State]) -> Any:
            times = {it.entity_id: memory((type(self), self._duration), it) for it in states}
            self._valid_since = valid_since | {
                entity_id: min(since, valid_since.get(entity_id, since))
                for entity_id, since in times.items()
                if since
            }
            return match([_since(it, times[it.entity_id]) for it in states])

        self._matcher = match_backdated
        try:
            return judge_entities(self, **kwargs)
        finally:
            self._matcher, self._valid_since = match, valid_since

    def undo() -> None:
        module.state, base._async_check = judge_state, judge_entities

    module.state, base._async_check = state, check
    return undo


def _since(state: State, since: datetime | None) -> State:
    if since is None or since >= state.last_changed:
        return state
    times = since, state.last_reported, state.last_updated
    return State(state.entity_id, state.state, state.attributes, *times, state.context)
