"""Checks the calls of a submit, and the limits on jobs."""

from typing import Any, NamedTuple

from ....user.wcdcos.errors import Invalid, LimitExceeded
from ....user.wcdcos.schema import Mismatch, conform
from ....user.wcdcos.values import Json, checked_json, dumps
from ...core.app import App, resolve
from ...security.checks import require_run
from .state import Request, SchedulerState

MOST_UNFINISHED = 1_000_000
MOST_DEPTH = 100
MOST_LINKS = 1_000_000
LAST_ID_WITH_ROOM = "last id with room"
"""In the memo, so that jobs are counted only when the limit may be near."""


class Work(NamedTuple):
    """Calls of one function, which stand in a row."""

    app: str
    function: str
    described: dict[str, Json]
    arguments: list[str]


def check_calls(request: Request, calls: list[list[Any]], attached: bool) -> list[Work]:
    work: list[Work] = []
    resolved: dict[str, tuple[App, str]] = {}
    last_name = None
    for call in calls:
        if len(call) != 2 or not isinstance(call[0], str) or not isinstance(call[1], dict):
            raise Invalid("A job needs a function's name, and its arguments as a mapping.")
        name, arguments = call
        if name != last_name:
            if name not in resolved:
                resolved[name] = resolve(
                    request.system, name, request.who.app, request.process, attached
                )
                request.scope = f"app:{resolved[name][0].name}"
                require_run(request.who, *resolved[name])
            app, function = resolved[name]
            work.append(Work(app.name, function, app.description_of(function), []))
            last_name = name
        work[-1].arguments.append(_checked_arguments(request, work[-1], arguments))
    return work


def _checked_arguments(request: Request, work: Work, arguments: dict[str, Json]) -> str:
    schema = work.described["parameters"]
    try:
        arguments = conform(schema | {"required": []} if request.attached else schema, arguments)
    except Mismatch as mismatch:
        message = f"{work.app}.{work.function}: the argument {mismatch}"
        raise Invalid(message, code="invalid_argument") from None
    text = checked_json(arguments, "A job's arguments")
    return dumps(arguments | request.attached) if request.attached else text


def check_limits(system: SchedulerState, jobs: int, dependencies: int, depth: int) -> None:
    if depth >= MOST_DEPTH:
        raise LimitExceeded(
            f"Jobs may nest to the limit of {MOST_DEPTH} levels. Use detach or start_over."
        )
    if jobs * dependencies > MOST_LINKS:
        raise LimitExceeded(f"One submit may make at most {MOST_LINKS:,} dependencies.")
    if system.last_job + jobs > system.memo.get(LAST_ID_WITH_ROOM, 0):
        room = MOST_UNFINISHED - system.db.value(
            "SELECT sum(jobs) FROM job_counts"
            " WHERE state NOT IN ('succeeded', 'failed', 'cancelled')"
        )
        system.memo[LAST_ID_WITH_ROOM] = system.last_job + room
        if jobs > room:
            raise LimitExceeded(
                f"The limit of {MOST_UNFINISHED:,} unfinished jobs has been reached."
            )
