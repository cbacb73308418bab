"""Loads the apps: at set-up, and when an administrator asks."""

import asyncio
from contextlib import suppress

from homeassistant.core import HomeAssistant, SupportsResponse

from ...kernel import AUTOMATIONS, HOME
from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.values import Json
from ..actions.calls import ActionCall, register_action
from .runtime import Runtime, WcdcosEntry, get_runtime
from .settings import SETTINGS

_FIRST_LOAD_SECONDS = 20
_START_UP_SECONDS = 3


async def async_setup(hass: HomeAssistant) -> None:
    register_action(hass, "reload", _reload, {}, SupportsResponse.OPTIONAL)


async def begin(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    first = set(entry.runtime_data.kernel.apps) == {HOME}

    async def load() -> None:
        with suppress(Unavailable):
            await _load_all(entry.runtime_data)

    loading = entry.async_create_background_task(hass, load(), "wcdcos load")
    if first:
        # No signature is stored yet, so there would be no export to call.
        await asyncio.wait([loading], timeout=_FIRST_LOAD_SECONDS)
    else:
        # While Home Assistant sets up the rest, an app that was added meanwhile gets a moment to
        # load before start-up automations run.
        moment = asyncio.wait([loading], timeout=_START_UP_SECONDS)
        entry.async_create_task(hass, moment, "wcdcos start-up")


async def _load_all(runtime: Runtime) -> None:
    kernel = runtime.kernel
    await kernel.reload()
    await runtime.launcher.sandbox.environments.keep_only({*kernel.apps, *kernel.problems})


async def _reload(action: ActionCall) -> Json:
    # `homeassistant.reload_all` calls this too, and must not fail in an automation.
    if action.who is not AUTOMATIONS or action.call.return_response:
        await action.syscall("access.check", capability="admin")
    settings = action.hass.data[SETTINGS]
    await settings.read_file()
    await _load_all(get_runtime(action.hass))
    await settings.apply()
    problems = [
        {"app": app, "code": it.code, "file": it.file, "line": it.line, "cause": it.cause}
        for app, it in sorted(action.kernel.problems.items())
    ]
    return {"apps": sorted(action.kernel.apps), "problems": problems}
