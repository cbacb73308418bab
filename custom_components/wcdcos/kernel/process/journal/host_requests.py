"""The syscalls that the host, Home Assistant, serves. Each opens a call in the job's record."""

import json
from typing import Annotated, Any

from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.schema import Schema, conform
from ....user.wcdcos.values import Json, checked_json, dumps
from ...core.request import Name, Seconds, Wait
from ...security.checks import require_in_scope
from ..jobs.states import pending_cancel
from . import consents, models, records
from .state import Request

type Count = Annotated[int, {"minimum": 0, "maximum": 2**62}]

_TEXT: Schema = {"type": "string"}


def _record(*required: str, **properties: Schema) -> Schema:
    closed = {"required": list(required), "additionalProperties": False}
    return {"type": "object", "properties": properties} | closed


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


_ROLE = _TEXT | {"enum": ["system", "user", "assistant", "tool"]}
_FILE: Schema = {"anyOf": [_TEXT, _record("scope", "path", scope=_TEXT, path=_TEXT)]}
_KEPT = _record("id", id={"type": "integer", "minimum": 0, "maximum": 2**62}, tokens={})
_MESSAGES = {
    "system": _record("text", role=_ROLE, text=_TEXT),
    "user": _record("text", role=_ROLE, text=_TEXT, attachments=_list(_FILE)),
    "assistant": _record(
        role=_ROLE,
        text=_TEXT,
        calls=_list(_record("id", "name", "arguments", id=_TEXT, name=_TEXT, arguments={})),
        kept={"anyOf": [_KEPT, {"type": "null"}]},
    ),
    "tool": _record(
        "id", "name", role=_ROLE, id=_TEXT, name=_TEXT, result={}, error={"type": "boolean"}
    ),
}
_TOOLS = _list(_record("name", name=_TEXT, description=_TEXT, parameters={"type": "object"}))


def _open(request: Request, handler: str, arguments: dict[str, Json], **wait: Any) -> Wait:
    checked_json(arguments, "The request", spare_levels=2)
    if not request.has_seen_cancel and pending_cancel(request.system, request.job.job):
        raise records.withdrawn()
    system, process = request.system, request.job
    sealed = json.loads(system.vault.seal(process.app, dumps(arguments), process.secrets_read))
    state = {"handler": handler, "arguments": sealed, "created_at": system.now}
    return Wait(state, topic=records.HOST_TOPIC, **{"idle": False} | wait)


def action(
    request: Request,
    name: Name,
    data: dict[str, Any],
    expect: dict[str, str | list[str]],
    repeatable: bool,
    available_within: Seconds,
    expect_within: Seconds,
    reached: list[str],
    order: int | None = None,
    deadline: float | None = None,
) -> Wait:
    arguments = {"name": name, "data": data, "expect": expect, "repeatable": repeatable}
    arguments |= {"available_within": available_within, "expect_within": expect_within}
    again = {"reached": reached, "order": order, "deadline": deadline}
    return _open(request, "ha.action", arguments | again)


def state(request: Request, entity_id: Name) -> Wait:
    return _open(request, "ha.state", {"entity_id": entity_id})


def country(request: Request) -> Wait:
    return _open(request, "ha.country", {})


def states(request: Request, patterns: list[Name], device_class: Name | None = None) -> Wait:
    """The handler leaves out the entities that the app may not read."""
    for pattern in patterns:
        if "*" not in pattern or not request.who.grants.get("states"):
            request.who.require("states", pattern)
    return _open(request, "ha.states", {"patterns": patterns, "device_class": device_class})


def lookup(request: Request, function: Name, calls: list[list[str | None]]) -> Wait:
    """The handler answers only for the entities that the app may read."""
    if not request.who.grants.get("states"):
        request.who.require("states", "*")
    return _open(request, "ha.lookup", {"function": function, "calls": calls})


def condition(request: Request, condition: dict[str, Any]) -> Wait:
    """Only the handler can tell which entities a condition reads, so it checks the grants."""
    return _open(request, "ha.condition", {"condition": condition})


def wait_for_condition(
    request: Request, condition: dict[str, Any], until: list[bool], timeout: Seconds | None
) -> Wait:
    arguments = {"condition": condition, "until": until}
    return _open(request, "ha.wait_for_condition", arguments, timeout=timeout, idle=True)


def describe_action(request: Request, name: Name) -> Wait:
    return _open(request, "ha.describe_action", {"name": name})


