"""Describes jobs."""

import sqlite3

from ....user.wcdcos.values import MIB, Json, dumps
from ...audit.log import Cursor
from ...core import rows, scans
from ...core.app import App
from ...core.database import IN_LIST, Row
from ...core.identity import Identity
from ...core.request import PageSize
from ...core.times import iso
from ...security.checks import require_on_job
from . import states
from .state import JobsState, Request
from .states import State

type Condition = tuple[str, list[Json]]

_PAGE_BYTES = 4 * MIB


def get(request: Request, job_id: str) -> Json:
    return describe(request.system, [rows.load(request.system, job_id)])[0]


def inspect(request: Request, job_id: str) -> Json:
    """A job with its arguments and its executions. Its log and traceback are the app's own."""
    system, db = request.system, request.system.db
    job = rows.load(system, job_id)
    app = system.apps.get(job["app"])
    insider = bool(app and app.run_grant) or request.who.app == job["app"]
    insider = insider or request.who.may("jobs.read", f"app:{job['app']}")
    lines = db.rows("SELECT * FROM logs WHERE job = ?", (job["id"],)) if insider else []
    processes = [
        {
            "number": row["number"],
            "started_at": iso(row["started_at"]),
            "finished_at": iso(row["finished_at"]),
            "outcome": row["outcome"],
            "log": [
                {"at": iso(line["at"]), "level": line["level"], "message": line["message"]}
                for line in lines
                if line["process"] == row["number"]
            ],
        }
        for row in db.rows("SELECT * FROM processes WHERE job = ?", (job["id"],))
    ]
    return describe(system, [job])[0] | {
        "arguments": _arguments_for(request.who, app, job),
        "batch_id": None if job["batch"] == job["id"] else rows.job_id(job["batch"]),
        "traceback": (rows.parsed(job["error"]) or {}).get("traceback") if insider else None,
        "processes": processes,
        "waiting_for": waiting_for(system, job),
        "last_reported": rows.parsed(
            db.value("SELECT waiting_for FROM checkpoints WHERE job = ?", (job["id"],))
        ),
    }


def wrote_arguments(who: Identity, job: Row) -> bool:
    """They may hold an action's data, such as a door code, so `jobs.read` does not show them."""
    is_submitter = who.name == job["caller"] and not job["from_script"]
    return who.is_admin or who.app == job["app"] or is_submitter


def _arguments_for(who: Identity, app: App | None, job: Row) -> Json:
    if not wrote_arguments(who, job):
        return {}
    arguments = rows.parsed(job["arguments"])
    described = app.description_of(job["function"]) if app else {}
    if not who.is_admin and described.get("copied_from") in arguments:
        return {name: arguments[name] for name in described["public"]}
    return arguments


def in_sight(request: Request, pipeline_id: str | None) -> list[Condition]:
    """The conditions for the jobs that the caller may see, in one pipeline or in all."""
    who = request.who
    conditions: list[Condition] = []
    if not who.is_admin:
        apps = [
            it for it in request.system.apps if who.app == it or who.may("jobs.read", f"app:{it}")
        ]
        conditions.append((f"(caller = ? OR +app {IN_LIST})", [who.name, dumps(apps)]))
    if pipeline_id is not None:
        conditions.append(("pipeline = ?", [rows.number_of(pipeline_id.replace("p", "j", 1))]))
    return conditions


