"""Stores new jobs."""

from typing import Annotated, Any, Literal

from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.values import dumps
from ...core import rows
from ...core.database import Row
from ...core.identity import IN_SCRIPT
from ...core.request import TEN_YEARS, Name, Seconds
from ...core.times import Moment, timestamp_of
from ...security import narrowing
from ...security.checks import require_on_job
from ..jobs import columns, states
from ..jobs.states import note_ready
from ..journal import consents
from . import admission, cancel, endings
from .state import Request

_INSERT = """
INSERT INTO jobs (
    id, pipeline, place, arguments, app, function, retries, timeout, since, label,
    state, caller, origin, context, parent, depth, key, queue, priority, held,
    anchor, created_at, due_at, expires_at, grants
)"""
_ALIKE = "?5,?,?,?,?,?, ?,?,?,?,?,?,?,?,?,?, ?,?,?,?,?"
_INSERT_ONE = f"{_INSERT} VALUES (?1, coalesce(?2, ?1), ?3, ?4 ->> 0, {_ALIKE})"
# One statement, as `executemany` would bind every column, and give up the GIL, for each row.
_INSERT_MANY = (
    f"{_INSERT} SELECT ?1 + key, coalesce(?2, ?1 + key), ?3 + key, value, {_ALIKE}"
    " FROM json_each(?4)"
)


def submit(
    request: Request,
    calls: list[list[Any]],
    after: list[str] | None = None,
    delay: Seconds | None = None,
    at: Moment | None = None,
    key: Name | None = None,
    if_exists: Literal["keep", "replace"] = "keep",
    queue: Name | None = None,
    priority: Annotated[int, {"minimum": -1_000_000, "maximum": 1_000_000}] = 0,
    retries: Annotated[int, {"minimum": 0, "maximum": 1_000_000}] | None = None,
    timeout: Annotated[float, {"minimum": 0.001, "maximum": TEN_YEARS}] | None = None,
    expires_after: Seconds | None = None,
    detach: bool = False,
    label: Name | None = None,
    tags: list[Name] | None = None,
    grants: dict[str, Any] | None = None,
    approved: bool = False,
) -> list[str]:
    """Store a job for each `[function, arguments]` of `calls`, and give their ids."""
    system, who, process = request.system, request.who, request.process
    if delay is not None and at is not None:
        raise Invalid('Give "delay" or "at", not both.')
    if tags is not None and len(tags) != len(calls):
        raise Invalid("Give a tag for each call.")
    if key is not None and len(calls) != 1:
        raise Invalid("A key names one job, so it cannot be given to several.")
    work = admission.check_calls(request, calls, attached=not detach)
    if not work:
        request.changed = False
        return []
    narrowed = narrowing.for_new_job(request, grants)
    if approved:
        consents.use(request, calls)
    needed = rows.load_heads(system, after or [])
    for job in needed:
        require_on_job(request, "jobs.read", job)
    parent = None if detach else process
    admission.check_limits(system, len(calls), len(needed), parent.depth + 1 if parent else 0)

    request.scope = f"app:{work[0].app}"
    request.detail = {"function": f"{work[0].app}.{work[0].function}", "jobs": len(calls)}
    key = key and f"{who.namespace}/{key}"
    # Read first, so that a job which replaces itself does not take its successor along.
    inherited = (
        states.pending_cancel(system, parent.job)
        if parent and not request.has_seen_cancel
        else None
    )
    kept, before = _settle_key(request, key, if_exists) if key else (None, [])
    if key:
        needed = rows.load_heads(system, after or [])
    if kept is not None:
        _refer(request, [kept])
        request.changed = False
        return [rows.job_id(kept)]

    due_at = timestamp_of(at, system.time_zone) if at else system.now + delay if delay else None
    links = [(job["id"], "after", job["state"] == "succeeded") for job in needed]
    links += [(job, "ended", False) for job in before]
    state = "scheduled" if due_at and due_at > system.now else "queued"
    state = state if all(met for _, _, met in links) else "blocked"
    expires_at = None if expires_after is None else (due_at or system.now) + expires_after
    queue = queue and f"{who.namespace}/{queue}"
    shared = (
        *(state, who.name, _origin(request)),
        process.context if process else request.context,
        *((parent.job, parent.depth + 1) if parent else (None, 0)),
        *(key, queue, priority, queue is not None),
        *(None if at else system.boot, system.now, due_at, expires_at),
        narrowed,
    )
    numbers = range(system.last_job + 1, system.last_job + 1 + len(calls))
    since = system.turn()
    plain = state == "queued" and not (queue or needed)
    for app, function, defaults, arguments in work:
        row = (
            *(system.last_job + 1, parent and parent.pipeline, system.turn(len(arguments))),
            *(dumps(arguments), app, function),
            defaults.get("retries", 0) if retries is None else retries,
            *(timeout or defaults.get("timeout"), since, label or defaults.get("title"), *shared),
        )
        system.db.run(_INSERT_ONE if len(arguments) == 1 else _INSERT_MANY, row)
        system.last_job += len(arguments)
        if not (plain and system.batching.defer(system.now, (app, function))):
            note_ready(system, app, function, queue, state, due_at)
    if tags:
        columns.tag(system, numbers, tags)
    if parent and parent.app in system.old_versions:
        columns.share_version(system, parent.job, numbers)
    if links:
        system.db.run_each(
            "INSERT INTO links VALUES (?,?,?,?)",
            [(target, number, kind, met) for target, kind, met in links for number in numbers],
        )
    system.jobs_changed = True
    system.wake_at(expires_at)
    request.subject = numbers[0]
    if IN_SCRIPT in who.groups:
        columns.mark_from_script(system, numbers)

    if detach:
        _refer(request, list(numbers))
    failed = [job["id"] for job in needed if job["state"] in ("failed", "cancelled")]
    if failed:
        endings.end(system, endings.dependents_of(system, failed))
    elif inherited:
        cancel.cancel_jobs(system, list(numbers), inherited)
    return [rows.job_id(number) for number in numbers]


def _settle_key(request: Request, key: str, if_exists: str) -> tuple[int | None, list[int]]:
    """The job to keep, or else those that must end before the new one starts."""
    system = request.system
    holders = cancel.with_key(system, key)
    live: list[Row] = [job for job in holders if not job["cancelling"]]
    if live and if_exists == "keep":
        return live[-1]["id"], []
    for job in live:
        require_on_job(request, "jobs.cancel", job)
        cancel.cancel_tree(system, job["id"], "replaced", "A newer job with its key replaced it.")
    return None, [job["id"] for job in cancel.with_key(system, key)]


def _refer(request: Request, targets: list[int]) -> None:
    """Keep jobs of other pipelines from being pruned while the asking job may still await them."""
    if request.process:
        request.system.db.run_each(
            "INSERT OR IGNORE INTO links VALUES (?, ?, 'ref', 1)",
            [(target, request.process.job) for target in targets],
        )


def _origin(request: Request) -> str:
    """What a job sets going by way of Home Assistant is still done for the same person."""
    who = request.who
    if request.process:
        return request.process.origin
    sql = "SELECT origin FROM jobs WHERE id = ?"
    found = who.behind and request.system.db.value(sql, (rows.number_of(who.behind),))
    return found or who.name
