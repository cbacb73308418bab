"""Calls an action for a job: waits for it, records the intent, acts, and checks the outcome."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import probatio
from homeassistant.core import HomeAssistant, SupportsResponse, valid_entity_id
from homeassistant.exceptions import ServiceNotFound, ServiceValidationError, Unauthorized

from ....kernel import HostCall
from ....user.wcdcos.abi import Invalid, Json, PermissionDenied
from ...compat import service_calls
from . import targets, waiting
from .actors import context_for
from .observing import as_json


@dataclass(frozen=True)
class Action:
    name: str
    data: Mapping[str, Any]
    repeatable: bool
    available_within: float | None
    reached: Sequence[str]
    """Targets that an earlier attempt has dealt with."""
    respond: bool | None = None
    """Whether to ask for a response. By default, if the action has one."""
    redacted: Mapping[str, Any] | None = None
    """The data without the app's secrets, if it holds any."""


async def serve_action(hass: HomeAssistant, call: HostCall) -> Json:
    given = call.arguments
    name, expect = given["name"], {it.lower(): to for it, to in given["expect"].items()}
    for entity_id in expect:
        if not valid_entity_id(entity_id):
            raise Invalid(f'"{entity_id[:100]}" under expect is no entity id.', code="invalid_data")
        if not targets.may_see(hass, call.who, name, entity_id):
            raise call.who.denial("states", entity_id)

    if isinstance(call.saved, dict):
        done = call.saved
    else:
        options = given["repeatable"], given["available_within"], given["reached"]
        data, redacted = given["data"], call.redacted_data
        action = Action(name, data, *options, redacted=None if redacted == data else redacted)
        response, acted_on = await act(hass, call, action)
        done = {"response": as_json(response), "targets": acted_on}
        if not waiting.unmet(hass, expect):
            return done["response"]
        await call.acted(done)

    if unmet := await waiting.until_expected(hass, expect, given["expect_within"]):
        # When a sensor tells of the failure, any target that has no proof may be the cause.
        settled = done["targets"] if set(unmet) <= set(done["targets"]) else expect
        reached = sorted(set(settled).difference(unmet))
        message = f"After {name}: {waiting.describe_unmet(hass, expect, unmet)}"
        raise waiting.failure(call, message, "expect_unmet", reached=reached)
    return done["response"]


async def act(hass: HomeAssistant, call: HostCall, action: Action) -> tuple[Any, list[str]]:
    """Give the action's response, and all the entities that its data names."""
    name = action.name
    domain, _, service = name.partition(".")
    if not valid_entity_id(name):
        raise Invalid(f'"{name}" is no action. Write it like light.turn_on.', code="invalid_data")

    if action.redacted is not None:
        service_calls.UNANNOUNCED.require()

    def lacking() -> list[str]:
        if not hass.services.has_service(domain, service):
            return [f"there is no action {name}"]
        found = _aim(hass, call, action)[0]
        return [_absence(hass, target) for target in targets.missing(hass, name, found)]

    await waiting.until_available(hass, call, lacking, action.available_within)
    context = await context_for(hass, call)
    shown = sorted(_aim(hass, call, action)[0].entities)[:20]
    await call.begin(repeatable=action.repeatable, action=name, targets=shown, context=context.id)
    # Again, since an area or a group may have changed during that commit.
    found, data = _aim(hass, call, action)
    if gone := targets.missing(hass, name, found):
        message = f"{_absence(hass, gone[0])}."
        raise waiting.failure(call, message, "unavailable", reached=list(action.reached))
    with reported(call, name, action.reached):
        respond = action.respond
        if respond is None:
            respond = hass.services.supports_response(domain, service) != SupportsResponse.NONE
        if action.redacted is None:
            response = await hass.services.async_call(
                domain, service, data, blocking=True, context=context, return_response=respond
            )
        else:
            response = await service_calls.call_action(
                hass, name, data, action.redacted, context, respond
            )
    return response, sorted(found.entities.union(action.reached))


def _aim(
    hass: HomeAssistant, call: HostCall, action: Action
) -> tuple[targets.Targets, dict[str, Any]]:
    """The targets of this attempt, which the job may reach, and the data that aims at them."""
    data = dict(action.data)
    found = targets.resolve(hass, action.name, data)
    targets.require_targets(hass, call.who, found, data)
    left = found.entities.difference(action.reached) or found.entities
    if found.on_entities and left != found.entities:
        data = targets.narrowed(data, left)
        return targets.resolve(hass, action.name, data), data
    if found.on_entities and targets.is_confined(call.who) and set(found.named) != left:
        # Home Assistant then resolves nothing that we have not checked.
        data = targets.narrowed(data, left)
    return found, data


def _absence(hass: HomeAssistant, target: str) -> str:
    unknown = valid_entity_id(target) and hass.states.get(target) is None
    return f"{target} {'does not exist' if unknown else 'is unavailable'}"


@contextmanager
def reported(call: HostCall, name: str, reached: Sequence[str] = ()) -> Iterator[None]:
    """Turn an action's exceptions into ours. Another attempt cannot fix bad data."""
    try:
        yield
    except probatio.Invalid as error:
        raise Invalid(f"{name} does not take this data: {error}", code="invalid_data") from None
    except Unauthorized:
        who = "the user who submitted the sequence" if call.who.app == "home" else "an app"
        raise PermissionDenied(f"Home Assistant does not let {who} do this: {name}.") from None
    except Exception as error:
        message = f"{name} failed: {str(error) or type(error).__name__}"
        if isinstance(error, ServiceValidationError) and not isinstance(error, ServiceNotFound):
            raise Invalid(message, code="action_refused") from None
        raise waiting.failure(call, message, "action_failed", reached=list(reached)) from None