def list_jobs(
    request: Request,
    state: State | list[State] | None = None,
    function: str | None = None,
    app: str | None = None,
    pipeline_id: str | None = None,
    parent_id: str | None = None,
    key: str | None = None,
    limit: PageSize = 100,
    cursor: Cursor | None = None,
) -> Json:
    """The jobs that the caller may see, newest first."""
    system, who = request.system, request.who
    wanted = [state] if isinstance(state, str) else state
    conditions = in_sight(request, pipeline_id)
    if function is not None:
        conditions.append(("app = ? AND function = ?", list(function.partition(".")[::2])))
    if app is not None:
        conditions.append(("app = ?", [app]))
    if parent_id is not None:
        conditions.append(("parent = ?", [rows.number_of(parent_id)]))
    if key is not None:
        owners = set(system.apps) if who.is_admin else {who.namespace}
        conditions.append((f"key {IN_LIST}", [dumps([f"{owner}/{key}" for owner in owners])]))
    only_states = not conditions
    if wanted:
        conditions.append((f"state IN ({','.join('?' * len(wanted))})", list(wanted)))
    where = " AND ".join(sql for sql, _ in conditions) or "1"
    values = [value for _, given in conditions for value in given]
    counter = "total(jobs) FROM job_counts" if only_states else "count(*) FROM jobs"

    def query(connection: sqlite3.Connection) -> tuple[int, list[int]]:
        [(total,)] = connection.execute(f"SELECT {counter} WHERE {where}", values)
        found = connection.execute(
            f"SELECT id FROM jobs WHERE {where} AND id < ? ORDER BY id DESC LIMIT ?",
            [*values, int(cursor or 2**62), limit + 1],
        )
        return int(total), [id for (id,) in found]

    total, ids = scans.run(request, query)
    page: list[Row] = []
    size = taken = 0
    while taken < min(limit, len(ids)) and size <= _PAGE_BYTES:
        # After a slow query, a job that it found may have been pruned.
        if job := system.db.row("SELECT * FROM jobs WHERE id = ?", (ids[taken],)):
            page.append(job)
            size += len(job["result"] or "") + len(job["error"] or "")
        taken += 1
    return {
        "jobs": describe(system, page),
        "total": total,
        "cursor": str(ids[taken - 1]) if taken < len(ids) else None,
    }


def children(request: Request, after: int = 0, job_id: str | None = None) -> Json:
    """A page of a job's children, oldest first: `[number, label, tag, state]`.

    By default, they are the asking job's.
    """
    parent = request.job.job
    if job_id is not None:
        [job] = rows.load_heads(request.system, [job_id])
        require_on_job(request, "jobs.read", job)
        parent = job["id"]
    sql = (
        "SELECT id, label, tag, state FROM jobs WHERE parent = ? AND id > ? ORDER BY id LIMIT 5000"
    )
    return list(map(list, request.system.db.rows(sql, (parent, after))))


def counts(request: Request, put_away: bool = True) -> Json:
    """How many jobs are in each state, with or without those that are replaced or dismissed."""
    hidden = "(SELECT count(*) FROM put_away WHERE state = job_counts.state)"
    sql = f"SELECT state, jobs - {'0' if put_away else hidden} FROM job_counts"
    return dict(map(tuple, request.system.db.rows(sql)))


def describe(system: JobsState, jobs: list[Row]) -> list[dict[str, Json]]:
    after: dict[int, list[str]] = {job["id"]: [] for job in jobs}
    sql = f"SELECT job, target FROM links WHERE job {IN_LIST} AND kind = 'after' ORDER BY target"
    for job, target in system.db.run(sql, (dumps(list(after)),)):
        after[job].append(rows.job_id(target))
    return [_describe(job, after[job["id"]]) for job in jobs]


def _describe(job: Row, after: list[str]) -> dict[str, Json]:
    error = rows.parsed(job["error"])
    return {
        "job_id": rows.job_id(job["id"]),
        "function": rows.name_of(job),
        "label": job["label"],
        "state": job["state"],
        "result": rows.parsed(job["result"]),
        "error": error and {"code": error["code"], "message": error["message"]},
        "attempts": job["attempts"],
        "progress": rows.parsed(job["progress"]),
        "after": after,
        "parent_id": rows.job_id(job["parent"]),
        "pipeline_id": f"p{job['pipeline']}",
        "caller": job["caller"],
        "key": job["key"] and job["key"].partition("/")[2],
        "queue": job["queue"] and job["queue"].partition("/")[2],
        "priority": job["priority"],
        "old_version": job["version"] and _on_old_version(job),
        **{
            name: iso(job[name])
            for name in ("created_at", "due_at", "expires_at", "started_at", "finished_at")
        },
    }


def _on_old_version(job: Row) -> str:
    if job["finished_at"] is not None:
        return f"It ran on an old version of its app. {job['stays'] or ''}".strip()
    if job["stays"]:
        return f"It stays on an old version of its app. {job['stays']}"
    return "It is on an old version of its app, and moves on when it wakes if that is safe."


