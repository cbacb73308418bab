"""Judges what a `wait_for_trigger` on states has missed while Home Assistant was down."""

from collections.abc import Callable, Iterator, Mapping
from datetime import timedelta
from functools import partial
from typing import Any

from homeassistant.const import MATCH_ALL, STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, State, callback
from homeassistant.exceptions import ConditionError
from homeassistant.helpers import condition
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.event import async_track_same_state
from homeassistant.helpers.template import render_complex

type Config = dict[str, Any]
type States = Mapping[str, State | None]


def snapshot(hass: HomeAssistant, triggers: list[Config]) -> States:
    return {entity_id: hass.states.get(entity_id) for _, _, entity_id in _watched(triggers)}


def catch_up(
    hass: HomeAssistant,
    triggers: list[Config],
    before: States,
    variables: Config,
    fire: Callable[[Config], None],
) -> Iterator[CALLBACK_TYPE]:
    """Fire for a change that nobody saw. A `for` is counted again in full."""
    for index, config, entity_id in _watched(triggers):
        hold = cv.positive_time_period(render_complex(config.get("for", timedelta()), variables))
        old, new = before.get(entity_id), hass.states.get(entity_id)
        has_come = partial(_has_come, hass, config, variables, bool(hold), old)
        if has_come(entity_id, old, new):
            cause = {
                "id": config.get("id", str(index)),
                "idx": str(index),
                "alias": config.get("alias"),
                "platform": config["platform"],
                "entity_id": entity_id,
                "from_state": old,
                "to_state": new,
                "for": hold or None,
                "description": f"state of {entity_id}",
            }
            action = partial(fire, {"trigger": cause})
            yield async_track_same_state(hass, hold, action, has_come, entity_id)


def _watched(triggers: list[Config]) -> Iterator[tuple[int, Config, str]]:
    for index, config in enumerate(triggers):
        if config["platform"] in ("state", "numeric_state") and config.get("enabled", True) is True:
            yield from ((index, config, entity_id) for entity_id in config["entity_id"])


@callback
def _has_come(
    hass: HomeAssistant,
    config: Config,
    variables: Config,
    has_for: bool,
    old: State | None,
    entity_id: str,
    previous: State | None,
    new: State | None,
) -> bool:
    """Whether the entity is where the trigger waits for it. With `for`, it may have been so."""
    if old is None or new is None:
        return False
    if config["platform"] == "numeric_state":
        within = partial(_is_within, hass, config, variables)
        return within(new) and (has_for or not within(old))
    attribute = config.get("attribute")
    was, now = (it.attributes.get(attribute) if attribute else it.state for it in (old, new))
    named = config.get("to") not in (None, MATCH_ALL)
    if new.state in (STATE_UNAVAILABLE, STATE_UNKNOWN) and not named:
        return False
    if has_for and named:
        return fits(config, "to", now)
    return was != now and fits(config, "from", was) and fits(config, "to", now)


def _is_within(hass: HomeAssistant, config: Config, variables: Config, state: State) -> bool:
    bounds = config.get("below"), config.get("above"), config.get("value_template")
    try:
        return condition.async_numeric_state(
            hass, state, *bounds, variables, config.get("attribute")
        )
    except ConditionError:
        return False


def fits(config: Config, side: str, value: Any) -> bool:
    if config.get(side) not in (None, MATCH_ALL):
        return value in cv.ensure_list(config[side])
    return value not in cv.ensure_list(config.get(f"not_{side}"))
