"""Describes schedules, and the work that lies ahead."""

import json
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Annotated

from ...user.wcdcos.values import Json, dumps
from ..core import rows
from ..core.app import hosted_names
from ..core.database import IN_LIST, Row
from ..core.request import PageSize
from ..core.times import Moment, iso, timestamp_of
from . import rules
from .state import Request
from .switches import is_off


def list_schedules(
    request: Request, runs: Annotated[int, {"minimum": 1, "maximum": 100}] = 3
) -> Json:
    """The schedules of the apps whose jobs the caller may see, each with its next `runs` times."""
    system, who = request.system, request.who
    listed = []
    for row in system.db.rows(
        "SELECT schedules.*, jobs.state FROM schedules LEFT JOIN jobs ON jobs.id = job"
        " ORDER BY next_at NULLS LAST"
    ):
        if who.app != row["app"] and not who.may("jobs.read", f"app:{row['app']}"):
            continue
        schedule = json.loads(row["definition"])
        last = row["state"] and {"job_id": rows.job_id(row["job"]), "state": row["state"]}
        listed.append(
            {
                "app": row["app"],
                "id": row["id"],
                "name": schedule.get("name", row["id"]),
                "function": _function(row, schedule),
                "script": schedule.get("arguments", {}).get("script")
                if row["app"] in hosted_names(system)
                else None,
                **rules.rule_of(schedule),
                "paused": bool(row["paused"]),
                "switched_off": is_off(system, row["app"], schedule),
                "missed": schedule.get("missed", "once"),
                "within": schedule.get("within"),
                "next_runs": [iso(time) for time in islice(_ahead(row, system.now), runs)],
                "last_job": last,
                "skips": row["skips"],
                "last_skip": rows.parsed(row["last_skip"]),
                "problem": row["problem"],
            }
        )
    return {"schedules": listed}


def agenda(request: Request, since: Moment, until: Moment, limit: PageSize = 1000) -> Json:
    """What is to start in a span, earliest first: up to `limit` jobs, and runs of each schedule."""
    system = request.system
    start, end = (timestamp_of(moment, system.time_zone) for moment in (since, until))
    found = [
        (row["due_at"], rows.job_id(row["id"]), rows.name_of(row), row["label"])
        for row in system.db.rows(
            f"SELECT id, app, function, due_at, iif(app {IN_LIST}, label, NULL) AS label"
            " FROM jobs INDEXED BY jobs_due"
            " WHERE state = 'scheduled' AND due_at >= ? AND due_at < ? ORDER BY due_at LIMIT ?",
            (dumps(sorted(hosted_names(system))), start, end, limit),
        )
    ]
    for row in system.db.rows("SELECT * FROM schedules"):
        schedule = json.loads(row["definition"])
        times = takewhile(lambda time: time < end, _ahead(row, max(start - 0.001, system.now)))
        described = f"{row['app']}/{row['id']}", _function(row, schedule), schedule.get("name")
        found += [(time, *described) for time in islice(times, limit)]
    return [
        {"at": iso(at), "id": id, "function": function, "name": name}
        for at, id, function, name in sorted(found, key=lambda entry: entry[:2])
    ]


def _function(row: Row, schedule: dict[str, Json]) -> str:
    name: str = schedule["run"]
    return name if "." in name else f"{row['app']}.{name}"


def _ahead(row: Row, after: float) -> Iterator[float]:
    if row["next_at"] is None:
        return iter(())
    rule, place = rules.rule_of(json.loads(row["definition"])), json.loads(row["place"])
    return rules.times(rule, rules.Place(*place), row["done"], max(after, row["done"]))
