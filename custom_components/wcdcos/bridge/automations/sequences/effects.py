"""The steps of a sequence that act."""

from homeassistant.components.device_automation import action as device_action
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv

from ....kernel import HostCall
from ....user.wcdcos.abi import Json, PermissionDenied
from ...host.devices import acting, targets, waiting
from ...host.devices.actors import context_for
from .packing import pack, unpack
from .rendering import variables_of


async def action(hass: HomeAssistant, call: HostCall) -> Json:
    given = call.arguments
    request = acting.Action(
        given["name"],
        unpack(given["data"]),
        bool(given["repeatable"]),
        given["available_within"],
        given.get("reached", ()),
        given["respond"],
    )
    response, entities = await acting.act(hass, call, request)
    return {"response": pack(response), "targets": entities}


async def device(hass: HomeAssistant, call: HostCall) -> None:
    given, config = call.arguments, unpack(call.arguments["config"])
    name = f"{config['domain']}.{config.get('type', 'device')}"

    def lacking() -> list[str]:
        aimed = targets.resolve(hass, "", {"entity_id": config.get("entity_id")})
        return [
            f"{it} is unavailable"
            for it in sorted(aimed.entities)
            if not targets.is_available(hass, it)
        ]

    await waiting.until_available(hass, call, lacking, given["available_within"])
    variables, context = (
        await variables_of(hass, call, call.arguments),
        await context_for(hass, call),
    )
    await call.begin(repeatable=bool(given["repeatable"]), action=name, context=context.id)
    with acting.reported(call, name):
        valid = await device_action.async_validate_action_config(hass, cv.script_action(config))
        await device_action.async_call_action_from_config(hass, valid, variables, context)


async def fire(hass: HomeAssistant, call: HostCall) -> None:
    given, context = call.arguments, await context_for(hass, call)
    await require_admin_if_needed(hass, call, given)
    await call.begin(repeatable=bool(given["repeatable"]), event=given["name"], context=context.id)
    with acting.reported(call, f"The event {given['name']}"):
        hass.bus.async_fire(given["name"], unpack(given["data"]), context=context)


async def expect(hass: HomeAssistant, call: HostCall) -> Json:
    """None if the entities reach their states. A failure is an answer, so that it is kept."""
    wanted = call.arguments["expect"]
    if not (unmet := await waiting.until_expected(hass, wanted, call.arguments["within"])):
        return None
    message = waiting.describe_unmet(hass, wanted, unmet)
    return {"unmet": unmet, "message": message, "deadline": waiting.deadline_of(call)}


async def require_admin_if_needed(hass: HomeAssistant, call: HostCall, request: Json) -> None:
    if request["needs_admin"] and (user_id := (await context_for(hass, call)).user_id):
        user = await hass.auth.async_get_user(user_id)
        if user is None or not user.is_admin:
            raise PermissionDenied("This step needs an administrator, which its submitter is not.")
