"""What the kernel keeps of model calls: their number and size, and a model's thinking."""

import json
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated
from zoneinfo import ZoneInfo

from ....user.wcdcos.errors import Error, LimitExceeded
from ....user.wcdcos.tokens import tokens_in
from ....user.wcdcos.values import Json, dumps
from .state import JournalState, Request

if TYPE_CHECKING:
    from .host import HostCall

HANDLERS = ("ha.ask", "ha.turn")

_DAYS_KEPT = 400
_THOUGHTS_KEPT = 1000
_COUNTS = ("input_tokens", "output_tokens")
_TODAY = "day = ? AND app = ? AND function = ?"


def _day(system: JournalState, timestamp: float, days_back: int = 0) -> str:
    day = datetime.fromtimestamp(timestamp, ZoneInfo(system.time_zone)).date()
    return (day - timedelta(days_back)).isoformat()


def count_call(request: Request, most_calls: int | None, most_tokens: int | None) -> None:
    system, process = request.system, request.job
    key = _day(system, system.now), process.app, process.function
    sql = f"SELECT calls, input_tokens + output_tokens FROM model_usage WHERE {_TODAY}"
    calls, tokens = system.db.row(sql, key) or (0, 0)
    for used, most, what in ((calls, most_calls, "model calls"), (tokens, most_tokens, "tokens")):
        if most is not None and used >= most:
            raise LimitExceeded(
                f"{process.app}.{process.function} has used its {most:,} {what} for today. "
                "Raise its daily limit, or retry the job tomorrow.",
                code="daily_limit",
            )
    if not calls:
        oldest = _day(system, system.now, _DAYS_KEPT)
        system.db.run("DELETE FROM model_usage WHERE day < ?", (oldest,))
    system.db.run(
        "INSERT INTO model_usage (day, app, function, calls) VALUES (?, ?, ?, 1)"
        " ON CONFLICT DO UPDATE SET calls = calls + 1",
        key,
    )


def with_thoughts(request: Request, messages: list[dict[str, Json]]) -> list[dict[str, Json]]:
    """Give each of the job's own earlier replies what was kept of it."""
    system, process = request.system, request.job
    whole = []
    for message in messages:
        sql = "SELECT data FROM thoughts WHERE id = ? AND job = ?"
        kept = message.get("kept")
        stored = kept and system.db.value(sql, (kept["id"], process.job))
        thoughts = stored and json.loads(system.vault.unseal(process.app, stored)[0])
        whole.append(message | {"kept": thoughts or None})
    return whole


def settle(system: JournalState, call: HostCall, outcome: Json) -> Json:
    """Count the tokens of a call that has ended, and give the answer as its job gets it."""
    if isinstance(outcome, Error):
        _count_tokens(system, call, {it: outcome.details.get(it) or 0 for it in _COUNTS}, False)
        return outcome
    is_turn, given = call.handler == "ha.turn", call.arguments
    counts = {it: outcome.get(it) for it in _COUNTS} if is_turn else {}
    if estimated := not counts.get("input_tokens"):
        asked = [given["messages"], given["tools"]] if is_turn else given["prompt"]
        said = [outcome["text"], outcome["calls"]] if is_turn else outcome
        counts = {"input_tokens": tokens_in(asked), "output_tokens": tokens_in(said)}
    counts = {name: count or 0 for name, count in counts.items()}
    _count_tokens(system, call, counts, estimated)
    if not is_turn:
        return outcome
    return counts | {
        "text": outcome["text"],
        "calls": outcome["calls"],
        "estimated": estimated,
        "started_at": call.created_at,
        "finished_at": system.now,
        "kept": _keep(system, call, outcome.get("thoughts")),
    }


def _count_tokens(
    system: JournalState, call: HostCall, counts: dict[str, Json], estimated: bool
) -> None:
    system.db.run(
        "UPDATE model_usage SET input_tokens = input_tokens + ?, output_tokens = output_tokens + ?,"
        f" estimated = estimated OR ? WHERE {_TODAY}",
        (*counts.values(), estimated, _day(system, call.created_at), *call.function.split(".", 1)),
    )


def _keep(system: JournalState, call: HostCall, thoughts: Json) -> Json:
    """It stays out of the worker, which could otherwise make the host build any object."""
    if not thoughts:
        return None
    stored = system.vault.seal(call.who.namespace, dumps(thoughts), call.secrets)
    sql = "INSERT INTO thoughts (job, data) VALUES (?, ?) RETURNING id"
    id = system.db.value(sql, (call.job, stored))
    system.db.run(
        "DELETE FROM thoughts WHERE job = ?1 AND id <="
        " (SELECT id FROM thoughts WHERE job = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
        (call.job, _THOUGHTS_KEPT),
    )
    return {"id": id, "tokens": thoughts["tokens"]}


def list_usage(
    request: Request, days: Annotated[int, {"minimum": 1, "maximum": _DAYS_KEPT}] = 30
) -> Json:
    """By day and function, newest first, for the apps whose jobs the caller may read."""
    system, who = request.system, request.who
    sql = "SELECT * FROM model_usage WHERE day > ? ORDER BY day DESC, app, function"
    return {
        "today": _day(system, system.now),
        "usage": [
            {name: row[name] for name in ("day", "calls", *_COUNTS)}
            | {"function": f"{row['app']}.{row['function']}", "estimated": bool(row["estimated"])}
            for row in system.db.rows(sql, (_day(system, system.now, days),))
            if who.app == row["app"] or who.may("jobs.read", f"app:{row['app']}")
        ],
    }
