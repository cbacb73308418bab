"""Registers an action, and serves each call of it as its caller."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import probatio
from homeassistant.core import (
    Context,
    HomeAssistant,
    ServiceCall,
    ServiceResponse,
    SupportsResponse,
    callback,
)

from ...kernel import HOME, Identity, Kernel
from ...user.wcdcos.values import Json
from ..compat import script_stack
from ..host.devices.actors import job_of, traced
from ..setup.identities import identity_of
from ..setup.runtime import DOMAIN, get_runtime
from .errors import translated_errors
from .fields import plain


@dataclass(frozen=True)
class ActionCall:
    hass: HomeAssistant
    kernel: Kernel
    who: Identity
    data: dict[str, Any]
    call: ServiceCall

    async def syscall(self, name: str, /, **arguments: Json) -> Json:
        return await self.kernel.call(self.who, name, context=self.call.context.id, **arguments)


type ActionHandler = Callable[[ActionCall], Awaitable[Json]]


def forward(syscall: str, **fixed: Json) -> ActionHandler:
    """The handler of an action whose fields are a syscall's arguments."""

    async def handler(action: ActionCall) -> Json:
        return await action.syscall(syscall, **plain(action.data), **fixed) or {}

    return handler


@callback
def register_action(
    hass: HomeAssistant,
    name: str,
    handler: ActionHandler,
    fields: dict[Any, Any] | None,
    response: SupportsResponse = SupportsResponse.NONE,
) -> None:
    """Offer `wcdcos.<name>`. With None for `fields`, the handler checks the data itself."""

    async def serve(call: ServiceCall) -> ServiceResponse:
        with translated_errors():
            who = traced(await identity_of(hass, call.context), call.context)
            kernel = get_runtime(hass).kernel
            if "users" in who.groups and await _is_from_a_script(kernel, call.context):
                who = who.in_script()
            answer = await handler(ActionCall(hass, kernel, who, dict(call.data), call))
        return answer if call.return_response else None

    schema = None if fields is None else probatio.Schema(fields)
    hass.services.async_register(DOMAIN, name, serve, schema, response)


async def _is_from_a_script(kernel: Kernel, context: Context) -> bool:
    """From one in Home Assistant's configuration, whether it runs there or as a job."""
    if script_stack.is_in_script():
        return True
    job_id = job_of(context)
    return job_id is not None and bool(await kernel.unfinished_with(HOME, "script", [job_id]))
