"""`wait_template` and `wait_for_trigger`. The kernel keeps their timeouts."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass

from homeassistant.core import CALLBACK_TYPE, Context, HomeAssistant, State, callback
from homeassistant.exceptions import ConditionError
from homeassistant.helpers import condition, trigger
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.event import async_track_template
from homeassistant.helpers.template import Template

from ....kernel import HostCall, HostHandler
from ....user.wcdcos.errors import ActionFailed, Error
from ....user.wcdcos.values import Json
from ...setup.runtime import DOMAIN
from .catching_up import Config, catch_up, snapshot
from .effects import require_admin_if_needed
from .packing import pack, pack_variables, unpack
from .rendering import mistakes, variables_of

_LOGGER = logging.getLogger(__name__)

# Ample for the two commits between an action and the wait after it.
_AHEAD_SECONDS = 60


async def for_template(hass: HomeAssistant, call: HostCall) -> Json:
    variables = await variables_of(hass, call, call.arguments)
    template = Template(call.arguments["config"], hass)
    holds = asyncio.Event()

    @callback
    def came_true(entity_id: str, old: State | None, new: State | None) -> None:
        holds.set()

    stop = async_track_template(hass, template, came_true, variables)
    try:
        with suppress(ConditionError):
            if condition.async_template(hass, template, variables, False):
                holds.set()
        await holds.wait()
    finally:
        stop()
    return {"wait": _completed(call)}


def _completed(call: HostCall) -> Json:
    timeout = call.arguments["timeout"]
    remaining = None if timeout is None else max(call.created_at + timeout - time.time(), 0)
    return {"remaining": remaining, "completed": True}


@dataclass
class _Listener:
    triggers: list[Config]
    variables: Config
    fired: asyncio.Future[Config]
    stops: list[CALLBACK_TYPE]

    @callback
    def fire(self, given: Config, context: Context | None = None) -> None:
        if not self.fired.done():
            self.fired.set_result(dict(given))

    def stop(self) -> None:
        while self.stops:
            self.stops.pop()()


class TriggerWaits:
    """A device may answer before the wait for it is stored, so we listen from the action's end."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._ahead: dict[tuple[int, str], tuple[_Listener, asyncio.TimerHandle]] = {}

    async def after(self, act: HostHandler, call: HostCall) -> Json:
        answer = await act(call)
        if request := call.arguments.get("then_wait"):
            key = call.job, request["place"]
            # The wait itself reports whatever is wrong with it.
            with suppress(Error):
                listener = await self._listen(call, request)
                self._drop(key)
                self._ahead[key] = (
                    listener,
                    self._hass.loop.call_later(_AHEAD_SECONDS, self._drop, key),
                )
        return answer

    async def serve(self, call: HostCall) -> Json:
        hass = self._hass
        listener = self._take((call.job, call.arguments["place"]))
        listener = listener or await self._listen(call, call.arguments)
        try:
            if call.saved is not None:
                before, variables = unpack(call.saved), listener.variables
                listener.stops += catch_up(
                    hass, listener.triggers, before, variables, listener.fire
                )
            elif not listener.fired.done() and (states := snapshot(hass, listener.triggers)):
                await call.save(pack(states))
            given = await listener.fired
        finally:
            listener.stop()
        cause = given.pop("trigger")
        wait = _completed(call) | {"completed": cause is not None, "trigger": cause}
        return pack_variables(given | {"wait": wait})

    @callback
    def close(self) -> None:
        for key in list(self._ahead):
            self._drop(key)

    async def _listen(self, call: HostCall, request: dict[str, Json]) -> _Listener:
        hass, name = self._hass, f"the sequence {call.job_id}"
        await require_admin_if_needed(hass, call, request)
        variables = await variables_of(hass, call, request)
        with mistakes("invalid_data"):
            triggers = cv.TRIGGER_SCHEMA(unpack(request["config"]))
            triggers = await trigger.async_validate_trigger_config(hass, triggers)
        listener = _Listener(triggers, variables, hass.loop.create_future(), [])
        detach = await trigger.async_initialize_triggers(
            hass, triggers, listener.fire, DOMAIN, name, _LOGGER.log, variables=variables
        )
        if detach is not None:
            listener.stops.append(detach)
        elif any(it.get("enabled", True) is True for it in triggers):
            raise ActionFailed("No trigger of the wait could be set up. See Home Assistant's log.")
        else:
            # As in Home Assistant, a wait whose triggers are all disabled is over at once.
            listener.fire({"trigger": None})
        return listener

    def _take(self, key: tuple[int, str]) -> _Listener | None:
        if key not in self._ahead:
            return None
        listener, timer = self._ahead.pop(key)
        timer.cancel()
        return listener

    def _drop(self, key: tuple[int, str]) -> None:
        if listener := self._take(key):
            listener.stop()
