"""Syscalls over the websocket."""

from typing import Any

import probatio
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import async_response, websocket_command
from homeassistant.core import HomeAssistant

from ....kernel import HOME
from ....user.wcdcos.values import Json
from ...actions.errors import websocket_errors
from ...setup.identities import identity_of_user
from ...setup.runtime import get_runtime
from . import jobs

# The kernel decides who may make these. Left out are those whose arguments the bridge must check.
_OFFERED = (
    *("access.", "apps.", "approvals.", "audit.list", "documents.", "files.", "groups."),
    *("jobs.browse", "jobs.bulk", "jobs.cancel", "jobs.get", "jobs.graph", "jobs.inspect"),
    *(
        "installs.discard",
        "jobs.list",
        "jobs.retry",
        "jobs.submit_with_files",
        "messages.",
        "schedules.list",
        "schedules.pause",
        "usage.",
    ),
)


def _offered(syscall: str) -> str:
    if not syscall.startswith(_OFFERED):
        raise probatio.Invalid("The panel has no such syscall")
    return syscall


async def _answer(
    hass: HomeAssistant,
    connection: ActiveConnection,
    msg: dict[str, Any],
    syscall: str,
    arguments: dict[str, Json],
) -> None:
    with websocket_errors(connection, msg["id"]):
        who, context = identity_of_user(connection.user), connection.context(msg).id
        kernel = get_runtime(hass).kernel
        arguments = jobs.completed(hass, syscall, arguments) | {"context": context}
        answer = await kernel.call(who, syscall, **arguments)
        connection.send_result(msg["id"], await jobs.told(hass, kernel, syscall, answer))


@websocket_command(
    {
        "type": "wcdcos/call",
        probatio.Required("syscall"): probatio.All(str, _offered),
        probatio.Optional("arguments", default=dict): dict,
    }
)
@async_response
async def call(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    await _answer(hass, connection, msg, msg["syscall"], msg["arguments"])


@websocket_command(
    {
        "type": "wcdcos/run",
        probatio.Required("function"): probatio.Match(
            rf"(?!{HOME}\.)", "Sequences are submitted with the action wcdcos.submit_sequence"
        ),
        probatio.Optional("arguments", default=dict): dict,
    }
)
@async_response
async def run(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """Submit one job. The answer is a list with its id."""
    calls = [[msg["function"], msg["arguments"]]]
    await _answer(hass, connection, msg, "jobs.submit", {"calls": calls})