def wait_for_event(
    request: Request, event_type: Name, data: dict[str, Any], timeout: Seconds | None
) -> Wait:
    arguments = {"event_type": event_type, "data": data}
    return _open(request, "ha.wait_for_event", arguments, timeout=timeout, idle=True)


def ask(
    request: Request,
    prompt: str,
    output: dict[str, Any],
    model: Name | None = None,
    timeout: Seconds | None = None,
    check: bool = True,
    attachments: Annotated[list[str], {"maxItems": 10}] | None = None,
) -> Wait:
    request.detail = {"model": model}
    arguments: dict[str, Json] = {"prompt": prompt, "output": output}
    arguments |= {"model": model, "check": check}
    if attachments:
        request.who.require("files.read", request.who.name)
        arguments["attachments"] = request.detail["attachments"] = attachments
    models.count_call(request, None, None)
    return _open(request, "ha.ask", arguments, timeout=timeout)


def turn(
    request: Request,
    messages: list[dict[str, Any]],
    tools: list[dict[str, Any]],
    model: Name | None = None,
    timeout: Seconds | None = None,
    output: dict[str, Any] | None = None,
    daily_calls: Count | None = None,
    daily_tokens: Count | None = None,
) -> Wait:
    for index, message in enumerate(messages):
        role = conform(_ROLE, message.get("role"), ("messages", index, "role"))
        message = messages[index] = conform(_MESSAGES[role], message, ("messages", index))
        if "attachments" in message:
            message["attachments"] = [_readable(request, it) for it in message["attachments"]]
    if not any(it["role"] == "user" for it in messages):
        raise Invalid('A turn needs a message with the role "user".')
    if tools and output:
        raise Invalid('Give "tools" or "output", not both. Offer a tool for the answer.')
    request.detail, request.scope = {"model": model}, None
    models.count_call(request, daily_calls, daily_tokens)
    arguments: dict[str, Json] = {"messages": models.with_thoughts(request, messages)}
    arguments |= {"tools": conform(_TOOLS, tools, ("tools",)), "model": model, "output": output}
    return _open(request, "ha.turn", arguments, timeout=timeout)


def _readable(request: Request, file: Json) -> Json:
    place = {"scope": request.who.name, "path": file} if isinstance(file, str) else file
    require_in_scope(request, "files.read", place["scope"])
    return place


def describe_api(request: Request, api: Name) -> Wait:
    return _open(request, "ha.describe_api", {"api": api})


def call_tool(
    request: Request, api: Name, name: Name, arguments: dict[str, Any], read_only: bool = False
) -> Wait:
    """With `read_only`, a tool that does not say so of itself is refused."""
    given = {"api": api, "name": name, "arguments": arguments, "read_only": read_only}
    return _open(request, "ha.call_tool", given)


def picture(request: Request, entity_id: Name, for_parent: bool = False) -> Wait:
    """Store a camera's picture in the scope of the job or its parent, and answer with its place."""
    job = request.job.job
    if for_parent:
        job = request.system.db.value("SELECT coalesce(parent, id) FROM jobs WHERE id = ?", (job,))
    request.detail = {"entity_id": entity_id}
    return _open(request, "ha.picture", {"entity_id": entity_id, "scope": f"process:j{job}"})


def user(request: Request, name: Name) -> Wait:
    """The id of the user that a person's entity, or an id, stands for."""
    return _open(request, "ha.user", {"name": name})


def confirm(
    request: Request,
    message: str,
    title: str | None,
    notify: list[Name],
    users: list[Name],
    timeout: Seconds,
    call: list[Any] | None = None,
    question: bool = False,
) -> Wait:
    """A yes holds for `call`, a function and its arguments. A `question` is answered in words."""
    consents.ask_for(request, None if question else call)
    arguments: dict[str, Json] = {"message": message, "title": title, "question": question}
    arguments |= {"notify": notify, "users": users}
    return _open(
        request, "ha.confirm", arguments | {"timeout": timeout}, timeout=timeout, idle=True
    )


def any_handler(
    request: Request,
    handler: Name,
    arguments: dict[str, Any],
    timeout: Seconds | None = None,
    idle: bool = False,
) -> Wait:
    """Any of the host's handlers, for a hosted app."""
    return _open(request, handler, arguments, timeout=timeout, idle=idle)


def wait_for_state(request: Request, entity_id: Name, known: dict[str, Any] | None) -> Wait:
    """An entity's state, once it or its attributes differ from `known`. None is no entity."""
    arguments = {"entity_id": entity_id, "known": known}
    return _open(request, "ha.wait_for_state", arguments, idle=True)