def waiting_for(system: JobsState, job: Row) -> list[dict[str, Json]]:
    """Why a job is not running: each reason has a `kind`, and what else there is to say."""
    db, number = system.db, job["id"]
    reported = db.value("SELECT waiting_for FROM checkpoints WHERE job = ?", (number,))
    if job["state"] == "blocked":
        targets = db.column(
            "SELECT target FROM links WHERE job = ? AND met = 0 LIMIT 20", (number,)
        )
        if reported and not targets:
            return list(rows.parsed(reported))
        if states.DECISION in targets:
            return [{"kind": "decision"}]
        return [{"kind": "job", "job_id": rows.job_id(target)} for target in targets]
    if job["state"] == "scheduled":
        return [{"kind": "retry" if job["started_at"] else "time", "until": iso(job["due_at"])}]
    if job["state"] == "queued":
        return [_queued_for(system, job)]
    if job["finished_at"] is not None:
        return []
    if reported:
        return list(rows.parsed(reported))
    targets = db.column("SELECT target FROM awaits WHERE job = ? LIMIT 20", (number,))
    calls = db.rows(
        "SELECT syscall, label, due_at FROM records"
        " WHERE job = ? AND wait IS NOT NULL AND topic IS NOT 'jobs' LIMIT 20",
        (number,),
    )
    return [{"kind": "job", "job_id": rows.job_id(target)} for target in targets] + [
        {"kind": syscall, "name": label, "until": iso(due_at)} for syscall, label, due_at in calls
    ]


def _queued_for(system: JobsState, job: Row) -> dict[str, Json]:
    app, problem = system.apps.get(job["app"]), system.problems.get(job["app"])
    if not system.active:
        return {"kind": "start"}
    if app is None or (problem and problem.blocks):
        cause = problem.message if problem else "It is not installed."
        return {"kind": "app", "name": job["app"], "cause": cause}
    if failed := system.failed_starts.get((job["app"], job["version"])):
        cause = f"The old version that the job is on did not start: {failed.cause}"
        return {"kind": "app", "name": job["app"], "cause": cause}
    if job["held"]:
        return {"kind": "queue", "name": job["queue"].partition("/")[2]}
    if not job["holding"] and app.functions.get(job["function"], {}).get("concurrency"):
        return {"kind": "slot"}
    return {"kind": "worker"}


def unfinished_with(
    system: JobsState, app: str, argument: str, job_ids: list[str] | None, function: str | None
) -> list[tuple[str, str | None, Json]]:
    """Of an app's unfinished jobs that have this argument: the id, the context and its value."""
    chosen, values = f"state IN {states.UNFINISHED}", [argument, app]
    if job_ids is not None:
        chosen = f"+{chosen} AND id {IN_LIST}"
        values.append(dumps([rows.number_of(id) for id in job_ids]))
    elif function is not None:
        chosen = f"+{chosen} AND app = ? AND function = ?"
        values += app, function
    found = system.db.rows(
        "SELECT id, context, arguments -> ? AS given FROM jobs"
        f" WHERE +app = ? AND {chosen} AND given IS NOT NULL",
        values,
    )
    return [(rows.job_id(int(id)), context, rows.parsed(given)) for id, context, given in found]


def unfinished_names(system: JobsState, most: int) -> list[str]:
    """Labels and keys of up to `most` jobs in each state, so that it is quick with any number."""
    sql = (
        "SELECT label, substr(key, instr(key, '/') + 1) FROM jobs INDEXED BY jobs_by_state"
        " WHERE state = ? ORDER BY id DESC LIMIT ?"
    )
    found = (row for state in states.UNFINISHED for row in system.db.rows(sql, (state, most)))
    return [name for row in found for name in row if name]


def open_calls(system: JobsState, job_id: str) -> list[dict[str, Json]]:
    """The calls that a job waits in, each with what its handler has `saved`."""
    found = system.db.rows(
        "SELECT syscall, label, digest, due_at, wait -> 'saved' AS saved FROM records"
        " WHERE job = ? AND wait IS NOT NULL LIMIT 20",
        (rows.number_of(job_id),),
    )
    app = system.db.value("SELECT app FROM jobs WHERE id = ?", (rows.number_of(job_id),))
    saved = (system.vault.unseal(app, row["saved"] or "null")[0] for row in found)
    return [dict(row) | {"saved": rows.parsed(it)} for row, it in zip(found, saved, strict=True)]
