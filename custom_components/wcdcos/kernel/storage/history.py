"""Bounds finished jobs and audit entries by size. The largest sources give up their oldest.

Nothing is counted as it is written. They are measured, off the writer thread, once the database has
grown by enough for them to be past their bound.
"""

import sqlite3
from collections.abc import Awaitable, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from ...user.wcdcos.values import dumps
from ..audit import log as audit
from ..core import scans
from ..core.database import IN_LIST
from ..core.offload import Done
from ..process.scheduler import retention
from .state import StorageState

_LEFT_AFTER_PRUNING = 0.85
# With fewer rows a part is no source of its own, as each job may have a different label.
_ROWS_OF_A_PART = 100
_ENTRIES_AT_ONCE = 2000


def _bytes(*columns: str) -> str:
    return " + ".join(f"coalesce(length(CAST({column} AS BLOB)), 0)" for column in columns)


# Each gives `id` (null if it goes only with another row), `source`, `part`, `bytes` and `age`.
# The constants stand for the fixed columns and the indexes.
_JOBS = f"""
SELECT iif(job.prune_at, job.id, NULL) AS id, job.pipeline AS age,
    root.app || '.' || root.function AS source, root.label AS part,
    300 + {_bytes("job.arguments", "job.result", "job.error", "job.label", "job.key")}
    + (SELECT total(30 + {_bytes("message")}) FROM logs WHERE logs.job = job.id)
    + (SELECT total(100 + {_bytes("answer")}) FROM records WHERE records.job = job.id)
    + (SELECT total(100 + {_bytes("checkpoint")}) FROM checkpoints WHERE checkpoints.job = job.id)
    + (SELECT total({_bytes("content")}) FROM checkpoint_parts AS it WHERE it.job = job.id)
    + (SELECT total(size) FROM answers WHERE answers.job = job.id)
    + (SELECT total(bytes) FROM usage
        WHERE scope IN ('process:j' || job.id, 'pipeline:p' || job.id)) AS bytes
FROM jobs AS job CROSS JOIN jobs AS root ON root.id = job.pipeline
WHERE job.finished_at NOT NULL AND coalesce(root.finished_at, root.cursors, job.prune_at) NOT NULL
"""
_ENTRIES = f"""
SELECT id, id AS age, who AS source, syscall || coalesce(detail ->> 'function', detail ->> 'action',
    detail ->> 'collection', detail ->> 'channel', '') AS part,
    50 + {_bytes("who", "syscall", "scope", "detail")} AS bytes
FROM audit
"""

type Sizes = dict[tuple[str, str | None], float]


class _Verdict(NamedTuple):
    jobs: list[int]
    entries: list[int]
    bytes_left: float


def limit(system: StorageState, most_bytes: int) -> None:
    history = system.history
    if most_bytes != history.most_bytes:
        history.most_bytes, history.leeway = most_bytes, 0
        history.jobs, history.entries = [], []
        system.wake_at(system.now)


def note_size(system: StorageState, database_bytes: int) -> None:
    history = system.history
    history.leeway -= max(database_bytes - history.database_bytes, 0)
    history.database_bytes = database_bytes
    if _is_due(system):
        system.wake_at(system.now)


def _is_due(system: StorageState) -> bool:
    history = system.history
    is_busy = history.measuring or history.jobs or history.entries or system.backup
    return not is_busy and history.leeway <= 0 and history.database_bytes > history.most_bytes


def tend(system: StorageState) -> float | None:
    history = system.history
    if _is_due(system):
        _measure(system)
    if system.backup or not (history.jobs or history.entries):
        return None
    del history.jobs[: retention.prune_now(system, history.jobs[: retention.TOPS_AT_ONCE], True)]
    audit.delete(system, history.entries[:_ENTRIES_AT_ONCE])
    del history.entries[:_ENTRIES_AT_ONCE]
    return system.now


def _measure(system: StorageState) -> None:
    history = system.history
    history.leeway, most = 0, history.most_bytes
    judge = partial(_judge, most=most)

    def accept(verdict: _Verdict) -> None:
        if most == history.most_bytes:
            history.jobs, history.entries = verdict.jobs, verdict.entries
            history.leeway += most - verdict.bytes_left
        system.wake_at(system.now)

    def then(done: Done) -> Awaitable[None]:
        history.measuring = False
        nothing = _Verdict([], [], most * _LEFT_AFTER_PRUNING)
        return system.run(lambda _: accept(nothing if done.exception() else done.result()))

    def start() -> None:
        system.offloader.start("history", partial(scans.on_snapshot, system, judge), then)

    if system.threaded:
        system.after_commit.append(partial(setattr, history, "measuring", True))
        system.on_loop.append(start)
    else:
        accept(judge(system.db.connection))


def _judge(connection: sqlite3.Connection, most: int) -> _Verdict:
    jobs, entries = _sizes(connection, _JOBS), _sizes(connection, _ENTRIES)
    sizes = [*jobs.values(), *entries.values()]
    share = _fair_share(sizes, most * _LEFT_AFTER_PRUNING)
    return _Verdict(
        list(_oldest(connection, _JOBS, jobs, share)),
        list(_oldest(connection, _ENTRIES, entries, share)),
        sum(min(size, share) for size in sizes),
    )


def _sizes(connection: sqlite3.Connection, rows: str) -> Sizes:
    found = connection.execute(
        f"SELECT source, iif(count >= {_ROWS_OF_A_PART}, part, NULL), total(bytes) FROM ("
        f" SELECT source, part, count(*) AS count, total(bytes) AS bytes FROM ({rows})"
        " GROUP BY 1, 2) GROUP BY 1, 2"
    )
    return {(source, part): size for source, part, size in found}


def _fair_share(sizes: list[float], room: float) -> float:
    """The most that any one may keep, so that all fit into `room`."""
    for index, size in enumerate(sorted(sizes)):
        if size > (share := room / (len(sizes) - index)):
            return share
        room -= size
    return float("inf")


def _oldest(connection: sqlite3.Connection, rows: str, sizes: Sizes, share: float) -> Iterator[int]:
    excess = {key: size - share for key, size in sizes.items() if size > share}
    if not excess:
        return
    sql = f"SELECT id, source, part, bytes FROM ({rows}) WHERE source {IN_LIST} ORDER BY age"
    with closing(connection.execute(sql, (dumps([source for source, _ in excess]),))) as found:
        for id, source, part, size in found:
            key = (source, part) if (source, part) in sizes else (source, None)
            if key in excess:
                if id is not None:
                    yield id
                excess[key] -= size
                if excess[key] <= 0:
                    del excess[key]
            if not excess:
                return
