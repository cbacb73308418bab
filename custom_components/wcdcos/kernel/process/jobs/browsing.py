"""Jobs as people look through them: filtered, counted, and without their bulky results."""

from sqlite3 import Connection
from typing import Annotated

from ....user.wcdcos.values import Json, dumps
from ...audit.log import Cursor
from ...core import rows, scans
from ...core.database import IN_LIST, Row
from ...core.request import PageSize
from ...core.times import iso
from ...security.checks import may_touch
from .queries import Condition, in_sight, waiting_for, wrote_arguments
from .state import Request
from .states import State

type Search = Annotated[str, {"maxLength": 1000}]
type Mentions = Annotated[list[Annotated[str, {"pattern": r"^[\w.]{1,255}$"}]], {"maxItems": 200}]

PUT_AWAY = "id IN (SELECT job FROM put_away)"

_COLUMNS = (
    "id, app, function, label, key, state, caller, attempts, progress, held, holding, queue,"
    " version,"
    " created_at, due_at, started_at, finished_at, substr(arguments, 1, 200) AS arguments,"
    " from_script, substr(error ->> 'message', 1, 300) AS error"
)


def group_of(table: str, by_label: bool = True) -> str:
    """SQL for what the jobs of one fan-out have in common."""
    name = f"{table}.depth || '/' || {table}.app || '.' || {table}.function || '/'"
    return f"{name} || coalesce({table}.label, '')" if by_label else f"{name} || '*'"


def selection(
    request: Request,
    search: str | None = None,
    pipeline_id: str | None = None,
    group: str | None = None,
    mentions: list[str] | None = None,
) -> Condition:
    """The condition for the jobs that fit a filter and that the caller may see.

    A job also fits the search if one of `mentions` is a text in its arguments.
    """
    conditions = in_sight(request, pipeline_id)
    if group is not None:
        conditions.append((f"{group_of('jobs', not group.endswith('/*'))} = ?", [group]))
    if words := (search or "").split()[:10]:
        text = (
            "app || '.' || function || ' ' || coalesce(label, '') || ' ' || coalesce(key, '')"
            " || ' ' || coalesce(error ->> 'message', '')"
        )
        worded = " AND ".join([f"('j' || id = ? OR instr(lower({text}), lower(?)))"] * len(words))
        named = " OR instr(arguments, ?)" * len(mentions or ())
        given = [it for word in words for it in (word, word)] + [*map(dumps, mentions or ())]
        conditions.append((f"({worded}{named})", given))
    where = " AND ".join(sql for sql, _ in conditions) or "1"
    return where, [value for _, values in conditions for value in values]


def browse(
    request: Request,
    states: list[State] | None = None,
    roots: bool = False,
    search: Search | None = None,
    pipeline_id: str | None = None,
    group: Search | None = None,
    limit: PageSize = 50,
    cursor: Cursor | None = None,
    mentions: Mentions | None = None,
    put_away: bool = False,
) -> Json:
    """A page of jobs, newest first. `states` and `roots` do not narrow `counts`.

    Outside one pipeline, replaced and dismissed jobs are counted apart, and `put_away` lists them.
    """
    where, values = selection(request, search, pipeline_id, group, mentions)
    counting = f"SELECT state, count(*) FROM jobs WHERE {where} GROUP BY +state"
    narrowed = f"{where} AND depth = 0" if roots else where
    if pipeline_id is None:
        narrowed += f" AND {'' if put_away else 'NOT '}+{PUT_AWAY}"
    if states:
        narrowed += f" AND state IN ({','.join('?' * len(states))})"

    def scan(db: Connection) -> tuple[dict[str, int], int, list[int]]:
        counted = db.execute("SELECT * FROM job_counts" if where == "1" else counting, values)
        counts = dict(map(tuple, counted))
        hidden = {} if pipeline_id else _put_away(db, where, values)
        counts = {state: jobs - hidden.get(state, 0) for state, jobs in counts.items()}
        if not any((hidden if put_away else counts).get(state) for state in states or counts):
            return counts, sum(hidden.values()), []
        found = db.execute(
            f"SELECT id FROM jobs WHERE {narrowed} AND id < ? ORDER BY id DESC LIMIT ?",
            [*values, *(states or []), int(cursor or 2**62), limit + 1],
        )
        return counts, sum(hidden.values()), [row["id"] for row in found]

    counts, hidden, ids = scans.run(request, scan)
    page = request.system.db.rows(
        f"SELECT {_COLUMNS} FROM jobs WHERE id {IN_LIST} ORDER BY id DESC", (dumps(ids[:limit]),)
    )
    return {
        "jobs": [_summary(request, job) for job in page],
        "counts": counts,
        "put_away": hidden,
        "cursor": str(ids[limit - 1]) if ids[limit:] else None,
    }


def _put_away(db: Connection, where: str, values: list[Json]) -> dict[str, int]:
    source = "put_away" if where == "1" else f"jobs WHERE {PUT_AWAY} AND {where}"
    return dict(map(tuple, db.execute(f"SELECT state, count(*) FROM {source} GROUP BY 1", values)))


def _shows_arguments(request: Request, job: Row) -> bool:
    """A job that is a copy of something has its arguments sifted by `jobs.inspect` alone."""
    who, app = request.who, request.system.apps.get(job["app"])
    is_copy = app and "copied_from" in app.description_of(job["function"])
    return who.is_admin or (wrote_arguments(who, job) and not is_copy)


def _summary(request: Request, job: Row) -> dict[str, Json]:
    return {
        "job_id": rows.job_id(job["id"]),
        "function": rows.name_of(job),
        "on_old_version": job["version"] is not None,
        "key": job["key"] and job["key"].partition("/")[2],
        "progress": rows.parsed(job["progress"]),
        "waiting_for": waiting_for(request.system, job),
        "may_change": may_touch(request.who, "jobs.cancel", job),
        **{name: job[name] for name in ("label", "state", "attempts", "error")},
        "arguments": job["arguments"] if _shows_arguments(request, job) else "{}",
        **{name: iso(job[name]) for name in ("created_at", "started_at", "finished_at")},
    }
