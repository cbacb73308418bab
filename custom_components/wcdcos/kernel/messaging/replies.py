"""Answers the jobs that wait for a reply."""

from typing import Any

from ...user.wcdcos.errors import Conflict, Invalid
from ...user.wcdcos.values import checked_json, dumps
from ..core import rows
from ..core.database import among
from ..core.request import Turn
from ..process.journal import records
from .state import MessagingState, Request


def topic(job_id: str) -> str:
    return f"reply:{job_id}"


def reply(request: Request, to: Turn, answer: Any = None, error: str | None = None) -> None:
    system = request.system
    checked_json(answer, "The answer")
    asker = system.db.row(
        "SELECT job, seq FROM records WHERE topic = ? AND wait = ?",
        (topic(rows.job_id(request.job.job)), dumps(to)),
    )
    request.changed = asker is not None
    if asker is not None:
        outcome = answer if error is None else Invalid(error[:4000], code="message_refused")
        records.answer(system, asker["job"], asker["seq"], outcome)


def fail_requests_to(system: MessagingState, jobs: list[int]) -> None:
    """These jobs have ended, so no reply will come."""
    ended = {topic(id): id for id in map(rows.job_id, jobs)}
    is_listed, listed = among(list(ended))
    sql = f"SELECT job, seq, topic FROM records WHERE topic {is_listed} ORDER BY turn"
    errors = [
        (job, seq, Conflict(f"The job {ended[asked]} ended without replying.", code="no_reply"))
        for job, seq, asked in system.db.rows(sql, (listed,))
    ]
    records.answer_all(system, errors)
