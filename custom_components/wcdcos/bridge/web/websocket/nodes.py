"""The panel's list of nodes and of their steps."""

from typing import Any

from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import (
    async_response,
    require_admin,
    websocket_command,
)
from homeassistant.core import HomeAssistant

from ...actions.errors import websocket_errors
from ...setup.runtime import get_runtime


@require_admin
@websocket_command({"type": "wcdcos/nodes"})
@async_response
async def describe(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    with websocket_errors(connection, msg["id"]):
        connection.send_result(msg["id"], await get_runtime(hass).kernel.nodes.describe())
