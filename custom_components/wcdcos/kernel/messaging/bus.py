"""Publishing and receiving."""

import json
from functools import partial
from typing import Annotated, Any

from ...user.wcdcos.errors import Conflict, Error
from ...user.wcdcos.values import Json, checked_json
from ..core import rows
from ..core.identity import matches
from ..core.request import Name, Seconds, Turn
from ..core.times import iso
from . import channels, subscriptions
from .state import MessagingState, Request

type Channel = Annotated[Name, {"pattern": r"[^*\x00]+", "title": "a channel's name, without *"}]


def publish(request: Request, channel: Channel, message: Any = None) -> None:
    send(request, channel, message)


def send(request: Request, channel: str, message: Json) -> int:
    system, sender = request.system, request.who.name
    body = checked_json(message, "The message")
    to_job = channel.startswith("process:")
    if to_job:
        job = rows.load(system, channel.removeprefix("process:"))
        if job["finished_at"] is not None:
            raise Conflict(f"The job {rows.job_id(job['id'])} has ended, so it takes no messages.")
        request.subject = job["id"]
    id = channels.append(system, channel, sender, body)
    channels.wake_readers(system, channel, _next_message)
    if not to_job:
        cause = {"channel": channel, "message": message, "sender": sender}
        system.emit("message", cause)
        for app in system.apps.values():
            fits = partial(matches, name=channel)
            system.changed(app, "channel", fits, cause, request)
    return id


def start(request: Request) -> Json:
    """The position from which this job receives. A child that receives for it can begin there."""
    return request.system.db.value("SELECT since FROM jobs WHERE id = ?", (request.job.job,))


def receive(
    request: Request,
    channel: Name,
    timeout: Seconds | None = None,
    subscription: Name | None = None,
    after: Turn | None = None,
) -> Json:
    process = request.job
    if after is None:
        after = start(request)
    state: dict[str, Json] = {"channel": channel, "after": after}
    if subscription is not None:
        state["subscription"] = [process.app, subscription, channel]
        if lapsed := subscriptions.use(request.system, state["subscription"], after):
            return lapsed
    return channels.poll_or_wait(request.system, _next_message, state, timeout)


def _next_message(system: MessagingState, state: dict[str, Json]) -> Json:
    subscription, after = state.get("subscription"), state["after"]
    if subscription:
        after = subscriptions.position(system, subscription)
    found = channels.read(system, state["channel"], after, 1)
    if not found:
        return None
    if subscription:
        position = found.details["position"] if isinstance(found, Error) else found[0]["id"]
        subscriptions.move(system, subscription, position)
    if isinstance(found, Error):
        return found
    [row] = found
    envelope = {name: row[name] for name in ("id", "channel", "sender")}
    return envelope | {"message": json.loads(row["body"])}


def list_channels(request: Request, channel: Name | None = None) -> Json:
    """The channels that the caller may receive on, or the latest messages of one."""
    db, who = request.system.db, request.who
    if channel is None:
        found = db.rows("SELECT * FROM channels WHERE plain ORDER BY last_at DESC LIMIT 1000")
        listed = [
            {"channel": row["name"], "messages": row["messages"], "last_at": iso(row["last_at"])}
            for row in found
            if who.may("receive", row["name"])
        ]
        return {"channels": listed}
    who.require("receive", channel)
    found = db.rows(
        "SELECT sender, at, iif(length(body) > 65536, '\"(too large to show)\"', body)"
        " FROM messages WHERE channel = ? AND plain ORDER BY id DESC LIMIT 50",
        (channel,),
    )
    messages = [
        {"sender": by, "at": iso(at), "message": json.loads(body)} for by, at, body in found
    ]
    return {"messages": messages}
