"""Retries, cancels or dismisses many jobs, a page at a time, so that other work goes on too."""

from typing import Literal

from ....user.wcdcos.errors import Error, PermissionDenied
from ....user.wcdcos.values import Json, dumps
from ...audit import log as audit
from ...core import rows
from ...core.database import IN_LIST
from ...security.checks import require_on_job
from ..jobs import failures
from ..jobs.browsing import PUT_AWAY, Mentions, Search, selection
from ..jobs.states import ENDED_BADLY, UNFINISHED, State
from . import cancel, retry
from .state import Request

PAGE = 250

_FITTING = {"retry": ENDED_BADLY, "cancel": UNFINISHED, "dismiss": ("failed",)}


def apply(
    request: Request,
    action: Literal["retry", "cancel", "dismiss"],
    job_ids: list[str] | None = None,
    states: list[State] | None = None,
    search: Search | None = None,
    pipeline_id: str | None = None,
    group: Search | None = None,
    after: int = 0,
    began: float | None = None,
    mentions: Mentions | None = None,
) -> Json:
    """Act on the next page of the chosen jobs. Repeat with the arguments in `next`, until null.

    Each job is checked and audited as if it had been asked for alone.
    """
    system = request.system
    began = began or system.now
    fitting = _FITTING[action]
    where, values = selection(request, search, pipeline_id, group, mentions)
    if job_ids is None and pipeline_id is None:
        where += f" AND NOT {PUT_AWAY}"
    if job_ids is not None:
        where += f" AND id {IN_LIST}"
        values.append(dumps([rows.number_of(id) for id in job_ids]))
    # What fails again, or is submitted, between two pages is not what the user chose.
    page = system.db.rows(
        f"SELECT {rows.HEAD} FROM jobs WHERE {where} AND +state {IN_LIST} AND id > ?"
        " AND coalesce(finished_at, created_at) <= ? ORDER BY id LIMIT ?",
        [*values, dumps([it for it in fitting if not states or it in states]), after, began, PAGE],
    )
    changed, refusals = 0, []
    for job in page:
        # An earlier job of the page may have taken this one along.
        if system.db.value("SELECT state FROM jobs WHERE id = ?", (job["id"],)) not in fitting:
            continue
        single = Request(system, request.who, request.process, context=request.context)
        try:
            with system.atomic():
                require_on_job(single, "jobs.cancel", job)
                changed += _act(single, action, rows.job_id(job["id"]))
        except Error as error:
            if isinstance(error, PermissionDenied):
                audit.record_denial(single, f"jobs.{action}", error)
            refusals.append(error.message)
    request.changed = False
    return {
        "changed": changed,
        "refused": len(refusals),
        "reason": refusals[0] if refusals else None,
        "next": {"after": page[-1]["id"], "began": began} if len(page) == PAGE else None,
    }


def _act(request: Request, action: str, job_id: str) -> int:
    if action == "retry":
        count: int = retry.retry(request, job_id)["retried"]
    elif action == "dismiss":
        count = failures.put_away(request.system, rows.number_of(job_id))
    else:
        count = cancel.cancel(request, job_id)["cancelled"]
    if count:
        audit.record(request, f"jobs.{action}")
    return count
