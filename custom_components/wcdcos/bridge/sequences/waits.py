"""`wait_template` and `wait_for_trigger`. The kernel keeps their timeouts."""

import asyncio
import logging
import time
from datetime import timedelta
from typing import Any

from homeassistant.const import MATCH_ALL
from homeassistant.core import Context, HomeAssistant, State, callback
from homeassistant.exceptions import ConditionError
from homeassistant.helpers import condition, trigger
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.event import async_track_same_state, async_track_template
from homeassistant.helpers.template import Template, render_complex

from ...kernel import HostCall
from ...user.wcdcos.abi import ActionFailed, Json
from ..devices.actors import context_for
from ..runtime import DOMAIN
from .effects import require_admin_if_needed
from .packing import pack, pack_variables, unpack
from .rendering import mistakes, variables_of

_LOGGER = logging.getLogger(__name__)

type Config = dict[str, Any]


async def for_template(hass: HomeAssistant, call: HostCall) -> Json:
    variables = await variables_of(hass, call)
    template = Template(call.arguments["config"], hass)
    holds = asyncio.Event()

    @callback
    def came_true(entity_id: str, old: State | None, new: State | None) -> None:
        holds.set()

    stop = async_track_template(hass, template, came_true, variables)
    try:
        if not _passes(lambda: condition.async_template(hass, template, variables, False)):
            await holds.wait()
    finally:
        stop()
    return {"wait": _completed(call)}


async def for_trigger(hass: HomeAssistant, call: HostCall) -> Json:
    await require_admin_if_needed(hass, call, await context_for(hass, call))
    variables = await variables_of(hass, call)
    with mistakes("invalid_data"):
        configs = cv.TRIGGER_SCHEMA(unpack(call.arguments["config"]))
        configs = await trigger.async_validate_trigger_config(hass, configs)
    fired: asyncio.Future[Config] = hass.loop.create_future()

    @callback
    def fire(given: Config, context: Context | None = None) -> None:
        if not fired.done():
            fired.set_result(given)

    name = f"the sequence {call.job_id}"
    detach = await trigger.async_initialize_triggers(
        hass, configs, fire, DOMAIN, name, _LOGGER.log, variables=variables
    )
    if detach is None:
        raise ActionFailed("No trigger of the wait could be set up. See Home Assistant's log.")
    stops = [detach]
    try:
        watched = [(index, it) for index, it in enumerate(configs) if _is_on_states(it)]
        if call.saved is not None:
            before = unpack(call.saved)
            for index, config in watched:
                stops += _catch_up(hass, index, config, before, variables, fire)
        elif watched:
            entity_ids = {entity_id for _, it in watched for entity_id in it["entity_id"]}
            await call.save(pack({it: hass.states.get(it) for it in entity_ids}))
        given = dict(await fired)
    finally:
        for stop in stops:
            stop()
    wait = _completed(call) | {"trigger": given.pop("trigger")}
    return pack_variables(given | {"wait": wait})


def _completed(call: HostCall) -> Json:
    timeout = call.arguments["timeout"]
    remaining = None if timeout is None else max(call.created_at + timeout - time.time(), 0)
    return {"remaining": remaining, "completed": True}


def _is_on_states(config: Config) -> bool:
    return config["platform"] in ("state", "numeric_state") and config.get("enabled", True) is True


def _catch_up(
    hass: HomeAssistant,
    index: int,
    config: Config,
    before: dict[str, State | None],
    variables: Config,
    fire: Any,
) -> list[Any]:
    """After a restart, fire for a change that nobody saw. A `for` is counted again in full."""
    hold = cv.positive_time_period(render_complex(config.get("for", timedelta()), variables))
    stops = []
    for entity_id in config["entity_id"]:
        old, new = before.get(entity_id), hass.states.get(entity_id)
        if (
            old is None
            or new is None
            or not _has_come(hass, config, old, new, variables, bool(hold))
        ):
            continue
        cause = {
            "id": config.get("id", str(index)),
            "idx": str(index),
            "alias": config.get("alias"),
        }
        cause |= {"platform": config["platform"], "entity_id": entity_id, "for": hold or None}
        cause |= {"from_state": old, "to_state": new, "description": f"state of {entity_id}"}

        @callback
        def still(_: str, __: State | None, now: State | None, old: State = old) -> bool:
            return now is not None and _has_come(hass, config, old, now, variables, True)

        action = callback(lambda cause=cause: fire({"trigger": cause}))
        stops.append(async_track_same_state(hass, hold, action, still, entity_id))
    return stops


def _has_come(
    hass: HomeAssistant, config: Config, old: State, new: State, variables: Config, held: bool
) -> bool:
    """Whether the entity is where the trigger waits for it. If `held`, it may have been before."""
    attribute = config.get("attribute")
    if config["platform"] == "numeric_state":
        bounds = config.get("below"), config.get("above"), config.get("value_template")

        def within(state: State) -> bool:
            return _passes(
                lambda: condition.async_numeric_state(hass, state, *bounds, variables, attribute)
            )

        return within(new) and (held or not within(old))
    was, now = (it.attributes.get(attribute) if attribute else it.state for it in (old, new))
    named = config.get("to") not in (None, MATCH_ALL)
    if new.state in ("unavailable", "unknown") and not named:
        return False
    if held and named:
        return _fits(config, "to", now)
    return was != now and _fits(config, "from", was) and _fits(config, "to", now)


def _fits(config: Config, side: str, value: Any) -> bool:
    if config.get(side) not in (None, MATCH_ALL):
        return value in cv.ensure_list(config[side])
    return value not in cv.ensure_list(config.get(f"not_{side}"))


def _passes(check: Any) -> bool:
    try:
        return bool(check())
    except ConditionError:
        return False
