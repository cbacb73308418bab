"""Registers an action, and serves each call of it as its caller."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import probatio
from homeassistant.core import (
    HomeAssistant,
    ServiceCall,
    ServiceResponse,
    SupportsResponse,
    callback,
)

from ...kernel import Identity, Kernel
from ...user.wcdcos.abi import Json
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
            who = await identity_of(hass, call.context)
            kernel = get_runtime(hass).kernel
            answer = await handler(ActionCall(hass, kernel, who, dict(call.data), call))
        return answer if call.return_response else None

    schema = None if fields is None else probatio.Schema(fields)
    hass.services.async_register(DOMAIN, name, serve, schema, response)
