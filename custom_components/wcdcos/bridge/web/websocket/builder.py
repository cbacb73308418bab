"""The visual builder's commands: check a draft, and write an app's files."""

from typing import Any

import probatio
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import (
    async_response,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant

from ....kernel import MOST_BYTES
from ...actions.errors import websocket_errors
from ...setup.identities import identity_of_user
from ...setup.runtime import get_runtime
from .builder_checks import callable_from, verdict

_TEXT = probatio.All(str, probatio.Length(max=MOST_BYTES))


@require_admin
@websocket_command(
    {
        "type": "wcdcos/builder/check",
        **{probatio.Required(key): _TEXT for key in ("app", "file", "definition", "manifest")},
    }
)
@async_response
async def check(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    with websocket_errors(connection, msg["id"]):
        kernel, app = get_runtime(hass).kernel, msg["app"]
        # What a broken app holds is not known, and a guess could keep its repair from being saved.
        functions = None if app in kernel.problems else callable_from(app, kernel.apps)
        answer = await verdict(
            hass, app, msg["file"], msg["definition"], msg["manifest"], functions
        )
        connection.send_result(msg["id"], answer)


@websocket_command(
    {
        "type": "wcdcos/builder/write",
        probatio.Required("app"): str,
        probatio.Required("texts"): dict,
        probatio.Required("versions"): dict,
    }
)
@async_response
async def write(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Answers once the app has loaded, so that a run which follows has the new version."""
    with websocket_errors(connection, msg["id"]):
        kernel, app = get_runtime(hass).kernel, msg["app"]
        versions = await kernel.call(
            identity_of_user(connection.user),
            "apps.write",
            context=connection.context(msg).id,
            **{key: msg[key] for key in ("app", "texts", "versions")},
        )
        await kernel.reload([app])
        problem = kernel.problems.get(app)
        connection.send_result(
            msg["id"], {"versions": versions, "problem": problem and problem.message}
        )
