"""Who did what, and who was refused."""

import json
from functools import partial
from typing import Annotated, Literal

from ...user.wcdcos.errors import PermissionDenied
from ...user.wcdcos.values import Json, dumps
from ..core import rows, scans
from ..core.ageing import prune_log
from ..core.database import IN_LIST
from ..core.request import PageSize
from ..core.times import Moment, iso, next_day, timestamp_of
from .state import AuditState, Request

KEEP_SECONDS = 90 * 86_400
# Denials have bounds of their own for each caller, so a flood pushes out nobody else's entries.
DENIALS_KEPT = 1000

type Cursor = Annotated[str, {"pattern": "[0-9]{1,18}", "title": "a cursor from an earlier page"}]


def record(request: Request, syscall: str, denied: bool = False) -> None:
    system, process = request.system, request.process
    job, detail = request.subject, request.detail
    if process is not None:
        detail = system.vault.redact(process.app, detail)
        if job is not None:
            detail = detail | {"job_id": rows.job_id(job)}
        job = process.job
    entry = request.who.name, syscall, request.scope, job, denied, dumps(detail)
    system.db.run(
        "INSERT INTO audit (at, skew, who, syscall, scope, job, denied, detail)"
        " VALUES (?,?,?,?,?,?,?,?)",
        (system.now, system.steady_time.skew, *entry),
    )
    system.wake_at(system.on_the_clock(next_day(system.steady + KEEP_SECONDS)))


def record_denial(request: Request, syscall: str, denial: PermissionDenied) -> None:
    system, who, process = request.system, request.who.name, request.process
    message = system.vault.redact(process.app, denial.message) if process else denial.message
    kind = syscall, process and process.job, message
    if (left_out := system.denials.admit(who, kind, system.now)) is None:
        return
    request.detail["message"] = message[:500]
    if left_out:
        request.detail["left_out_before"] = left_out
    record(request, syscall, denied=True)
    # The call that is refused most gives way, so a flood does not even hide the caller's others.
    own = "FROM audit WHERE denied = 1 AND who = ?1"
    system.db.run(
        f"DELETE FROM audit WHERE id = (SELECT min(id) {own} GROUP BY syscall"
        f" ORDER BY count(*) DESC LIMIT 1) AND (SELECT count(*) {own}) > ?2",
        (who, DENIALS_KEPT),
    )


def list_entries(
    request: Request,
    job_id: str | None = None,
    user: str | None = None,
    app: str | None = None,
    who: str | None = None,
    scope: str | None = None,
    outcome: Literal["allowed", "denied"] | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    limit: PageSize = 100,
    cursor: Cursor | None = None,
) -> Json:
    """Entries, newest first."""
    zone = request.system.time_zone
    conditions = {
        "job = ?": job_id and rows.number_of(job_id),
        "who = 'user:' || ?": user,
        "(who = 'app:' || ? OR scope = 'app:' || ?)": app,
        "who = ?": who,
        "scope = ?": scope,
        "denied = ?": outcome and outcome == "denied",
        # Entries show whole microseconds, and one's own time must match it.
        "at >= ? - 1e-6": since and timestamp_of(since, zone),
        "at <= ? + 1e-6": until and timestamp_of(until, zone),
        "id < ?": cursor and int(cursor),
    }
    given = {sql: value for sql, value in conditions.items() if value is not None}
    where = " AND ".join(sql.replace("?", f"?{index}") for index, sql in enumerate(given, 1))
    query = f"SELECT * FROM audit WHERE {where or 1} ORDER BY id DESC LIMIT {limit + 1}"
    found = scans.run(request, lambda db: db.execute(query, list(given.values())).fetchall())
    entries = [
        {
            "at": iso(row["at"]),
            "who": row["who"],
            "syscall": row["syscall"],
            "scope": row["scope"],
            "job_id": rows.job_id(row["job"]),
            "outcome": "denied" if row["denied"] else "allowed",
            "detail": json.loads(row["detail"]),
        }
        for row in found[:limit]
    ]
    return {"entries": entries, "cursor": str(found[limit - 1]["id"]) if found[limit:] else None}


def prune(system: AuditState) -> float | None:
    return prune_log(system, "audit", KEEP_SECONDS, partial(delete, system))


def delete(system: AuditState, ids: list[int]) -> None:
    system.db.run(f"DELETE FROM audit WHERE id {IN_LIST}", (dumps(ids),))
