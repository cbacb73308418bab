"""The cache of a scope: values that expire, each computed once however many jobs want it.

An entry without a value is a claim: one job is computing it, and the others wait.
"""

import json
from typing import Any

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import MIB, Json, checked_json
from ..core.database import among
from ..core.request import Name, Seconds, Turn, Wait
from ..core.times import next_hour
from ..process.journal import records
from .state import Request, StorageState

MOST_ENTRIES = 10_000
MOST_BYTES = 16 * MIB
# After this another job takes over, in case the one that claimed is stuck or cannot run.
CLAIM_SECONDS = 600

_ENTRY = "scope = ? AND key = ?"


def get(request: Request, scope: str, key: Name) -> Json:
    """`{value}`, or None."""
    text = request.system.db.value(
        f"SELECT value FROM cache WHERE {_ENTRY} AND coalesce(expires_at > ?, 1)",
        (scope, key, request.system.now),
    )
    _count(request, hit=text is not None)
    return text and {"value": json.loads(text)}


def claim(request: Request, scope: str, key: Name) -> Json:
    """`{value}`, or `{claim}` if the caller is to compute it. While another job does, it waits."""
    system, process = request.system, request.job
    if not request.recorded:
        raise Invalid("get_or_compute cannot be called inside a step.")
    entry = system.db.row(
        f"SELECT * FROM cache WHERE {_ENTRY} AND coalesce(expires_at > ?, 1)",
        (scope, key, system.now),
    )
    # A claim from an earlier execution of this same job may have nobody left to fill it.
    if entry is None or (entry["job"] == process.job and entry["execution"] != process.number):
        _count(request, hit=False)
        return _grant(system, scope, key, process.job, process.number)
    _count(request, hit=True)
    if entry["job"] is None:
        return {"value": json.loads(entry["value"])}
    return Wait(None, entry["expires_at"] - system.now, _topic(scope, key))


def fill(
    request: Request, scope: str, key: Name, claim: Turn, value: Any, ttl: Seconds | None = None
) -> None:
    """Store a computed value, unless a write or another claim has come in between."""
    text = checked_json(value, "The value")
    sql = f"SELECT 1 FROM cache WHERE {_ENTRY} AND turn = ? AND job IS NOT NULL"
    if request.system.db.value(sql, (scope, key, claim)):
        _store(request.system, scope, key, text, ttl)


def release(request: Request, scope: str, key: Name, claim: Turn) -> None:
    _remove(request.system, f"{_ENTRY} AND turn = ? AND job IS NOT NULL", scope, key, claim)


def put(request: Request, scope: str, key: Name, value: Any, ttl: Seconds | None = None) -> None:
    _store(request.system, scope, key, checked_json(value, "The value"), ttl)


def delete(request: Request, scope: str, key: Name) -> None:
    _remove(request.system, _ENTRY, scope, key)


def release_claims_of(system: StorageState, jobs: list[int]) -> None:
    is_listed, listed = among(jobs)
    _remove(system, f"job {is_listed}", listed)


def prune(system: StorageState) -> float | None:
    """Drop expired entries, and say when to look again."""
    system.db.run("DELETE FROM cache WHERE expires_at <= ? AND +job IS NULL", (system.now,))
    earliest = system.db.value(
        "SELECT min(expires_at) FROM cache WHERE expires_at > ?", (system.now,)
    )
    return None if earliest is None else next_hour(earliest)


def _count(request: Request, hit: bool) -> None:
    request.system.cache_reads[request.job.app]["hits" if hit else "misses"] += 1


def _topic(scope: str, key: str) -> str:
    return f"cache:{scope}/{key}"


def _waiters(system: StorageState, scope: str, key: str) -> list[Any]:
    sql = "SELECT job, seq FROM records WHERE topic = ? ORDER BY turn"
    return system.db.rows(sql, (_topic(scope, key),))


def _grant(system: StorageState, scope: str, key: str, job: int, execution: int | None) -> Json:
    turn = system.turn()
    system.db.run(
        "INSERT OR REPLACE INTO cache VALUES (?,?,?,0,?,?,?,NULL)",
        (scope, key, turn, system.now + CLAIM_SECONDS, job, execution),
    )
    return {"claim": turn}


def _remove(system: StorageState, condition: str, *parameters: object) -> None:
    sql = f"DELETE FROM cache WHERE {condition} RETURNING scope, key"
    for scope, key in system.db.rows(sql, parameters):
        for job, seq in _waiters(system, scope, key)[:1]:
            process = system.executions.get(job)
            granted = _grant(system, scope, key, job, process.number if process else None)
            records.answer(system, job, seq, granted)


def _store(system: StorageState, scope: str, key: str, text: str, ttl: float | None) -> None:
    expires_at = None if ttl is None else system.now + ttl
    system.db.run(
        "INSERT OR REPLACE INTO cache VALUES (?,?,?,?,?,NULL,NULL,?)",
        (scope, key, system.turn(), len(text.encode()), expires_at, text),
    )
    system.wake_at(expires_at and next_hour(expires_at))
    waiters = _waiters(system, scope, key)
    records.answer_all(system, ((job, seq, {"value": json.loads(text)}) for job, seq in waiters))
    totals = "SELECT count(*) > ? OR sum(size) > ? FROM cache WHERE scope = ? AND size > 0"
    while system.db.value(totals, (MOST_ENTRIES, MOST_BYTES, scope)):
        system.db.run(
            "DELETE FROM cache WHERE rowid IN (SELECT rowid FROM cache"
            " WHERE scope = ? AND size > 0 ORDER BY turn LIMIT 1 + (SELECT count(*) / 20"
            " FROM cache WHERE scope = ?1))",
            (scope,),
        )
