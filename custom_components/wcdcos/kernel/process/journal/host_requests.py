"""The syscalls that the host, Home Assistant, serves. Each opens a call in the job's record."""

import json
from typing import Annotated, Any

from ....user.wcdcos.values import Json, checked_json, dumps
from ...core.request import Name, Seconds, Wait
from ..jobs.states import pending_cancel
from . import records
from .state import Request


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
    arguments = {"prompt": prompt, "output": output, "model": model, "check": check}
    if attachments:
        request.who.require("files.read", request.who.name)
        arguments["attachments"] = request.detail["attachments"] = attachments
    return _open(request, "ha.ask", arguments, timeout=timeout)


def confirm(
    request: Request,
    message: str,
    title: str | None,
    notify: list[Name],
    users: list[Name],
    timeout: Seconds,
) -> Wait:
    arguments = {"message": message, "title": title, "notify": notify, "users": users}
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
