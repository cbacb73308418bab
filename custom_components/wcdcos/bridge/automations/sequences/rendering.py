"""Has Home Assistant render a step's templates and test its conditions."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConditionError, HomeAssistantError
from homeassistant.helpers import condition, service, template
from homeassistant.helpers import config_validation as cv

from ....kernel import HostCall
from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.values import Json
from ...actions.fields import duration
from ...host.approvals.requests import FIELDS, request_of
from ...host.devices.actors import context_for
from ...host.devices.observing import as_json
from .packing import pack, unpack

_LOGGER = logging.getLogger(__name__)

type Variables = Mapping[str, Any]


def finish(hass: HomeAssistant, form: str, value: Any) -> Json:
    """Check a value that holds no more templates, and give it as the interpreter takes it."""
    match form:
        case "call":
            return {"name": value["name"], "data": pack(value["data"])}
        case "confirm":
            return request_of(hass, probatio.Schema(FIELDS)(value["data"]))
        case "duration":
            return duration(value)
        case "flag":
            return bool(value)
        case "count":
            return probatio.Coerce(int, "the count of a repeat must be a number")(value)
        case "items" if not isinstance(value, list):
            raise probatio.Invalid(f"for_each must be a list of items, not {value!r:.60}")
        case "items":
            return [pack(item) for item in value]
        case "variables" | "defaults":
            return [[str(name), pack(item)] for name, item in value.items()]
        case "response":
            return as_json(value)
    return pack(value)


def evaluate(hass: HomeAssistant, form: str, config: Any, variables: Variables) -> Any:
    match form:
        case "call" | "confirm":
            call = service.async_prepare_call_from_config(
                hass, cv.SERVICE_SCHEMA(config), variables
            )
            data = call["service_data"] | dict(call["target"] or {})
            return {"name": f"{call['domain']}.{call['service']}".lower(), "data": data}
        case "variables":
            return cv.SCRIPT_VARIABLES_SCHEMA(config).async_simple_render(variables)
        case "defaults":
            rendered = cv.SCRIPT_VARIABLES_SCHEMA(config).async_render(hass, variables)
            return {name: rendered[name] for name in config}
        case "response":
            return variables[config]
    return template.render_complex(cv.template_complex(config), variables)


async def variables_of(hass: HomeAssistant, call: HostCall, request: Json) -> dict[str, Any]:
    variables: dict[str, Any] = unpack(request["variables"])
    return {"context": await context_for(hass, call)} | variables


async def render(hass: HomeAssistant, call: HostCall) -> Json:
    form, variables = call.arguments["render"], await variables_of(hass, call, call.arguments)
    # Home Assistant lets `continue_on_error` pass over an action's templates, and no others.
    with mistakes("action_refused" if form == "call" else "template_error"):
        return finish(hass, form, evaluate(hass, form, unpack(call.arguments["config"]), variables))


async def test(hass: HomeAssistant, call: HostCall) -> bool | None:
    variables = await variables_of(hass, call, call.arguments)
    with mistakes("invalid_data"):
        configs = cv.CONDITIONS_SCHEMA(unpack(call.arguments["conditions"]))
        for config in await condition.async_validate_conditions_config(hass, configs):
            checker = await condition.async_from_config(hass, config)  # type: ignore[arg-type]
            try:
                if checker.async_check(variables=variables) is False:
                    return False
            except ConditionError as error:
                if call.arguments.get("strict"):
                    raise Invalid(str(error), code="template_error") from None
                _LOGGER.warning("A condition of the sequence %s failed: %s", call.job_id, error)
                return None
            finally:
                checker.async_unload()
    return True


@contextmanager
def mistakes(code: str) -> Iterator[None]:
    try:
        yield
    except (probatio.Invalid, HomeAssistantError) as error:
        raise Invalid(str(error), code=code) from None
