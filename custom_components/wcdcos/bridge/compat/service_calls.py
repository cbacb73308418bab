"""Calls an action whose data holds a secret.

`hass.services.async_call` announces the data in an event, which the recorder stores. So this takes
the same steps by itself, and announces other data.
"""

from collections.abc import Mapping
from typing import Any

from homeassistant import core
from homeassistant.const import ATTR_DOMAIN, ATTR_SERVICE, ATTR_SERVICE_DATA, EVENT_CALL_SERVICE
from homeassistant.core import Context, HomeAssistant, ServiceCall
from homeassistant.exceptions import ServiceNotFound

from . import Reliance


def _check(hass: HomeAssistant) -> bool:
    service = core.Service(lambda call: None, None, "test", "test")
    taken = ServiceCall.__init__.__code__.co_varnames[1:7]
    return (
        taken == ("hass", "domain", "service", "data", "context", "return_response")
        and set(core.HassJobType.__members__) == {"Coroutinefunction", "Callback", "Executor"}
        and service.job.job_type is core.HassJobType.Executor
        and callable(service.job.target)
        and service.schema is None
    )


# The ordinary way is no fallback, as it would leave the secret in the recorder.
UNANNOUNCED = Reliance("action calls", _check, "An action whose data holds a secret is refused.")


async def call_action(
    hass: HomeAssistant,
    action: str,
    data: dict[str, Any],
    announced: Mapping[str, Any],
    context: Context,
    respond: bool,
) -> Any:
    domain, _, name = action.partition(".")
    service = hass.services.async_services_for_domain(domain).get(name)
    if service is None:
        raise ServiceNotFound(domain, name)
    valid = service.schema(data) if service.schema else data
    event = {ATTR_DOMAIN: domain, ATTR_SERVICE: name, ATTR_SERVICE_DATA: announced}
    hass.bus.async_fire(EVENT_CALL_SERVICE, event, context=context)

    call = ServiceCall(hass, domain, name, valid, context, respond)
    handler: Any = service.job.target
    match service.job.job_type:
        case core.HassJobType.Coroutinefunction:
            response = await handler(call)
        case core.HassJobType.Callback:
            response = handler(call)
        case _:
            response = await hass.async_add_executor_job(handler, call)
    return response if respond else None
