"""The websocket commands of the chat page. Each reaches only its user's own conversations."""

import asyncio
from typing import Any

import probatio
from homeassistant.components.file_upload import process_uploaded_file
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import async_response, websocket_command
from homeassistant.core import HomeAssistant

from ....kernel import SYSTEM
from ....user.wcdcos.errors import NotFound, Unavailable
from ...actions.errors import websocket_errors
from ...host.attachments import MOST_BYTES
from ...setup.identities import identity_of_user
from .conversations import Conversation, approvals_of, chat_agents, title_of
from .errands import get_errands
from .runs import PAGE, messages_of, open_runs, stop_runs

_ONE: dict[Any, Any] = {
    probatio.Required("agent"): probatio.Match(r"[a-z0-9]+\.\w+$"),
    probatio.Required("conversation_id"): probatio.All(str, probatio.Length(min=1, max=200)),
}
_STOP_SECONDS = 10


def _conversation(connection: ActiveConnection, msg: dict[str, Any]) -> Conversation:
    return Conversation(identity_of_user(connection.user), msg["agent"], msg["conversation_id"])


@websocket_command({"type": "wcdcos/chat/list"})
@async_response
async def list_(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """The agents that the user may talk to, and the user's conversations, the latest first."""
    with websocket_errors(connection, msg["id"]):
        kernel, who = get_errands(hass).kernel, identity_of_user(connection.user)
        apps = (await kernel.call(who, "apps.list"))["apps"]
        runnable = {
            f"{app['name']}.{name}": function
            for app in apps
            for name, function in app.get("functions", app["exports"]).items()
        }
        agents = [
            {"agent": it, "title": title_of(kernel, it), "description": runnable[it]["description"]}
            for it in sorted(runnable.keys() & chat_agents(kernel))
        ]
        conversations = []
        # Also of agents that no longer chat, so that what is stored can be read and deleted.
        for app in kernel.apps.values():
            if any(it["kind"] == "agent" for it in app.functions.values()):
                place = {"scope": f"personal:{app.name}:{who.name}", "collection": "conversations"}
                page = await kernel.call(
                    who, "documents.find", **place, order_by="-last", limit=200
                )
                conversations += [
                    it
                    | {
                        "agent": (agent := f"{app.name}.{it['agent']}"),
                        "with": title_of(kernel, agent),
                    }
                    for it in page["documents"]
                ]
        conversations.sort(key=lambda it: it["last"], reverse=True)
        connection.send_result(msg["id"], {"agents": agents, "conversations": conversations})


@websocket_command(
    {
        "type": "wcdcos/chat/get",
        **_ONE,
        probatio.Optional("limit", default=200): probatio.All(int, probatio.Range(1, PAGE)),
        probatio.Optional("sent", default=list): probatio.All([str], probatio.Length(max=20)),
    }
)
@async_response
async def get(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    """The last messages, the runs that have not said their last word, and what those ask."""
    with websocket_errors(connection, msg["id"]):
        errands, conversation = get_errands(hass), _conversation(connection, msg)
        page = await messages_of(errands, conversation, msg["limit"])
        messages = page["documents"][::-1]
        runs = await open_runs(errands, conversation, messages, msg["sent"])
        ids = {it["job_id"] for it in runs}
        approvals = await approvals_of(errands.kernel, conversation.who) if runs else []
        answer = {
            "messages": messages,
            "has_earlier": page["cursor"] is not None,
            "runs": runs,
            "approvals": [it for it in approvals if it["run"] in ids],
        }
        connection.send_result(msg["id"], answer)


@websocket_command(
    {
        "type": "wcdcos/chat/send",
        **_ONE,
        probatio.Required("text"): str,
        probatio.Optional("files", default=list): probatio.All([str], probatio.Length(max=10)),
    }
)
@async_response
async def send(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    with websocket_errors(connection, msg["id"]):
        errands, conversation = get_errands(hass), _conversation(connection, msg)
        if conversation.agent not in chat_agents(errands.kernel):
            raise NotFound(f'There is no agent "{conversation.agent}" with "chat: true".')
        files = [await hass.async_add_executor_job(_uploaded, hass, it) for it in msg["files"]]
        context = connection.context(msg)
        _, job_id = await errands.begin(conversation, msg["text"], {"panel": True}, context, files)
        connection.send_result(msg["id"], {"job_id": job_id})


@websocket_command({"type": "wcdcos/chat/stop", **_ONE, probatio.Required("job_id"): str})
@async_response
async def stop(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    with websocket_errors(connection, msg["id"]):
        errands, conversation = get_errands(hass), _conversation(connection, msg)
        await stop_runs(errands, conversation, lambda it: it["job_id"] == msg["job_id"])
        connection.send_result(msg["id"])


@websocket_command({"type": "wcdcos/chat/delete", **_ONE})
@async_response
async def delete(hass: HomeAssistant, connection: ActiveConnection, msg: dict[str, Any]) -> None:
    with websocket_errors(connection, msg["id"]):
        errands, conversation = get_errands(hass), _conversation(connection, msg)
        kernel, scope = errands.kernel, conversation.scope
        # A run that went on would write the conversation again.
        stopped = await stop_runs(errands, conversation, lambda _: True)
        ended = await asyncio.gather(*(kernel.wait(SYSTEM, it, _STOP_SECONDS) for it in stopped))
        if not all(it["finished_at"] for it in ended):
            raise Unavailable("Its work is still being stopped. Try again in a moment.")
        while found := (await messages_of(errands, conversation, PAGE))["documents"]:
            await asyncio.gather(
                *(
                    kernel.call(
                        conversation.who,
                        "documents.delete",
                        scope=scope,
                        collection="messages",
                        id=it["id"],
                    )
                    for it in found
                )
            )
        one = {"collection": "conversations", "id": "/".join(conversation.fields.values())}
        await kernel.call(conversation.who, "documents.delete", scope=scope, **one)
        connection.send_result(msg["id"])


ALL = [list_, get, send, stop, delete]


def _uploaded(hass: HomeAssistant, file_id: str) -> tuple[str, bytes]:
    try:
        with process_uploaded_file(hass, file_id) as path, path.open("rb") as file:
            return path.name, file.read(MOST_BYTES + 1)
    except ValueError:
        raise NotFound("The attachment is no longer there. Attach it again.") from None
