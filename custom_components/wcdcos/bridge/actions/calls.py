"""Registers an action, and serves each call of it as its caller."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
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
from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.values import Json
from ..compat import script_stack
from ..compat.script_runs import ACTING
from ..host.devices.actors import job_of, traced
from ..setup.identities import identity_of
from ..setup.runtime import DOMAIN, RUNNING, get_runtime, wait_for_reload
from .errors import translated_errors
from .fields import plain


@dataclass(frozen=True)
class ActionCall:
    hass: HomeAssistant
    kernel: Kernel
    who: Identity
    data: dict[str, Any]
    call: ServiceCall

    @property
    def job_key(self) -> str | None:
        """Set for a durable run's step that waits for a job, and the same after a restart."""
        run = ACTING.get()
        return run.frame.step.get("job_key") if run and run.context is self.call.context else None

    async def syscall(self, name: str, /, **arguments: Json) -> Json:
        return await self.kernel.call(self.who, name, context=self.call.context.id, **arguments)

    async def across_reloads(self, wait: ActionHandler) -> Json:
        """Jobs outlive a reload, so a wait for one is taken up again with the next kernel."""
        action = self
        while True:
            try:
                return await wait(action)
            except Unavailable:
                await wait_for_reload(self.hass)
                runtime = self.hass.data.get(RUNNING)
                if runtime is None or runtime.kernel is action.kernel:
                    raise
                action = replace(action, kernel=runtime.kernel)

    async def wait(self, job_id: str, timeout: float | None = None) -> Json:
        """As `Kernel.wait`, across reloads."""
        now = self.hass.loop.time
        began = now()
        return await self.across_reloads(
            lambda it: it.kernel.wait(it.who, job_id, timeout and max(began + timeout - now(), 0))
        )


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
            if RUNNING not in hass.data:
                await wait_for_reload(hass)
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
