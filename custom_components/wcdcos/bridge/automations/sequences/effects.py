"""The steps of a sequence that act."""

from homeassistant.components.device_automation import action as device_action
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.util import slugify

from ....kernel import HostCall
from ....user.wcdcos.errors import PermissionDenied
from ....user.wcdcos.values import Json
from ...host.devices import acting, waiting
from ...host.devices.actors import context_for
from ...host.devices.ordering import ORDERING, Command
from .packing import pack, unpack
from .rendering import variables_of


async def action(hass: HomeAssistant, call: HostCall) -> Json:
    given = call.arguments
    request = acting.Action(given["name"], unpack(given["data"]), given, given["respond"])
    return _described(await acting.act(hass, call, request))


async def device(hass: HomeAssistant, call: HostCall) -> Json:
    given, config = call.arguments, unpack(call.arguments["config"])
    name = f"{config['domain']}.{slugify(str(config.get('type', 'device')))}"
    variables = await variables_of(hass, call, given)

    async def perform(context: Context) -> None:
        valid = await device_action.async_validate_action_config(hass, cv.script_action(config))
        await device_action.async_call_action_from_config(hass, valid, variables, context)

    request = acting.Action(name, {"entity_id": config.get("entity_id")}, given, perform=perform)
    return _described(await acting.act(hass, call, request))


def _described(outcome: acting.Outcome) -> Json:
    return {
        "response": pack(outcome.response),
        "targets": outcome.targets,
        "command": outcome.command._asdict(),
        "deadline": outcome.deadline,
    }


async def fire(hass: HomeAssistant, call: HostCall) -> None:
    given, context = call.arguments, await context_for(hass, call)
    await require_admin_if_needed(hass, call, given)
    await call.begin(repeatable=bool(given["repeatable"]), event=given["name"], context=context.id)
    with acting.reported(call, f"The event {given['name']}"):
        hass.bus.async_fire(given["name"], unpack(given["data"]), context=context)


async def expect(hass: HomeAssistant, call: HostCall) -> Json:
    """None if the entities reach their states. A failure is an answer, so that it is kept."""
    wanted = dict(call.arguments["expect"])
    for entity_id, command in call.arguments.get("commands", {}).items():
        if hass.data[ORDERING].superseded(Command(**command), [entity_id]):
            state = wanted.pop(entity_id)
            if waiting.unmet(hass, {entity_id: state}):
                await call.log(acting.superseded_note(command["action"], {entity_id}))
    until = call.created_at + call.arguments["within"]
    if not (unmet := await waiting.until_expected(hass, wanted, until)):
        return None
    message = waiting.describe_unmet(hass, wanted, unmet)
    return {"unmet": unmet, "message": message, "deadline": call.deadline}


async def require_admin_if_needed(hass: HomeAssistant, call: HostCall, request: Json) -> None:
    if request["needs_admin"] and (user_id := (await context_for(hass, call)).user_id):
        user = await hass.auth.async_get_user(user_id)
        if user is None or not user.is_admin:
            raise PermissionDenied("This step needs an administrator, which its submitter is not.")
