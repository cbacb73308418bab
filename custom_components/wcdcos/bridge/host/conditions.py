"""Judges Home Assistant's own conditions for a job, or waits until one holds."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from operator import attrgetter
from typing import Any

import probatio
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ConditionError, HomeAssistantError
from homeassistant.helpers import condition
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.helpers.template import is_template_string
from homeassistant.util import dt as dt_util

from ...kernel import HostCall
from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json
from ..setup.runtime import WcdcosEntry
from .reading import entities_read, require_states


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    host = entry.runtime_data.kernel.host
    host["ha.condition"] = partial(_judge_now, hass)
    host["ha.wait_for_condition"] = partial(_wait, hass)


async def checked_condition(hass: HomeAssistant, written: Json) -> tuple[Any, set[str]]:
    """A condition as Home Assistant takes it, and the entities that it reads."""
    try:
        entities = entities_read(hass, written)
        config = await condition.async_validate_condition_config(hass, cv.CONDITION_SCHEMA(written))
    except (probatio.Invalid, HomeAssistantError) as error:
        raise Invalid(f"The condition is wrong: {error}", code="invalid_condition") from None
    return config, entities


def _has_template(value: Json) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_template, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and is_template_string(value)


class _Judge:
    def __init__(self, hass: HomeAssistant, checker: Any, entities: set[str], moment: str) -> None:
        self._hass = hass
        self._checker = checker
        self._moment = attrgetter(moment)
        self.entities = entities

    def answer(self) -> Json:
        """`for` is how long nothing that it reads has changed."""
        states = filter(None, map(self._hass.states.get, self.entities))
        now = dt_util.utcnow()
        changed = max((self._moment(state) for state in states), default=now)
        holds = self._checker.async_check(variables={}) is not False
        return {"holds": holds, "for": (now - changed).total_seconds()}

    def is_loading(self) -> bool:
        states = map(self._hass.states.get, self.entities)
        return any(state is None or state.attributes.get("restored") for state in states)


@asynccontextmanager
async def _judging(hass: HomeAssistant, call: HostCall) -> AsyncIterator[_Judge]:
    written = call.arguments["condition"]
    if _has_template(written):
        # Home Assistant would render it with no regard to the app's grants.
        raise Invalid(
            "The condition holds a template that came from data.", code="invalid_condition"
        )
    config, entities = await checked_condition(hass, written)
    require_states(call.who, entities)
    try:
        checker = await condition.async_from_config(hass, config)
    except HomeAssistantError as error:
        raise Invalid(f"The condition is wrong: {error}", code="invalid_condition") from None
    moment = "last_updated" if "attribute" in written else "last_changed"
    try:
        yield _Judge(hass, checker, entities, moment)
    finally:
        checker.async_unload()


async def _judge_now(hass: HomeAssistant, call: HostCall) -> Json:
    async with _judging(hass, call) as judge:
        try:
            return judge.answer()
        except ConditionError as error:
            raise Invalid(" ".join(str(error).split()), code="invalid_condition") from None


async def _wait(hass: HomeAssistant, call: HostCall) -> Json:
    found: asyncio.Future[Json] = hass.loop.create_future()
    async with _judging(hass, call) as judge:

        @callback
        def look(_: object = None) -> None:
            with suppress(ConditionError):
                answer = judge.answer()
                # An entity that has yet to load after a restart is no cause to say no.
                is_known = answer["holds"] or not judge.is_loading()
                if is_known and answer["holds"] in call.arguments["until"] and not found.done():
                    found.set_result(answer)

        stop = async_track_state_change_event(hass, judge.entities, look)
        try:
            look()
            return await found
        finally:
            stop()
